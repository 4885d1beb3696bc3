"""The right to narrate (F7). The prose itself is a post, which the rules never see."""

from dataclasses import dataclass

from games.rules.frame import steps
from games.rules.moves import Event, Move
from games.rules.translatable import _
from games.rules.turn import Turn


@dataclass(frozen=True)
class Narrate(Move):
    """One telling pays everything that the seat owes."""

    kind, label, rule, urgency = "narrate", _("Narrate"), "F7", 4

    aloud: bool = False

    def run(self, turn: Turn) -> None:
        turn.set(debts=tuple(debt for debt in turn.play.debts if self.seat not in debt.seats))
        if self.aloud:
            turn.announce("told_aloud", self.seat)


@dataclass(frozen=True)
class PassNarration(Move):
    kind, label, rule = "pass_narration", _("Leave the narration to others"), "F7"

    def run(self, turn: Turn) -> None:
        pass_on(turn, self.seat)


def pass_on(turn: Turn, seat: int, only: int | None = None) -> None:
    """Give up every narration that the seat owes, or `only` one."""
    if any(debt.seats == (seat,) and only in (None, debt.id) for debt in turn.play.debts):
        turn.announce("narration_passed", seat)
    elif any(debt.id == only and seat in debt.seats for debt in turn.play.debts):
        turn.events.append(Event("narration_left", seat, by=turn.by, private=True))
    if only is not None and turn.events:
        turn.tell([seat])
    steps.pass_debts(turn, seat, only)


@dataclass(frozen=True)
class Waive(Move):
    kind, label, rule = "waive", _("Waive the narration owed"), "S5"

    def run(self, turn: Turn) -> None:
        turn.emit("waived")
        turn.tell(seat for debt in turn.play.debts for seat in debt.seats)
        turn.set(debts=())


MOVES = (Narrate, PassNarration, Waive)
