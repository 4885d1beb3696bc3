from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from games.rules.notation.chances import Reckoner
from games.rules.notation.formula import D66, Handful, handfuls_of
from games.rules.notation.reader import Names, read_rolls
from games.rules.odds import Spread
from games.rules.refusal import Refusal
from games.rules.translatable import Phrase, _

MOST_RESULTS = 40  # The most bars in a chart of odds. More results are grouped into runs.
_SELECTIONS = {
    "kh": _("keep the highest %(number)s"),
    "kl": _("keep the lowest %(number)s"),
    "dh": _("drop the highest %(number)s"),
    "dl": _("drop the lowest %(number)s"),
}
COMPARISONS = {
    "=": _("exactly %(number)s"),
    "<": _("less than %(number)s"),
    "<=": _("%(number)s or less"),
    ">": _("more than %(number)s, but not %(number)s itself"),
    ">=": _("%(number)s or more"),
}


@dataclass(frozen=True)
class Run:
    """Consecutive totals of a roll that are drawn as one bar in the chart of its odds."""

    first: int
    height: Fraction  # The bar's height in the chart of odds, as a fraction of the tallest bar's.
    at_least: Fraction


@dataclass(frozen=True)
class Odds:
    lowest: int
    highest: int
    mean: float
    runs: tuple[Run, ...]


@dataclass(frozen=True)
class Reading:
    formula: str
    label: str
    notes: tuple[Phrase, ...]
    odds: Odds | None


@dataclass(frozen=True)
class Readings:
    text: str
    rolls: tuple[Reading, ...] = ()
    fault: Phrase | None = None
    offered: tuple[str, ...] = ()


def readings(text: str, names: Names) -> Readings:
    return _readings(text.strip(), tuple(names.items()))


@lru_cache(maxsize=64)
def _readings(text: str, names: tuple[tuple[str, int | str], ...]) -> Readings:
    offered = tuple(name for name, meaning in names if isinstance(meaning, str))
    try:
        rolls = read_rolls(text, dict(names)) if text else []
    except Refusal as refusal:
        return Readings(text, fault=refusal.phrase, offered=offered)
    reckoner, read = Reckoner(), {}
    for roll in dict.fromkeys(rolls):
        notes = (note for handful in handfuls_of(roll.formula) for note in _notes(handful))
        spread = reckoner.spread(roll.formula)
        read[roll] = Reading(
            str(roll.formula), roll.label, tuple(notes), _odds(spread) if spread else None
        )
    return Readings(text, tuple(read[roll] for roll in rolls), offered=offered)


def _notes(handful: Handful) -> list[Phrase]:
    notes = [Phrase(_("two d6, as tens and units"))] if handful.kind == D66 else []
    conditions = (
        (handful.reroll, _("reroll once on %(faces)s") if handful.once else _("reroll %(faces)s")),
        (handful.explode, _("one more die on %(faces)s")),
        (handful.hit, _("count each die that shows %(faces)s")),
        (handful.botch, _("take one off for %(faces)s")),
    )
    for comparison, message in conditions:
        if comparison:
            faces = Phrase(COMPARISONS[comparison.sign], {"number": comparison.number})
            notes.append(Phrase(message, {"faces": faces}))
    if handful.select:
        notes.append(Phrase(_SELECTIONS[handful.select], {"number": handful.selected}))
    return notes


def _odds(spread: Spread) -> Odds:
    # Leave out the top results under 0.1%: exploding dice have a tail that would fill the chart.
    tails = dict(
        zip(reversed(list(spread)), accumulate(reversed(list(spread.values()))), strict=True)
    )
    likely = [result for result in spread if tails[result] >= Fraction(1, 1000)]
    size = -(-len(likely) // MOST_RESULTS)
    runs = [likely[start : start + size] for start in range(0, len(likely), size)]
    chances = {run[0]: sum(spread[result] for result in run) for run in runs}
    tallest = max(chances.values())
    return Odds(
        min(spread),
        max(spread),
        float(sum(result * chance for result, chance in spread.items())),
        tuple(
            Run(first, Fraction(chance) / tallest, tails[first])
            for first, chance in chances.items()
        ),
    )
