from collections.abc import Callable, Sequence
from dataclasses import dataclass

Dice = Callable[[int, int], Sequence[int]]
"""Given a count and a number of sides, returns that many faces."""

HIT, MISS, CANCELLED, CANCELLER = "hit", "miss", "cancelled", "canceller"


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

    @property
    def size(self) -> int:
        return max(0, sum(part.count for part in self.parts))
