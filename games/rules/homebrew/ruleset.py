from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from games.rules.homebrew import details, moves, shortcuts, state, summary
from games.rules.homebrew.definition import EACH_SCENE, definition_in, in_use
from games.rules.homebrew.editor import Editor
from games.rules.homebrew.loading import has_sane_dice
from games.rules.homebrew.state import Checks, Pending, TrackCost
from games.rules.homebrew.words import LINES, REASONS, WORDS
from games.rules.moves import BY_ORDER, Move, Option, Shortcut, Worded
from games.rules.rounds.ruleset import RoundRuleSet
from games.rules.ruleset import SheetTap, Shown, Values
from games.rules.settings import Choice
from games.rules.sheet import SheetSpec
from games.rules.state import GM, OpenCheck, Play, Settings
from games.rules.translatable import _
from games.rules.turn import Turn

ASKING = Choice(
    "asking",
    _("A player's own check"),
    ((True, _("waits for the GM to agree")), (False, _("is rolled without asking"))),
)
_CHOOSING = ("propose", "call", "declare", "agree")


class Homebrew(RoundRuleSet):
    key = "homebrew"
    name = _("Homebrew")
    summary = _("Any light game. Start from 2d6, a pool, d20 or Fudge, and make it your own.")
    next_arc_note = _("Tracks that return with a new chapter do so now.")
    settings = (ASKING,)
    rulebook = Editor()
    moves = (*RoundRuleSet.moves, *moves.MOVES)
    state_type, cost_type = Checks, TrackCost
    lines, words, reasons = LINES, WORDS, REASONS
    harms = frozenset({"track_hurt"})

    def sheet_for(self, settings: Settings) -> SheetSpec:
        return definition_in(settings).sheet

    def reference_details(self, settings: Settings) -> object:
        return summary.whole(definition_in(settings))

    def declared_roll(self, play: Play, hero: int) -> int | None:
        pending = state.declared(play).get(hero)
        return pending.id if pending else super().declared_roll(play, hero)

    def unagreed(self, play: Play) -> bool:
        return not all(pending.agreed for pending in state.declared(play).values())

    def pending(self, play: Play) -> bool:
        return bool(state.lone(play))

    def rolls_under_way(self, play: Play) -> int:
        parts = play.conflict.parts if play.conflict else ()
        rolling = {part.hero for part in parts if part.due or not play.fight.locked}
        return sum(
            not p.step or (p.hero in rolling and p.step == play.fight.step)
            for p in state.checks_in(play).pending
        )

    def vet_moved(self, play: Play) -> None:
        checks = state.checks_in(play)
        for pending in (*checks.pending, *(past.pending for past in checks.rolled)):
            if not has_sane_dice(pending.attempt.check):
                raise ValueError(pending.attempt.check.name)

    def depart(self, turn: Turn, hero: int) -> None:
        super().depart(turn, hero)
        checks = state.checks_in(turn.play)
        turn.set_ruleset_state(
            pending=tuple(pending for pending in checks.pending if pending.hero != hero),
            rolled=tuple(past for past in checks.rolled if past.pending.hero != hero),
        )
        for track in in_use(state.definition_of(turn.play).tracks):
            current = turn.hero(hero).tracks[track.key]
            if track.refills == EACH_SCENE and (after := current.refilled().value) != current.value:
                turn.add_to_track(hero, track.key, after - current.value)
                turn.emit(
                    "track_refilled", hero, track=track.name, before=current.value, after=after
                )
                turn.stand_alone()

    def options(self, play: Play) -> Iterator[Option]:
        yield from super().options(play)
        for pending in state.lone(play):
            yield from _of_lone_check(play, pending)
        if play.conflict and not play.conflict.locked:
            for pending in state.declared(play).values():
                yield Option(GM, moves.Agree.kind, pending.id, moment=_moment(pending))
        if play.able and (taps := _tappable(play)):
            yield Option(GM, moves.Call.kind)
            for hero in play.able:
                yield Option(hero, moves.Propose.kind)
                yield from (Option(hero, moves.Propose.kind, tap, unlisted=True) for tap in taps)
        for past in state.checks_in(play).rolled:
            yield Option(GM, moves.RewindCheck.kind, past.pending.id)

    def automatic(self, play: Play) -> Iterator[Move]:
        yield from super().automatic(play)
        for pending in state.lone(play):
            if pending.agreed and pending.at_once and play.heroes[pending.hero].able:
                by = BY_ORDER if moves.must_ask(play) else ""
                yield moves.Roll(pending.hero, pending.id, by=by)

    def open_checks(self, play: Play) -> list[OpenCheck]:
        return [OpenCheck(p.id, p.hero, p.attempt.title) for p in state.lone(play)]

    def status(self, play: Play) -> object:
        return tuple(details.waiting(play, pending) for pending in state.lone(play))

    def sheet_taps(self, play: Play, hero: int) -> list[SheetTap]:
        return [
            SheetTap(Option(hero, moves.Propose.kind, tap, unlisted=True), label, stat)
            for tap, (label, stat) in _tappable(play).items()
        ]

    def skill_to_roll(self, play: Play, option: Option) -> str:
        of_check = option.kind == moves.Roll.kind and option.target_id
        return state.find(play, option.target_id).attempt.title if of_check else ""

    def starting_values(self, play: Play, option: Option) -> Values:
        return super().starting_values(play, option) | details.starting_values(play, option)

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> object:
        if option.kind == moves.Declare.kind:
            free = self.read_roll(play, option.seat, str(values.get("roll", "")))
            return replace(details.plan(play, option, values), readings=free)
        if option.kind in _CHOOSING:
            return details.plan(play, option, values)
        if option.kind == "lock":
            return tuple(details.waiting(play, p) for p in state.declared(play).values())
        if _is_about_a_check(option):
            return details.waiting(play, state.find(play, option.target_id))
        return super().details(play, option, values)

    def shortcut(self, play: Play, option: Option) -> Shortcut | None:
        return shortcuts.shortcut(play, option) or super().shortcut(play, option)

    def concerns(self, play: Play, option: Option) -> int:
        if _is_about_a_check(option):
            return state.find(play, option.target_id).hero
        return super().concerns(play, option)

    def shown(self, play: Play, option: Option) -> Shown:
        if option.kind in _CHOOSING:
            rules = (state.definition_of(play).checks, moves.must_ask(play))
            return {"rules": (_("Rules"), Worded(rules, _("changed")))}
        if option.kind == moves.Roll.kind and option.target_id:
            pending = state.find(play, option.target_id)
            attempt = state.as_it_stands(play, pending.hero, pending.attempt)
            return {"dice": (_("Dice"), attempt.formula)}
        return super().shown(play, option)


