"""Rolling a formula. Every die is recorded, whether or not it counts."""

from dataclasses import dataclass, replace
from typing import Any

from games.rules.dice import CANCELLER, COUNT, HIT, KEPT, MISS, REROLLED, SUM, Dice, mark_kept
from games.rules.notation.formula import (
    D66,
    FUDGE,
    MOST_REPEATS,
    OPERATIONS,
    Formula,
    FreeRoll,
    Handful,
    Number,
)


@dataclass(frozen=True)
class Thrown:
    sides: int
    face: int  # The face rolled, counted from 1 even on a Fudge die, whose values are -1 to 1.
    value: int
    mark: str = KEPT
    exploded: bool = False


def recorded(roll: FreeRoll, dice: Dice) -> dict[str, Any]:
    formula = roll.formula
    thrown, total = rolled(formula, dice)
    hitting = _hitting(formula) if isinstance(formula, Handful) else []
    return {
        "occasion": "free",
        "label": roll.label,
        "formula": str(formula),
        "dice": [
            {"sides": die.sides, "face": die.face, "shown": str(die.value), "mark": die.mark}
            | ({"exploded": True} if die.exploded else {})
            for die in thrown
        ],
        "reading": COUNT if hitting else SUM,
        "hitting": hitting,
        "result": total,
    }


def _hitting(handful: Handful) -> list[int]:
    hits = [value for value in handful.values if handful.hit and value in handful.hit]
    return [hits[0], hits[-1]] if hits and not handful.compound else []


def rolled(formula: Formula, dice: Dice) -> tuple[list[Thrown], int]:
    if isinstance(formula, Number):
        return [], formula.value
    if isinstance(formula, Handful):
        return _roll_handful(formula, dice)
    (first, left), (second, right) = rolled(formula.left, dice), rolled(formula.right, dice)
    if formula.sign == "-":
        second = [replace(die, value=-die.value) for die in second]
    return first + second, OPERATIONS[formula.sign](left, right)


def _throw(handful: Handful, count: int, dice: Dice) -> list[list[Thrown]]:
    """Roll `count` dice. Each inner list holds one die, or the two dice of a d66."""
    if handful.kind == D66:
        faces = dice(2 * count, 6)
        pairs = zip(faces[::2], faces[1::2], strict=True)
        return [[Thrown(6, tens, 10 * tens), Thrown(6, units, units)] for tens, units in pairs]
    shift = 2 if handful.kind == FUDGE else 0
    return [[Thrown(handful.sides, face, face - shift)] for face in dice(count, handful.sides)]


def _value(dice: list[Thrown]) -> int:
    return sum(die.value for die in dice if die.mark != REROLLED)


def _rerolled(handful: Handful, latest: list[Thrown], dice: Dice) -> list[Thrown]:
    """Apply rerolls to one die. Returns the discarded dice, followed by the one that counts."""
    replaced: list[Thrown] = []
    for _repeat in range(1 if handful.once else MOST_REPEATS):
        if handful.reroll is None or _value(latest) not in handful.reroll:
            break
        replaced += [replace(die, mark=REROLLED) for die in latest]
        [latest] = _throw(handful, 1, dice)
    return replaced + latest


def _exploded(handful: Handful, first: list[Thrown], dice: Dice) -> list[list[Thrown]]:
    chain = [_rerolled(handful, first, dice)]
    while handful.explode and _value(chain[-1]) in handful.explode and len(chain) <= MOST_REPEATS:
        chain[-1][-1] = replace(chain[-1][-1], exploded=True)
        chain.append(_rerolled(handful, _throw(handful, 1, dice)[0], dice))
    return [[die for link in chain for die in link]] if handful.compound else chain


def _roll_handful(handful: Handful, dice: Dice) -> tuple[list[Thrown], int]:
    firsts = _throw(handful, handful.count, dice)
    groups = [group for first in firsts for group in _exploded(handful, first, dice)]
    values = [_value(group) for group in groups]
    marks = mark_kept(values, handful.kept_of(len(groups)), handful.keeps_highest)
    scores = [handful.score(value) for value in values]

    def final(mark: str, score: int) -> str:
        return {1: HIT, 0: MISS, -1: CANCELLER}[score] if handful.hit and mark == KEPT else mark

    thrown = [
        die if die.mark == REROLLED else replace(die, mark=final(mark, score))
        for group, mark, score in zip(groups, marks, scores, strict=True)
        for die in group
    ]
    return thrown, sum(score for mark, score in zip(marks, scores, strict=True) if mark == KEPT)
