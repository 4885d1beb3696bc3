"""Bands are the ranges of results that give each outcome. They must cover each result once."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from games.rules.dice import COUNT, HIGHEST, UNDER
from games.rules.homebrew.definition import Check, Outcome, Stat
from games.rules.homebrew.dice import Attempt, modifiers
from games.rules.translatable import Phrase, _


def span(low: float | None, high: float | None) -> Phrase:
    low, high = (None if end in (inf, -inf) else end for end in (low, high))
    if low is None:
        return Phrase(
            _("any result") if high is None else _("%(number)s or less"), {"number": high}
        )
    if high is None:
        return Phrase(_("%(number)s or more"), {"number": low})
    if low == high:
        return Phrase(_("exactly %(number)s"), {"number": low})
    return Phrase(_("%(low)s to %(high)s"), {"low": low, "high": high})


def ends(outcome: Outcome) -> tuple[float, float]:
    low, high = outcome.low, outcome.high
    return -inf if low is None else low, inf if high is None else high


def _possible(check: Check, stats: Sequence[Stat]) -> tuple[float, float]:
    if check.difficulty is not None:
        return -inf, inf
    if check.reading == HIGHEST:
        return 1, check.sides + check.critical
    ratings = [end for stat in stats for end in (stat.low, stat.high)] or [0]
    worst = Attempt(check, rating=min(ratings), modifier=modifiers(check)[0])
    edge = int(check.advantage and check.reading == COUNT)
    best = Attempt(check, rating=max(ratings), modifier=modifiers(check)[-1], advantage=edge)
    margins = [each.margin(result) for each in (worst, best) for result in each.spread]
    return min(margins), max(margins)


def faults(check: Check, stats: Sequence[Stat]) -> Iterator[Phrase]:
    """Yield an error for each overlap or gap between the result ranges of a check's outcomes.

    The outcomes must be sorted, each with low <= high.
    """
    for lower, upper in pairwise(check.outcomes):
        (_low, top), (bottom, high) = ends(lower), ends(upper)
        if bottom <= top:
            both = {"one": lower.name, "other": upper.name, "span": span(bottom, min(top, high))}
            yield Phrase(_("“%(one)s” and “%(other)s” overlap: both cover %(span)s."), both)
    uncovered, highest = _possible(check, stats)
    for low, high in (*map(ends, check.outcomes), (inf, inf)):
        if uncovered < low and uncovered <= highest:
            gap = span(uncovered, min(low - 1, highest))
            yield Phrase(_("There is a gap: no outcome covers %(span)s."), {"span": gap})
        uncovered = max(uncovered, high + 1)


def as_rolled(attempt: Attempt, outcome: Outcome) -> Phrase:
    check, against = attempt.check, attempt.against or 0
    low, high = ends(outcome)
    if check.reading == UNDER:
        return span(against - high, against - low)
    if check.reading == HIGHEST and check.critical and low + against == check.sides + 1:
        return Phrase(_("two dice show %(number)s"), {"number": check.sides})
    return span(low + against, high + against)
