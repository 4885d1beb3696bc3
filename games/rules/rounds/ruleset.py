"""The base class for rule sets with rounds. It is playable as it is."""

from collections.abc import Iterator, Mapping
from typing import Any

from games.rules.frame import shortcuts
from games.rules.frame.options import free_heroes
from games.rules.frame.ruleset import ConflictRuleSet
from games.rules.moves import BY_ORDER, Move, Option, Shortcut, Tap
from games.rules.notation.names import names_of
from games.rules.notation.preview import Readings, readings
from games.rules.rounds import moves
from games.rules.rounds.words import LINES, WORDS
from games.rules.ruleset import Shown, Values
from games.rules.state import GM, Play
from games.rules.translatable import Verbatim, _
from games.rules.turn import Turn

ROLLS_ON_REMOTE = 3


class RoundRuleSet(ConflictRuleSet):
    has_conflicts, has_rounds = False, True
    step_name, step_title = _("Round"), _("Round %(number)s")
    moves: tuple[type[Move], ...] = moves.MOVES
    lines: Mapping[str, str] = LINES
    words: Mapping[str, Mapping[str, str]] = WORDS

    def declared_roll(self, play: Play, hero: int) -> int | None:
        return 0 if play.part_of(hero).roll else None

    def begin_step(self, turn: Turn) -> None:
        for part in turn.play.active():
            turn.set_part(part.hero, due=self.declared_roll(turn.play, part.hero) is not None)
        turn.set_conflict(queue=self.order_round(turn))
        moves.finish_if_rolled(turn)

    def order_round(self, turn: Turn) -> tuple[int, ...]:
        """Who rolls after whom in the round that is being locked. If empty, all roll at once."""
        return ()

    def may_roll(self, play: Play, hero: int) -> bool:
        """Whether the roll that a hero owes in a locked round can be made now."""
        return moves.is_up(play, hero)

    def rolls_unasked(self, play: Play, hero: int) -> bool:
        """Whether a standing order may make that roll, as there is nothing left to decide."""
        return True

    def deciding(self, play: Play) -> set[int]:
        parts = play.conflict.parts if play.conflict else ()
        return {part.hero for part in parts if part.due and self.may_roll(play, part.hero)}

    def withdraw(self, turn: Turn, hero: int) -> None:
        if (part := turn.play.fight.part(hero)) and part.due:
            turn.announce("stopped", hero, turn.play.fight.step)
            moves.has_rolled(turn, hero)

    def abandon_step(self, turn: Turn) -> None:
        """Does nothing, as an abandoned round leaves no state outside its own record."""

    def options(self, play: Play) -> Iterator[Option]:
        if play.conflict is None:
            if free_heroes(play):
                yield Option(GM, moves.Start.kind)
        elif play.conflict.locked:
            moment = f"{play.conflict.step}.locked"
            for part in (part for part in play.active() if part.due):
                roll = self.declared_roll(play, part.hero) or 0
                if self.may_roll(play, part.hero):
                    yield Option(part.hero, moves.Roll.kind, roll, awaited=True, moment=moment)
                yield Option(part.hero, moves.Stop.kind, moment=moment)
        else:
            moment = f"{play.conflict.step}.open"
            yield from (Option(p.hero, moves.SitOut.kind, moment=moment) for p in play.active())
            yield from (Option(h.id, moves.Join.kind, moment=moment) for h in free_heroes(play))

    def automatic(self, play: Play) -> Iterator[Move]:
        roll = next(move for move in reversed(self.moves) if move.kind == moves.Roll.kind)
        for part in play.active() if play.conflict else ():
            if not (part.due and self.may_roll(play, part.hero)):
                continue
            ordered = part.ready and part.orders and part.orders.at_lock
            if ordered and self.rolls_unasked(play, part.hero):
                yield roll(part.hero, self.declared_roll(play, part.hero) or 0, by=BY_ORDER)
            elif (by := play.absence(part.hero, play.fight.step)) and play.present():
                yield moves.Stop(part.hero, by=by)

    def starting_values(self, play: Play, option: Option) -> Values:
        match option.kind:
            case moves.ChangeSituation.kind:
                return {"about": play.fight.about}
            case moves.Declare.kind:
                return {"roll": play.part_of(option.seat).roll}
        return {}

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> object:
        match option.kind:
            case moves.Declare.kind:
                return self.read_roll(play, option.seat, str(values.get("roll", "")))
            case moves.Roll.kind:
                return readings(*moves.declared_dice(play, option.seat))
        return None

    def read_roll(self, play: Play, hero: int, typed: str) -> Readings:
        return readings(typed, names_of(play.heroes[hero]))

    def shown(self, play: Play, option: Option) -> Shown:
        if option.kind == moves.ChangeSituation.kind:
            return {"about": (_("The situation"), play.fight.about)}
        return {}

    def shortcut(self, play: Play, option: Option) -> Shortcut | None:
        match option.kind:
            case moves.Start.kind:
                return shortcuts.just_do(moves.Start.label)
            case moves.Declare.kind:
                named = list(play.heroes[option.seat].named_rolls)[:ROLLS_ON_REMOTE]
                taps = (Tap("", _("No roll")), *(Tap(name, Verbatim(name)) for name in named))
                return Shortcut("roll", taps, {})
            case "lock" if not play.undeclared():
                return shortcuts.just_do(moves.Lock.label)
            case moves.Roll.kind | moves.Join.kind:
                return shortcuts.just_do(_("Roll") if option.awaited else moves.Join.label)
            case moves.Stop.kind:
                return shortcuts.just_do(moves.Stop.label, usual=False)
        return None
