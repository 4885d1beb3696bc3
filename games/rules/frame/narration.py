"""Moves that settle who owes narration. The prose itself is a post, which the rules never see."""

from dataclasses import replace

from games.rules.frame import posting, steps
from games.rules.moves import BY_ABSENCE, BY_DEADLINE, NARRATION, Event, Move
from games.rules.refusal import Refusal
from games.rules.state import GM, Debt, Narrated, Play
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
        if self.seat != GM:
            others = (each for each in turn.play.narrated if each.hero != self.seat)
            count = Narrated(self.seat, turn.play.times_narrated(self.seat) + 1)
            turn.set(narrated=(*others, count))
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


def heirs(play: Play, hero: int) -> tuple[int, ...]:
    """The allies to whom a hero may hand the telling of a win."""
    allies = {ally for debt in play.debts if hero in debt.seats for ally in debt.allies}
    here = (h for h in play.heroes.values() if h.id in allies and h.may_narrate)
    return tuple(ally.id for ally in here if ally.id != hero)


class HandNarration(Move):
    kind, label, rule, offered = "hand_narration", _("Let an ally tell the win"), "F7", True

    hero: int = 0

    def run(self, turn: Turn) -> None:
        if self.hero not in heirs(turn.play, self.seat):
            raise Refusal("no_ally", _("Choose an ally who shares the win."))

        def handed(debt: Debt) -> Debt:
            if self.seat not in debt.seats or self.hero not in debt.allies:
                return debt
            allies = tuple(self.seat if ally == self.hero else ally for ally in debt.allies)
            return replace(debt, seats=(self.hero,), allies=allies, id=turn.next_id())

        turn.set(debts=tuple(map(handed, turn.play.debts)))
        turn.announce("narration_handed", self.seat, heroes=(self.hero,))


class Waive(Move):
    kind, label, rule = "waive", _("Waive the narration owed"), "S5"

    def run(self, turn: Turn) -> None:
        turn.emit("waived")
        turn.tell(seat for debt in turn.play.debts for seat in debt.seats)
        turn.set(debts=())


MOVES = (Narrate, PassNarration, HandNarration, Waive)
