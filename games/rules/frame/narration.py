"""Moves that settle who owes narration. The prose itself is a post, which the rules never see."""

from games.rules.frame import posting, steps
from games.rules.moves import BY_ABSENCE, BY_DEADLINE, NARRATION, Event, Move
from games.rules.translatable import _
from games.rules.turn import Turn


class Narrate(Move):
    """One narration settles every narration debt that the seat owes."""

    kind, label, rule, urgency = "narrate", _("Narrate"), "F7", 4
    owed_as = NARRATION

    aloud: bool = False
    not_next: tuple[int, ...] = ()  # The heroes whose answer a GM's narration does not await.

    def run(self, turn: Turn) -> None:
        turn.set(debts=tuple(debt for debt in turn.play.debts if self.seat not in debt.seats))
        if self.aloud:
            turn.announce("told_aloud", self.seat)
        else:
            posting.posted(turn, self.seat, self.not_next)


class PassNarration(Move):
    kind, label, rule = "pass_narration", _("Leave the narration to others"), "F7"

    def run(self, turn: Turn) -> None:
        debts = [debt for debt in turn.play.debts if self.seat in debt.seats]
        if self.by in (BY_ABSENCE, BY_DEADLINE):
            debts = [debt for debt in debts if turn.play.absence(self.seat, debt.id)]
        if any(debt.seats == (self.seat,) for debt in debts):
            turn.announce("narration_passed", self.seat)
        elif self.by == BY_DEADLINE:
            turn.events.append(Event("narration_left", self.seat, by=self.by, private=True))
        steps.pass_debts(turn, self.seat, debts)


class Waive(Move):
    kind, label, rule = "waive", _("Waive the narration owed"), "S5"

    def run(self, turn: Turn) -> None:
        turn.emit("waived")
        turn.tell(seat for debt in turn.play.debts for seat in debt.seats)
        turn.set(debts=())


MOVES = (Narrate, PassNarration, Waive)
