"""The engine's entry points: list the open moves, apply a move, and make the automatic ones."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache

from games.rules.dice import Dice
from games.rules.frame import COMMON_MOVES, CONFLICT_MOVES, posting, steps
from games.rules.frame.automatic import automatic_moves
from games.rules.frame.narration import Narrate
from games.rules.frame.options import frame_options, waits_for_gm
from games.rules.frame.words import WORDS
from games.rules.moves import BY_GM, Event, Move, Option
from games.rules.refusal import Refusal
from games.rules.registry import RULESETS
from games.rules.ruleset import RuleSet
from games.rules.state import GM, IN_ORDER, Conflict, Owed, Play, SceneContext
from games.rules.translatable import _
from games.rules.turn import Turn

Outcome = tuple[Play, list[Event]]


def rules_of(play: Play) -> RuleSet:
    return RULESETS[play.context.ruleset]


def word(rules: RuleSet, key: str, value: str) -> str | None:
    """The untranslated display text for a value in an event's data, or None if it has none."""
    return rules.words.get(key, {}).get(value) or WORDS.get(key, {}).get(value)


def new_play(context: SceneContext) -> Play:
    return Play(context, ruleset_state=RULESETS[context.ruleset].state_type())


@cache
def move_types(ruleset: str) -> dict[str, type[Move]]:
    rules = RULESETS[ruleset]
    conflict_moves = CONFLICT_MOVES if rules.has_conflicts else ()
    return {move.kind: move for move in (*conflict_moves, *COMMON_MOVES, *rules.moves)}


def options(play: Play) -> list[Option]:
    """Every move open to every seat. Buttons, validation and the inbox all come from here."""
    return [
        replace(option, awaited=False) if option.awaited and _excused(play, option) else option
        for option in _options_of_all(play)
    ]


def _excused(play: Play, option: Option) -> bool:
    if option.seat == GM or option.kind == Narrate.kind:
        # An absent hero still owes narration, until an automatic move passes it to someone else.
        return False
    return waits_for_gm(play, option) or _is_absent(play, option)


def _is_absent(play: Play, option: Option) -> bool:
    owed = as_owed(play, option)
    return bool(play.absence(owed.hero, owed.matter))


def as_owed(play: Play, option: Option) -> Owed:
    return Owed(option.seat, option.matter or (play.conflict.step if play.conflict else 0))


def everything_owed(play: Play, among: Iterable[Option]) -> list[Owed]:
    """What is owed: the awaited moves among these options, and every narration debt."""
    moves = (as_owed(play, o) for o in among if o.awaited and o.kind != Narrate.kind)
    return [*moves, *(Owed(seat, debt.id) for debt in play.debts for seat in debt.seats)]


def _options_of_all(play: Play) -> list[Option]:
    rules, kinds = rules_of(play), move_types(play.context.ruleset)
    of_frame = (option for option in frame_options(play, rules) if option.kind in kinds)
    return [*rules.options(play), *of_frame, *posting.options(play, rules)]


def stalled_by(play: Play) -> set[int]:
    """The absent heroes without whom the scene cannot go on automatically."""
    awaited = [o for o in _options_of_all(play) if o.awaited and o.seat != GM]
    moves = [o for o in awaited if o.kind != Narrate.kind and not waits_for_gm(play, o)]
    parts = play.active() if play.conflict else []
    covered = {part.hero for part in parts if play.present(part.side)}
    return {option.seat for option in moves if _is_absent(play, option)} - covered


def find_option(play: Play, seat: int, kind: str, target_id: int) -> Option | None:
    return next(
        (o for o in options(play) if (o.seat, o.kind, o.target_id) == (seat, kind, target_id)), None
    )


def apply(play: Play, move: Move, dice: Dice) -> Outcome:
    option = find_option(play, move.seat, move.kind, move.target_id)
    if move.moment and (option is None or option.moment != move.moment):
        raise Refusal("stale", _("The scene has moved on since this form was shown."))
    if option is None:
        raise Refusal("not_open", _("That move is not open to you now."))
    turn = Turn(play, rules_of(play), dice, move.by)
    if play.missed and move.by in ("", BY_GM):
        # Making any move clears the seat's missed deadlines, so play waits for it again.
        turn.set(missed=tuple(owed for owed in play.missed if owed.hero != move.seat))
    move.run(turn)
    _reconcile(turn)
    return turn.play, turn.events


