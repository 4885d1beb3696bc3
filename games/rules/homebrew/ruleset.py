from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from games.rules.homebrew import (
    allies,
    details,
    moves,
    npcs,
    options,
    outlook,
    rolling,
    shortcuts,
    standing,
    state,
    status,
    summary,
)
from games.rules.homebrew.definition import EACH_SCENE, SHARED, definition_in, in_use
from games.rules.homebrew.editor.pages import Editor
from games.rules.homebrew.editor.vetting import vet_stored
from games.rules.homebrew.sheets import sheet_of
from games.rules.homebrew.state import Altered, Checks
from games.rules.homebrew.words import CONSEQUENCES, LINES, REASONS, WORDS
from games.rules.moves import Move, Option, Shortcut, Worded
from games.rules.rounds.ruleset import RoundRuleSet
from games.rules.ruleset import SheetTap, Shown, Values
from games.rules.settings import Choice
from games.rules.sheet import SheetSpec
from games.rules.state import OpenCheck, Play, Settings
from games.rules.translatable import _
from games.rules.turn import Turn

ASKING = Choice(
    "asking",
    _("A player's own check"),
    (
        (True, _("waits for the GM to agree")),
        (standing.IF_THE_GM_CHOOSES, _("waits only if the GM has a choice to make")),
        (False, _("is rolled without asking")),
    ),
)
_OF_A_CHECK = (rolling.Roll, rolling.RewindCheck, moves.Agree, moves.Cancel, *allies.MOVES)


