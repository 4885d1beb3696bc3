"""How a handful of dice is read, and the exact chance of each way that it can fall.

A die that explodes is one die whose value is the sum of its throws. That value tells them all: on
a d6, 14 is two sixes and a 2. Its face is its first throw.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

from games.rules.dice import COUNT, HIGHEST
from games.rules.notation.formula import MOST_REPEATS

MOST_STEPS = 120_000  # The work allowed for one roll's odds: about a tenth of a second.

Tally = tuple[int, ...]
State = TypeVar("State")
Step = TypeVar("Step")


class Fall(NamedTuple):
    score: int  # The sum, the highest die or the hits, with nothing added.
    tally: Tally  # For each watched face, how many dice show it, up to the number that matters.


@dataclass(frozen=True)
class Handful:
    reading: str
    sides: int
    size: int
    kept: int  # In a sum, all the dice or all but one.
    highest: bool  # Whether it is the highest dice that are kept, or the lowest.
    shift: int = 0
    hit: int = 0
    cancels: int = 0
    explodes: bool = False
    watched: tuple[tuple[int, int], ...] = ()  # Faces, and how many of each matter.

    def throws(self, value: int) -> list[int]:
        tops = min((value - 1) // self.sides, MOST_REPEATS)
        return [self.sides] * tops + [value - tops * self.sides]

    def worth(self, face: int) -> int:
        if self.reading == COUNT:
            return 1 if face >= self.hit else -(face <= self.cancels)
        return face + self.shift

    def of_die(self, value: int) -> Fall:
        throws = self.throws(value)
        shown = throws[0] + self.shift
        return Fall(sum(map(self.worth, throws)), tuple(int(shown == f) for f, _n in self.watched))

    def joined(self, one: Fall, other: Fall) -> Fall:
        counts = zip(one.tally, other.tally, self.watched, strict=True)
        return Fall(one.score + other.score, tuple(min(a + b, n) for a, b, (_f, n) in counts))

    @property
    def nothing(self) -> Fall:
        return Fall(0, (0,) * len(self.watched))

    def fall(self, values: Sequence[int]) -> Fall:
        best_first, total = sorted(values, reverse=self.highest), self.nothing
        # Of two dice rolled for want of any, only the lower counts, and so only its face.
        is_pool = self.reading == HIGHEST and self.highest
        for value in best_first if is_pool else best_first[: self.kept]:
            total = self.joined(total, self.of_die(value))
        return Fall(best_first[0], total.tally) if is_pool else total

    @property
    def die(self) -> dict[int, int]:
        """In how many ways one die comes to each value."""
        depth = MOST_REPEATS if self.explodes else 0
        return {
            tops * self.sides + face: self.sides ** (depth - tops)
            for tops in range(depth + 1)
            for face in range(1, self.sides + (tops == depth))
        }


class Falls(NamedTuple):
    ways: Mapping[Fall, int]  # Empty if working them out would take too long.
    steps: int


class _TooLong(Exception):
    pass


class _Counting:
    def __init__(self, handful: Handful) -> None:
        self.handful, self.steps = handful, 0

    def fold(
        self,
        start: Mapping[State, int],
        die: Mapping[Step, int],
        times: int,
        add: Callable[[State, Step], State],
    ) -> Mapping[State, int]:
        states = start
        for _die in range(times):
            self.steps += len(states) * len(die)
            if self.steps > MOST_STEPS:
                raise _TooLong
            following: Counter[State] = Counter()
            for state, ways in states.items():
                for step, more in die.items():
                    following[add(state, step)] += ways * more
            states = following
        return states

    def all_kept(self, die: Iterable[tuple[Fall, int]]) -> Mapping[Fall, int]:
        handful = self.handful
        return self.fold({handful.nothing: 1}, _merged(die), handful.size, handful.joined)

    def one_dropped(self) -> Mapping[Fall, int]:
        handful = self.handful
        falls = {value: handful.of_die(value) for value in handful.die}

        def add(state: tuple[Fall, int], value: int) -> tuple[Fall, int]:
            total, worst = state
            kept, dropped = sorted((worst, value), reverse=handful.highest)
            return handful.joined(total, falls[kept]), dropped

        first = {(handful.nothing, value): ways for value, ways in handful.die.items()}
        states = self.fold(first, handful.die, handful.size - 1, add)
        return _merged((total, ways) for (total, _worst), ways in states.items())

    def highest(self) -> Mapping[Fall, int]:
        """The ways for a value to be the highest are those with none above it, less the rest."""
        found: dict[Fall, int] = {}
        die: Counter[Fall] = Counter()
        lower: Mapping[Fall, int] = {}
        for value, ways in self.handful.die.items():
            die[Fall(0, self.handful.of_die(value).tally)] += ways
            up_to = self.all_kept(die.items())
            found |= {Fall(value, f.tally): n - lower.get(f, 0) for f, n in up_to.items()}
            lower = up_to
        return {fall: ways for fall, ways in found.items() if ways}

    def ways(self) -> Mapping[Fall, int]:
        handful = self.handful
        if handful.reading == HIGHEST and handful.highest:
            return self.highest()
        if handful.kept < handful.size:
            return self.one_dropped()
        return self.all_kept((handful.of_die(value), n) for value, n in handful.die.items())


def _merged(pairs: Iterable[tuple[Fall, int]]) -> Counter[Fall]:
    merged: Counter[Fall] = Counter()
    for fall, ways in pairs:
        merged[fall] += ways
    return merged


@lru_cache(maxsize=1024)
def falls(handful: Handful) -> Falls:
    counting = _Counting(handful)
    try:
        return Falls(counting.ways(), counting.steps)
    except _TooLong:
        return Falls({}, MOST_STEPS)
