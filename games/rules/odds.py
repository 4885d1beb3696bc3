"""Exact dice odds. A “spread” is a distribution that maps each result to its chance."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb, lcm
from operator import add

Spread = Mapping[int, Fraction]
Ways = Mapping[int, int]
"""Maps each result to the number of ways to roll it. Integers are faster than Fractions."""


def spread_of(ways: Ways) -> Spread:
    total = sum(ways.values())
    return {result: Fraction(ways[result], total) for result in sorted(ways)}


def mapped(ways: Ways, convert: Callable[[int], int]) -> Ways:
    converted: Counter[int] = Counter()
    for result, count in ways.items():
        converted[convert(result)] += count
    return converted


def joined(left: Ways, right: Ways, operation: Callable[[int, int], int] = add) -> Ways:
    both: dict[int, int] = defaultdict(int)
    for second, second_ways in right.items():
        for first, first_ways in left.items():
            both[operation(first, second)] += first_ways * second_ways
    return both


def keeping(
    die: Ways, count: int, kept: int, highest: bool, score: Callable[[int], int] = int
) -> Ways:
    """The distribution of the total score of the `kept` highest, or lowest, of `count` dice."""
    # `dealt[n]` maps a score to the number of ways n dice give it. Faces are visited best
    # first, so only the first `kept` dice add to the score.
    dealt: list[Counter[int]] = [Counter({0: 1}), *(Counter() for _die in range(count))]
    for value in sorted(die, reverse=highest):
        for before in reversed(range(count)):
            for more in range(1, count - before + 1):
                gain = score(value) * max(0, min(more, kept - before))
                ways = comb(count - before, more) * die[value] ** more
                dealt[before + more].update(joined(dealt[before], {gain: ways}))
    return dealt[count]


def combine(spreads: Iterable[Spread]) -> Spread:
    total: Ways = {0: 1}
    for spread in spreads:
        scale = lcm(*(chance.denominator for chance in spread.values()))
        total = joined(total, {more: int(chance * scale) for more, chance in spread.items()})
    return spread_of(total)


@lru_cache(maxsize=1024)
def successes(dice: int, sides: int, hitting: int, cancelling: int = 0) -> Spread:
    """The chance of each number of successes: `hitting` faces add 1, `cancelling` ones take 1."""
    weights = {1: hitting, -1: cancelling, 0: sides - hitting - cancelling}
    die: Ways = {value: faces for value, faces in weights.items() if faces}
    nets: Ways = reduce(joined, [die] * dice, {0: 1})
    return spread_of(mapped(nets, lambda net: max(0, net)))


def at_least(spread: Spread, need: int) -> Fraction:
    return sum((chance for count, chance in spread.items() if count >= need), Fraction(0))
