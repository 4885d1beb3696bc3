from collections.abc import Callable, Sequence
from dataclasses import dataclass

Dice = Callable[[int, int], Sequence[int]]
"""Given a count and a number of sides, returns that many faces."""

HIT, MISS, CANCELLED, CANCELLER = "hit", "miss", "cancelled", "canceller"


@dataclass(frozen=True)
class Term:
    """One reason for dice being added to a pool or taken from it."""

    reason: str
    count: int
    name: str = ""


@dataclass(frozen=True)
class Pool:
    terms: tuple[Term, ...]

    @classmethod
    def of(cls, *terms: Term) -> "Pool":
        return cls(tuple(term for term in terms if term.count))

    @property
    def size(self) -> int:
        return max(0, sum(term.count for term in self.terms))
