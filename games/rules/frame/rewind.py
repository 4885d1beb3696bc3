from collections.abc import Iterable
from dataclasses import replace

from games.rules.frame import steps
from games.rules.frame.ruleset import with_conflicts
from games.rules.moves import Move
from games.rules.refusal import Refusal
from games.rules.state import PARTY, Conflict, Cost, Play
from games.rules.translatable import _
from games.rules.turn import Turn


def strike_out(turn: Turn, kind: str, step_id: int, reason: str, hero: int = 0) -> None:
    if not reason.strip():
        raise Refusal("text_missing", _("Give the table a reason for the rewind."))
    turn.set(debts=tuple(debt for debt in turn.play.debts if debt.step_id != step_id))
    turn.emit(kind, hero, strikes=step_id, text=reason)


def require_payers(play: Play, costs: Iterable[Cost]) -> None:
    if any(cost.hero != PARTY and not play.sheet(cost.hero) for cost in costs):
        raise Refusal(
            "absent",
            _("That step cost someone who has since left. Bring them back into the scene first."),
        )


def called_off_by_rewind(play: Play) -> Conflict | None:
    """The new conflict or round, if any, that rewinding to the last locked step would cancel."""
    return play.conflict if play.conflict and not play.conflict.has_been_locked else None


class Rewind(Move):
    kind, label, rule, rewinds = "rewind", _("Rewind the latest step"), "rewind", True

    reason: str = ""

    def run(self, turn: Turn) -> None:
        undo, scene = turn.play.undo, turn.play.context.scene
        assert undo is not None
        step = undo.conflict.step
        parts = tuple(part for part in undo.conflict.parts if part.hero in turn.play.heroes)
        if any(turn.hero(part.hero).busy for part in parts):
            raise Refusal("busy", _("A character can be in only one conflict at a time."))
        require_payers(turn.play, undo.costs)
        if called_off_by_rewind(turn.play):
            steps.end_conflict(turn, None)
        strike_out(turn, "rewound", step, self.reason)
        turn.tell(part.hero for part in parts)
        if turn.play.conflict and turn.play.fight.locked:
            with_conflicts(turn.rules).abandon_step(turn)
        with_conflicts(turn.rules).forget(turn, step)
        fresh = turn.next_id()
        turn.set(
            boosts=tuple(
                replace(b, step_id=fresh) if b.step_id == step else b for b in turn.play.boosts
            )
        )
        # Latest first, as a track stops at its ends, and so the order of its changes matters.
        for cost in reversed(undo.costs):
            turn.refund(cost, fresh)
        for hero in turn.play.heroes.values():
            taken = [c for c in hero.conditions if (c.scene, c.step) == (scene, step)]
            turn.remove_conditions(hero.id, taken)
        turn.set(rounds=undo.conflict.round or turn.play.rounds)
        replayed = steps.reopened(replace(undo.conflict, parts=parts), fresh)
        turn.set(conflict=replace(replayed, held=undo.conflict.held), undo=None)