def _reconcile(turn: Turn) -> None:
    steps.reconcile(turn)
    posting.reconcile(turn)


def make_automatic_moves(play: Play, dice: Dice) -> Outcome:
    turn = Turn(play, rules_of(play), dice)
    _reconcile(turn)
    play, events = turn.play, turn.events
    while move := next(automatic_moves(play, turn.rules), None):
        play, more = apply(play, move, dice)
        events += more
    return _without_spent_marks(play), events


def _without_spent_marks(play: Play) -> Play:
    """Forget the deadline records of whatever is no longer owed. Also forget an away hero's
    missed deadlines, so that the hero is awaited again on returning.
    """
    if not (play.missed or play.kept):
        return play
    owed = everything_owed(play, _options_of_all(play))
    away = {hero.id for hero in play.heroes.values() if hero.away}
    return replace(
        play,
        missed=tuple(each for each in play.missed if each in owed and each.hero not in away),
        kept=tuple(each for each in play.kept if each in owed and each.hero in away),
    )


def at_rest(play: Play) -> bool:
    """Whether nothing but a post is awaited in a scene, so that no sheet or rule can move it on."""
    waiting = play.conflict or play.debts or play.talent_uses or play.boosts or play.posting
    return not (waiting or rules_of(play).pending(play))


def under_way(play: Play) -> list[int]:
    """The ids of the step and checks in progress. Once one ends, its id is never used again."""
    checks = [check.id for check in rules_of(play).open_checks(play)]
    return [play.conflict.step, *checks] if play.conflict else checks


def after_conversion(play: Play) -> Play:
    def converted(conflict: Conflict) -> Conflict:
        return replace(conflict, settings=rules_of(play).after_conversion(conflict.settings))

    undo = play.undo and replace(play.undo, conflict=converted(play.undo.conflict))
    return replace(play, conflict=play.conflict and converted(play.conflict), undo=undo)


def searched(play: Play, hero: int, search: str, dice: Dice) -> Play:
    """Record that a hero in a conflict searched for clues and awaits the GM's answer."""
    turn = Turn(play, rules_of(play), dice)
    if play.conflict and (part := play.conflict.part(hero)):
        turn.set_part(hero, searches=(*part.searches, search))
    return turn.play


def answered(play: Play, hero: int, search: str | None, dice: Dice) -> Play:
    """Record that the GM answered a hero's clue search or (`search` None) plea to exit a scene."""
    turn = Turn(play, rules_of(play), dice)
    part = play.conflict.part(hero) if play.conflict else None
    if part and search in (None, *part.searches):
        turn.set_part(hero, searches=tuple(other for other in part.searches if other != search))
        if not play.fight.locked:
            turn.suspend_orders(hero)
    return turn.play


def opened(play: Play, has_opening_post: bool, not_next: Collection[int], dice: Dice) -> Play:
    turn = Turn(play, rules_of(play), dice)
    if has_opening_post:
        posting.posted(turn, GM, not_next)
    else:
        posting.begin(turn)
    return turn.play


def posted(play: Play, seat: int, not_next: Collection[int], dice: Dice) -> Play:
    turn = Turn(play, rules_of(play), dice)
    posting.posted(turn, seat, not_next)
    return turn.play


def welcomed(play: Play, hero: int, dice: Dice) -> Play:
    turn = Turn(play, rules_of(play), dice)
    posting.welcome(turn, hero)
    return turn.play


def depart(play: Play, hero: int, dice: Dice) -> Outcome:
    """Take a hero out of the scene. The result still lists them, so their sheet can be saved."""
    turn = Turn(play, rules_of(play), dice)
    steps.leave_scene(turn, hero)
    return turn.play, turn.events


def close(play: Play, dice: Dice, *, waive: bool = False) -> Outcome:
    turn = Turn(play, rules_of(play), dice)
    if play.conflict or turn.rules.pending(play):
        raise Refusal("pending", _("Finish or call off the conflict and the rolls owed first."))
    if play.debts and not waive:
        raise Refusal("narration_owed", _("Narration is still owed. Wait for it, or waive it."))
    for hero in play.heroes:
        steps.leave_scene(turn, hero)
    way = "" if play.way == IN_ORDER else play.way  # A posting order ends with its scene.
    return replace(new_play(turn.play.context), serial=play.serial, way=way), turn.events
