"""Exact odds. A spread maps a number of successes to its chance."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import lcm

Spread = Mapping[int, Fraction]


def combine(spreads: Iterable[Spread]) -> Spread:
    # Whole numbers over one denominator: a Fraction would reduce itself at every step.
    total, denominator = {0: 1}, 1
    for spread in spreads:
        scale = lcm(*(chance.denominator for chance in spread.values()))
        summed: dict[int, int] = defaultdict(int)
        for more, chance in spread.items():
            weight = chance.numerator * scale // chance.denominator
            for so_far, ways in total.items():
                summed[so_far + more] += ways * weight
        total, denominator = summed, denominator * scale
    return {count: Fraction(ways, denominator) for count, ways in total.items()}


@lru_cache(maxsize=1024)
def successes(dice: int, sides: int, hitting: int, cancelling: int = 0) -> Spread:
    """A roll's successes, when `hitting` faces add one and `cancelling` faces take one."""
    weights = {1: hitting, -1: cancelling, 0: sides - hitting - cancelling}
    die = {value: Fraction(faces, sides) for value, faces in weights.items() if faces}
    floored: dict[int, Fraction] = defaultdict(Fraction)
    for net, chance in combine([die] * dice).items():
        floored[max(0, net)] += chance
    return dict(floored)


def at_least(spread: Spread, need: int) -> Fraction:
    return sum((chance for count, chance in spread.items() if count >= need), Fraction(0))
