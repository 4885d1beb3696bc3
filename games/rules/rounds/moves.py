"""A round's moves. A round is stored as a one-step conflict, to reuse the open phase's moves."""

from dataclasses import replace
from typing import Any

from games.rules.frame import conflict, open_phase, rewind, steps
from games.rules.moves import Move
from games.rules.notation.names import names_of
from games.rules.notation.reader import Names, read_rolls
from games.rules.notation.rolling import recorded
from games.rules.refusal import Refusal
from games.rules.state import GM, Conflict, Habit, Part, Play, Terms
from games.rules.translatable import _
from games.rules.turn import Turn, require_able, require_somebody

_NO_TERMS = Terms("", (1,))
_SAY_THE_SITUATION = _("Say what the characters are faced with.")


class Start(conflict.Start):
    label, rule = _("Begin a round"), "H5"

    def run(self, turn: Turn) -> None:
        heroes, number = tuple(dict.fromkeys(self.heroes)), turn.play.rounds + 1
        turn.require_text(self.about, _SAY_THE_SITUATION)
        require_somebody(heroes)
        require_able(turn, heroes)
        begun = Conflict(
            self.about,
            action="",
            tempo="whole",
            starter=GM,
            duel=False,
            parts=tuple(map(Part, heroes)),
            settings={},
            step=turn.next_id(),
            npcs=tuple(npc for npc in self.npcs if npc in turn.play.npcs),
            terms=_NO_TERMS,
            round=number,
        )
        turn.set(conflict=begun, rounds=number)
        turn.announce("round_started", number=number, heroes=heroes, text=self.about)


class ChangeSituation(Move):
    kind, label, rule = open_phase.SetTerms.kind, _("Change the situation"), "H5"

    about: str = ""

    def run(self, turn: Turn) -> None:
        old = turn.play.fight
        turn.require_text(self.about, _SAY_THE_SITUATION)
        if self.about == old.about:
            return
        parts = tuple(replace(part, ready=False) for part in old.parts)
        turn.set_conflict(about=self.about, parts=parts, terms_edition=old.terms_edition + 1)
        turn.show_under(old.step)
        turn.emit("situation_changed", text=self.about)
        turn.tell(part.hero for part in old.parts if part.declared)


class Declare(open_phase.Declare):
    """Declares an action for a round. A rule set with checks adds fields and overrides `plan`."""

    rule = "H5"

    roll: str = ""

    def plan(self, turn: Turn) -> dict[str, Any]:
        rolls = read_rolls(self.roll, names_of(turn.hero(self.seat))) if self.roll else []
        if formulas := "; ".join(map(str, rolls)):
            read_rolls(formulas)  # Refuse rolls that grow too long once their names are expanded.
        return {"roll": self.roll, "roll_as_read": formulas, "skill": formulas.replace(" # ", " ")}

    def run(self, turn: Turn) -> None:
        old = turn.play.part_of(self.seat)
        turn.require_text(self.intention, _("Say what your character does in this round."))
        plan, orders = self.plan(turn), self.orders(turn)
        declared = old.declared or turn.next_id()
        turn.set_part(
            self.seat,
            **plan,
            intention=self.intention,
            ready=self.ready,
            orders=orders,
            declared=declared,
        )
        turn.set(habits=turn.play.habits_with(Habit(self.seat, "", orders)))
        turn.show_under(turn.play.fight.step)
        if not old.declared or (self.intention, plan["skill"]) != (old.intention, old.skill):
            kind = "revised" if old.declared else "declared"
            turn.announce(kind, self.seat, skill=plan["skill"], text=self.intention)


class Lock(open_phase.Lock):
    label = _("Lock the round")


def declared_dice(play: Play, hero: int) -> tuple[str, Names]:
    """A hero's declared rolls as typed or, if they no longer parse, as expanded when declared."""
    part, names = play.part_of(hero), names_of(play.heroes[hero])
    try:
        read_rolls(part.roll, names)
    except Refusal:
        return part.roll_as_read, {}
    return part.roll, names


def finish_if_rolled(turn: Turn) -> None:
    locked = turn.play.fight
    if not (locked.queue or any(part.due for part in locked.parts)):
        turn.emit(steps.ROUND_END, step_id=locked.step, number=locked.number)
        turn.owe("round", (GM,), locked.step, locked.about)
        turn.set(conflict=None)


def is_up(play: Play, hero: int) -> bool:
    """Whether a locked round has come to this hero or NPC. With no order, all are up at once."""
    return play.fight.queue[:1] in ((), (hero,))


def has_rolled(turn: Turn, hero: int) -> None:
    turn.set_part(hero, due=False)
    turn.set_conflict(queue=tuple(other for other in turn.play.fight.queue if other != hero))
    finish_if_rolled(turn)


class Roll(Move):
    kind, label, rule, urgency, prominent = "roll", _("Roll"), "H5", 0, True

    def run(self, turn: Turn) -> None:
        for roll in read_rolls(*declared_dice(turn.play, self.seat), declared=True):
            turn.announce("roll", self.seat, turn.play.fight.step, **recorded(roll, turn.dice))
        has_rolled(turn, self.seat)


class Stop(conflict.Stop):
    label, rule = _("Do not roll"), "H5"


def _bring_in(turn: Turn, hero: int) -> None:
    require_able(turn, (hero,))
    if turn.play.fight.part(hero):
        raise Refusal("already_in", _("That character is in the round already."))
    turn.set_conflict(parts=(*turn.play.fight.parts, Part(hero)))
    turn.announce("joined_conflict", hero)
    turn.tell([hero])


class Join(Move):
    kind, label, rule, prominent = "join_round", _("Join the round"), "F8", True

    def run(self, turn: Turn) -> None:
        _bring_in(turn, self.seat)


class SitOut(Move):
    kind, label, rule, offered = "sit_out", _("Sit this round out"), "F8", True

    def run(self, turn: Turn) -> None:
        steps.leave_conflict(turn, self.seat)


class Enlist(conflict.Enlist):
    label = _("Bring a character into the round")

    def run(self, turn: Turn) -> None:
        _bring_in(turn, self.hero)


class Dismiss(conflict.Dismiss):
    label = _("Take a character out of the round")

    def run(self, turn: Turn) -> None:
        if not turn.play.fight.part(self.hero):
            raise Refusal("not_in", _("That character is not in the round."))
        super().run(turn)


class CallOff(conflict.CallOff):
    label = _("Call the round off")


class Forfeit(conflict.Forfeit):
    label = _("Go on without the absent")


class Rewind(rewind.Rewind):
    label = _("Rewind the latest round")


MOVES = (
    *(Start, ChangeSituation, Declare, open_phase.Ask, open_phase.Answer, Lock, Roll, Stop),
    *(Join, SitOut, Enlist, Dismiss, CallOff, Forfeit, Rewind),
)
