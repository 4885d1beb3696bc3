"""A pool of dice, and the three ways of reading what it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Dice = Callable[[int, int], Sequence[int]]
"""Given a count and a number of sides, returns that many faces."""

COUNT, SUM, HIGHEST = "count", "sum", "highest"
HIT, MISS, CANCELLED, CANCELLER = "hit", "miss", "cancelled", "canceller"
KEPT, DROPPED = "plain", "dropped"


@dataclass(frozen=True)
class PoolPart:
    """One reason for dice being added to a pool or taken from it."""

    reason: str
    count: int
    name: str = ""


@dataclass(frozen=True)
class Pool:
    parts: tuple[PoolPart, ...]

    @classmethod
    def of(cls, *parts: PoolPart) -> "Pool":
        return cls(tuple(part for part in parts if part.count))

    @classmethod
    def plain(cls, count: int) -> "Pool":
        return cls.of(PoolPart("dice", count))

    @property
    def size(self) -> int:
        return max(0, sum(part.count for part in self.parts))


@dataclass(frozen=True)
class Throw:
    """Dice that have been rolled and read. Each face has a mark, which says how it counted."""

    reading: str
    sides: int
    faces: tuple[int, ...]
    marks: tuple[str, ...]
    result: int
    hitting: tuple[int, ...] = ()  # For a count: the lowest and the highest face that hits.
    modifier: int = 0


def count_hits(
    sides: int, faces: Sequence[int], hitting: range, marks: Sequence[str] | None = None
) -> Throw:
    """Give `marks` where a face does not tell by itself whether it is a hit."""
    marks = marks or [HIT if face in hitting else MISS for face in faces]
    ends = (hitting.start, hitting.stop - 1)
    return Throw(COUNT, sides, tuple(faces), tuple(marks), marks.count(HIT), ends)


def add_up(sides: int, faces: Sequence[int], modifier: int = 0) -> Throw:
    marks = (KEPT,) * len(faces)
    return Throw(SUM, sides, tuple(faces), marks, sum(faces) + modifier, modifier=modifier)


def take_highest(sides: int, faces: Sequence[int], modifier: int = 0) -> Throw:
    best = faces.index(max(faces))
    marks = tuple(KEPT if index == best else DROPPED for index in range(len(faces)))
    return Throw(HIGHEST, sides, tuple(faces), marks, faces[best] + modifier, modifier=modifier)
