"""Bands are the ranges of results that give each outcome. They must cover each result once."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf

from games.rules.dice import COUNT, HIGHEST, UNDER
from games.rules.homebrew.checks import TONES, Check, Outcome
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


def place(outcome: Outcome) -> tuple[float, ...]:
    """Sorts outcomes from the worst to the best."""
    if outcome.is_band:
        return 1, *ends(outcome)
    if outcome.share:
        return 2, -float(outcome.fraction)
    return 0 if outcome.is_bad else 3, TONES.index(outcome.tone)


def listed(totals: tuple[int, ...]) -> str:
    """Sorted numbers, with runs as ranges: "1, 96-100"."""
    runs = (
        [n for _at, n in run] for _gap, run in groupby(enumerate(totals), lambda p: p[1] - p[0])
    )
    return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _possible(check: Check, ratings: range) -> tuple[float, float]:
    """The results that the plain dice give. Explosions and aids go on into the outer bands."""
    if check.has_difficulty:
        return -inf, inf
    if check.reading == HIGHEST:
        return 1, check.sides + check.critical
    worst = Attempt(check, rating=ratings[0], modifier=modifiers(check)[0])
    edge = int(check.advantage and check.reading == COUNT)
    best = Attempt(check, rating=ratings[-1], modifier=modifiers(check)[-1], advantage=edge)
    margins = [
        each.margin(each.pool.size * each.handful.worth(face) + each.added)
        for each in (worst, best)
        for face in (max(1, check.cancels + 1), check.sides)
    ]
    return min(margins), max(margins)


def faults(check: Check, ratings: range) -> Iterator[Phrase]:
    """Yield an error for each overlap or gap between the result ranges of a check's outcomes.

    The outcomes must be sorted, each with low <= high.
    """
    for lower, upper in pairwise(check.bands):
        (_low, top), (bottom, high) = ends(lower), ends(upper)
        if bottom <= top:
            both = {"one": lower.name, "other": upper.name, "span": span(bottom, min(top, high))}
            yield Phrase(_("“%(one)s” and “%(other)s” overlap: both cover %(span)s."), both)
    uncovered, highest = _possible(check, ratings)
    for low, high in (*map(ends, check.bands), (inf, inf)):
        if uncovered < low and uncovered <= highest:
            gap = span(uncovered, min(low - 1, highest))
            yield Phrase(_("There is a gap: no outcome covers %(span)s."), {"span": gap})
        uncovered = max(uncovered, high + 1)


def as_defined(outcome: Outcome) -> Phrase:
    if outcome.totals:
        return Phrase(_("the dice show %(totals)s"), {"totals": listed(outcome.totals)})
    if outcome.face is not None:
        several = _("%(times)s or more dice show %(face)s")
        return Phrase(
            several if outcome.times > 1 else _("a die shows %(face)s"),
            {"times": outcome.times, "face": outcome.face},
        )
    if outcome.share:
        return Phrase(_("within %(share)s of the stat"), {"share": outcome.share})
    return span(*ends(outcome))


def as_rolled(attempt: Attempt, outcome: Outcome) -> Phrase:
    check, against = attempt.check, attempt.against or 0
    low, high = ends(outcome)
    if outcome.share:
        return span(None, attempt.within(outcome))
    if not outcome.is_band:
        return as_defined(outcome)
    if check.reading == UNDER:
        return span(against - high, against - low)
    if check.reading == HIGHEST and check.critical and low + against == check.sides + 1:
        return Phrase(_("two dice show %(number)s"), {"number": check.sides})
    return span(low + against, high + against)
