from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from games.rules.frame import posting
from games.rules.frame.ruleset import with_conflicts
from games.rules.frame.talents import reconcile_talents
from games.rules.state import GM, Conflict, Debt, Part, Play
from games.rules.turn import Turn

# The result of each event that ends a step or conflict. A duel has heroes on both sides, so its
# result is "taken" (by one side) rather than "won" or "lost".
STEP_ENDS = {"step_won": "won", "step_lost": "lost", "step_taken": "taken"}
CONFLICT_ENDS = {"conflict_won": "won", "conflict_lost": "lost", "conflict_taken": "taken"}
CONFLICT_OVER = (*CONFLICT_ENDS, "called_off")
STARTS = ("started", "duel_started", "round_started")
ROUND_END = "round_ended"
DECLARATIONS = ("declared", "revised")
# The events whose text is a hero's prose, and those whose text is the narrator's.
INTENTIONS = (*DECLARATIONS, "proposed", "attempted")
SITUATIONS = ("round_started", "situation_changed")
TOLD_IN_MOVES = (*INTENTIONS, *SITUATIONS)


def reopened(conflict: Conflict, step: int) -> Conflict:
    """Reset a conflict for a new step: heroes keep goals, but lose declarations and orders."""
    parts = tuple(Part(p.hero, p.side, goal=p.goal, skill=p.skill) for p in conflict.parts)
    return replace(
        conflict, step=step, parts=parts, locked=False, held=False, questions=(), petitions=()
    )


def finish_step(
    turn: Turn, winner: int, narrators: tuple[int, ...], earned: Mapping[int, int], **data: Any
) -> None:
    """Credit a step to the winning side. If given no narrators, the rule set picks them later.

    `earned` has the successes of each hero who stayed in the step to its end.
    """
    conflict = turn.play.fight
    tally = tuple(count + (side == winner) for side, count in enumerate(conflict.tally))
    kind = "step_taken" if conflict.duel else ("step_won", "step_lost")[winner]
    turn.emit(
        kind,
        step_id=conflict.step,
        number=conflict.number,
        heroes=conflict.heroes_by_side[winner],
        score="{}:{}".format(*tally),
        **data,
    )
    if narrators == (GM,):
        turn.owe("loss", narrators, conflict.step, conflict.about)
    elif narrators:
        earner = _earner(turn.play, narrators, earned)
        allies = tuple(hero for hero in narrators if hero != earner)
        turn.owe("win", (earner,), conflict.step, conflict.about, allies=allies)
    turn.set_conflict(tally=tally, locked=False)
    if tally[winner] >= conflict.steps_to_win:
        end_conflict(turn, winner)
    elif not _end_if_deserted(turn):
        terms = conflict.terms if turn.play.context.carry_terms else None
        following = replace(turn.play.fight, terms=terms, last_terms=conflict.terms)
        step = turn.next_id()
        turn.set(conflict=reopened(following, step))


def _earner(play: Play, heroes: tuple[int, ...], earned: Mapping[int, int]) -> int:
    """Of those who can write, the one with the most successes, and then the fewest narrations."""

    def merit(hero: int) -> tuple[bool, int, int]:
        owed = sum(hero in debt.seats for debt in play.debts)
        narrations = play.times_narrated(hero) + owed
        return play.heroes[hero].may_narrate, earned.get(hero, -1), -narrations

    return max(heroes, key=merit)


def _latest_step_id(turn: Turn) -> int:
    undo = turn.play.undo
    return undo.conflict.step if undo and turn.play.fight.has_been_locked else 0


def end_conflict(turn: Turn, winner: int | None) -> None:
    """End the conflict in favour of side `winner`, or call it off if that is None."""
    conflict, step_id = turn.play.fight, _latest_step_id(turn)
    if conflict.locked:
        with_conflicts(turn.rules).abandon_step(turn)
    if winner is None or conflict.round:
        turn.emit("round_called_off" if conflict.round else "called_off", step_id=step_id)
        turn.tell(part.hero for part in conflict.parts)
    else:
        kind = "conflict_taken" if conflict.duel else ("conflict_won", "conflict_lost")[winner]
        turn.emit(kind, step_id=step_id, heroes=conflict.heroes_by_side[winner])
        turn.tell(part.hero for part in conflict.parts if turn.hero(part.hero).away)
        if not conflict.has_been_locked:
            # A conflict won before any step was locked cannot be rewound, nor can anything earlier.
            turn.set(undo=None)
    turn.stand_alone()
    turn.set(conflict=None)


def reconcile(turn: Turn) -> None:
    for part in turn.play.conflict.parts if turn.play.conflict else ():
        conflict = turn.play.conflict
        able = turn.hero(part.hero).may_contend(turn.play.context.scene)
        if conflict and conflict.locked and not able:
            with_conflicts(turn.rules).withdraw(turn, part.hero)
    if turn.play.conflict and not turn.play.fight.locked:
        _end_if_deserted(turn)
    for side in turn.play.conflict.sides if turn.play.conflict else ():
        voters = turn.play.present(side) if turn.play.conflict else []
        if voters and all(part.conceding for part in voters):
            heroes, step_id = turn.play.fight.heroes_by_side, _latest_step_id(turn)
            turn.emit("conceded", step_id=step_id, heroes=heroes[side])
            turn.stand_alone()
            turn.owe("concession", heroes[1 - side] or (GM,), step_id, turn.play.fight.about)
            end_conflict(turn, 1 - side)
    reconcile_talents(turn)


def _end_if_deserted(turn: Turn) -> bool:
    for side in turn.play.fight.sides:
        if not turn.play.active(side):
            end_conflict(turn, 1 - side)
            return True
    return False


def leave_conflict(turn: Turn, hero: int) -> None:
    if turn.play.conflict and turn.play.fight.locked:
        with_conflicts(turn.rules).withdraw(turn, hero)
    conflict = turn.play.conflict
    if conflict is None:
        return
    part = conflict.part(hero)
    if part and part.consented:
        turn.emit("left_conflict", hero)
        turn.tell([hero])
    turn.set_conflict(
        parts=tuple(part for part in conflict.parts if part.hero != hero),
        petitions=tuple(wish for wish in conflict.petitions if wish.hero != hero),
        questions=tuple(question for question in conflict.questions if question.hero != hero),
    )
    # Nobody wins a duel that the other side never accepted.
    if (
        part
        and not all(any(p.consented for p in conflict.parts if p.side == s) for s in conflict.sides)
        and not turn.play.active(part.side)
    ):
        end_conflict(turn, None)
    reconcile(turn)


def pass_debts(turn: Turn, hero: int, debts: Collection[Debt]) -> None:
    """Take the hero off these narration debts. A debt left with no narrator goes to the GM."""
    turn.set(
        debts=tuple(
            replace(debt, seats=tuple(seat for seat in debt.seats if seat != hero) or (GM,))
            if debt in debts
            else debt
            for debt in turn.play.debts
        )
    )


def leave_scene(turn: Turn, hero: int) -> None:
    leave_conflict(turn, hero)
    turn.rules.depart(turn, hero)
    posting.depart(turn, hero)
    pass_debts(turn, hero, turn.play.debts)
    turn.set(
        boosts=tuple(boost for boost in turn.play.boosts if boost.hero != hero),
        talent_uses=tuple(use for use in turn.play.talent_uses if use.hero != hero),
    )