class Homebrew(RoundRuleSet):
    key = "homebrew"
    name = _("Homebrew")
    summary = _(
        "Your own game: a heist, playbooks, percentile dice, a d20. Start from the nearest."
    )
    next_arc_note = _("Tracks that return with a new chapter do so now.")
    settings = (ASKING,)
    rulebook = Editor()
    moves = (*RoundRuleSet.moves, *moves.MOVES, *rolling.MOVES, *allies.MOVES, *npcs.MOVES)
    state_type, cost_type = Checks, Altered
    lines, words, reasons = LINES, WORDS, REASONS
    harms = frozenset({"track_hurt"})
    consequences = frozenset({*CONSEQUENCES, "clock_ticked", "clock_filled", "clock_turned_back"})
    hero_keys = frozenset({"target", "asked", "helper"})

    def sheet_for(self, settings: Settings) -> SheetSpec:
        return sheet_of(definition_in(settings))

    def reference_details(self, settings: Settings) -> object:
        return summary.whole(definition_in(settings))

    def declared_roll(self, play: Play, hero: int) -> int | None:
        checks = state.at_step(play, play.fight.step) if play.part_of(hero).declared else ()
        own = next((pending.id for pending in checks if pending.hero == hero), None)
        return own or super().declared_roll(play, hero)

    def begin_step(self, turn: Turn) -> None:
        moves.give_usual_clocks(turn)
        super().begin_step(turn)

    def order_round(self, turn: Turn) -> tuple[int, ...]:
        return npcs.order_round(turn)

    def may_roll(self, play: Play, hero: int) -> bool:
        pending = state.declared(play).get(hero)
        is_clear = not pending or standing.may_be_rolled(play, pending)
        return is_clear and super().may_roll(play, hero)

    def rolls_unasked(self, play: Play, hero: int) -> bool:
        pending = state.declared(play).get(hero)
        return not pending or standing.needs_no_word(play, pending)

    def unagreed(self, play: Play) -> bool:
        return not all(pending.agreed for pending in state.declared(play).values())

    def forget(self, turn: Turn, step: int) -> None:
        state.drop_picking(turn, step)

    def pending(self, play: Play) -> bool:
        return bool(state.lone(play) or state.checks_in(play).picking)

    def rolls_under_way(self, play: Play) -> int:
        if (conflict := play.conflict) is None:
            return len(state.lone(play))
        rolling = {part.hero for part in conflict.parts if part.due or not conflict.locked}
        declared = (
            p for p in state.at_step(play, conflict.step) if p.hero in {*rolling, *conflict.npcs}
        )
        return len([*state.lone(play), *declared])

    def vet_moved(self, play: Play) -> None:
        checks = state.checks_in(play)
        for pending in (*checks.pending, *(past.pending for past in checks.rolled)):
            vet_stored(pending)
        for picking in checks.picking:
            if not 0 < picking.count <= len(picking.lines):
                raise ValueError(picking.about)

    def depart(self, turn: Turn, hero: int) -> None:
        super().depart(turn, hero)
        checks = state.checks_in(turn.play)
        turn.set_ruleset_state(
            pending=tuple(
                replace(pending, asked=0) if pending.asked == hero else pending
                for pending in checks.pending
                if pending.hero != hero
            ),
            rolled=tuple(past for past in checks.rolled if past.pending.hero != hero),
        )
        for track in in_use(state.definition_of(turn.play).tracks):
            if track.refills != EACH_SCENE or track.group == SHARED:
                continue
            current = turn.hero(hero).tracks[track.key]
            if (after := current.refilled().value) != current.value:
                turn.add_to_track(hero, track.key, after - current.value)
                turn.emit(
                    "track_refilled", hero, track=track.name, before=current.value, after=after
                )
                turn.stand_alone()

    def options(self, play: Play) -> Iterator[Option]:
        yield from super().options(play)
        yield from options.options(play)

    def automatic(self, play: Play) -> Iterator[Move]:
        yield from options.automatic(play)
        yield from super().automatic(play)

    def open_checks(self, play: Play) -> list[OpenCheck]:
        return [OpenCheck(p.id, p.hero, p.attempt.title) for p in state.lone(play)]

    def status(self, play: Play) -> object:
        return status.status(play)

    def sheet_taps(self, play: Play, hero: int) -> list[SheetTap]:
        taps = options.tappable(play, hero) if hero in play.heroes else {}
        return [
            SheetTap(Option(hero, moves.Propose.kind, tap, unlisted=True), label, key)
            for tap, (label, key) in taps.items()
        ]

    def skill_to_roll(self, play: Play, option: Option) -> str:
        of_check = option.kind == rolling.Roll.kind and option.target_id
        return state.find(play, option.target_id).attempt.title if of_check else ""

    def starting_values(self, play: Play, option: Option) -> Values:
        return super().starting_values(play, option) | details.starting_values(play, option)

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> object:
        match option.kind:
            case moves.Declare.kind:
                free = self.read_roll(play, option.seat, str(values.get("roll", "")))
                return replace(details.plan(play, option, values), readings=free)
            case kind if kind in details.PLANNING:
                return details.plan(play, option, values)
            case rolling.Roll.kind if option.target_id:
                return details.to_roll(play, option, values)
            case allies.Oppose.kind:
                return details.to_oppose(play, option, values)
            case rolling.Pick.kind:
                return state.find_picking(play, option.target_id)
            case "start":
                return bool(state.definition_of(play).initiative)
            case "lock":
                declared = state.declared(play).items()
                return tuple(status.waiting(play, p) for pk, p in declared if pk in play.heroes)
        if _is_about_a_check(option):
            return status.waiting(play, state.find(play, option.target_id))
        return super().details(play, option, values)

    def shortcut(self, play: Play, option: Option) -> Shortcut | None:
        return shortcuts.shortcut(play, option) or super().shortcut(play, option)

    def concerns(self, play: Play, option: Option) -> int:
        if option.kind in details.OF_NPCS:
            return option.target_id
        if option.kind == rolling.Pick.kind:
            return state.find_picking(play, option.target_id).hero
        if _is_about_a_check(option):
            return state.find(play, option.target_id).hero
        return super().concerns(play, option)

    def shown(self, play: Play, option: Option) -> Shown:
        if option.kind in details.PLANNING:
            rules = (state.definition_of(play).fingerprint, play.context.settings["asking"])
            shown: Shown = {"rules": (_("Rules"), Worded(rules, _("changed")))}
            if option.kind == moves.Declare.kind:
                begun = state.declared(play).get(option.seat)
                offer = begun.attempt.offer if begun else None
                shown["offered"] = (
                    _("The price"),
                    f"{offer.text} (+{offer.amount})" if offer else "",
                )
            return shown
        if option.kind == rolling.Roll.kind and option.target_id:
            # A form carries a digest of this, so it must hold nothing that its reader may not know.
            attempt = standing.current(play, state.find(play, option.target_id))
            dice = (outlook.in_words(attempt), attempt.extras)
            return {"dice": (_("Dice"), Worded(dice, _("changed")))}
        return super().shown(play, option)


def _is_about_a_check(option: Option) -> bool:
    return bool(option.target_id) and any(option.kind == move.kind for move in _OF_A_CHECK)
