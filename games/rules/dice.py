from collections.abc import Callable, Sequence
from dataclasses import dataclass

Dice = Callable[[int, int], Sequence[int]]
"""A dice roller: given a count and a number of sides, it returns that many faces."""

COUNT, SUM, HIGHEST, LOWEST, UNDER = "count", "sum", "highest", "lowest", "under"
HIT, MISS, CANCELLED, CANCELLER = "hit", "miss", "cancelled", "canceller"
KEPT, DROPPED, REROLLED = "plain", "dropped", "rerolled"


@dataclass(frozen=True)
class PoolPart:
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
    # For a roll that counts successful dice: the lowest and highest face that succeeds.
    hitting: tuple[int, ...] = ()
    modifier: int = 0
    # Added to a stored face for display: -2 turns a d3's 1 to 3 into a Fudge die's -1 to 1.
    shift: int = 0
    # The roll's target: the number to reach or, if rolling under, not to exceed.
    against: int | None = None
    exploded: tuple[int, ...] = ()  # The places of the dice that earned another die.


def count_hits(
    sides: int, faces: Sequence[int], hitting: range, marks: Sequence[str] | None = None
) -> Throw:
    """Count the dice that succeed. Pass `marks` to judge each die by more than its own face."""
    marks = marks or [HIT if face in hitting else MISS for face in faces]
    ends = (hitting.start, hitting.stop - 1)
    return Throw(COUNT, sides, tuple(faces), tuple(marks), marks.count(HIT), ends)


def add_up(sides: int, faces: Sequence[int], modifier: int = 0) -> Throw:
    marks = (KEPT,) * len(faces)
    return Throw(SUM, sides, tuple(faces), marks, sum(faces) + modifier, modifier=modifier)


def take_highest(sides: int, faces: Sequence[int], modifier: int = 0) -> Throw:
    marks = mark_kept(faces, 1)
    return Throw(HIGHEST, sides, tuple(faces), marks, max(faces) + modifier, modifier=modifier)


def mark_kept(faces: Sequence[int], kept: int, highest: bool = True) -> tuple[str, ...]:
    best = sorted(range(len(faces)), key=faces.__getitem__, reverse=highest)[:kept]
    return tuple(KEPT if index in best else DROPPED for index in range(len(faces)))