def _is_about_a_check(option: Option) -> bool:
    kinds = (moves.Roll.kind, moves.Agree.kind, moves.Cancel.kind, moves.RewindCheck.kind)
    return option.kind in kinds and bool(option.target_id)


def _moment(pending: Pending) -> str:
    return f"{pending.id}.{pending.edition}"


def _tappable(play: Play) -> dict[int, tuple[str, str]]:
    definition = state.definition_of(play)
    checks = {check.id: (check.name, "") for check in definition.checks}
    return checks | {stat.id: (stat.name, stat.key) for stat in definition.rollable_stats()}


def _of_lone_check(play: Play, pending: Pending) -> Iterator[Option]:
    moment, hero = _moment(pending), play.heroes[pending.hero]
    if pending.agreed and hero.able:
        yield Option(
            hero.id, moves.Roll.kind, pending.id, awaited=True, moment=moment, matter=pending.id
        )
    yield Option(GM, moves.Agree.kind, pending.id, awaited=not pending.agreed, moment=moment)
    # If a hero is absent or unable to roll their check, play waits for the GM to cancel it.
    stuck = pending.agreed and (bool(play.absence(hero.id, pending.id)) or not hero.able)
    yield Option(GM, moves.Cancel.kind, pending.id, awaited=stuck, moment=moment)
    if pending.proposed:
        yield Option(hero.id, moves.Cancel.kind, pending.id, moment=moment)
