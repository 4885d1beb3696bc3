from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from games.rules.dice import COUNT, HIGHEST, UNDER
from games.rules.homebrew import bands
from games.rules.homebrew.definition import Check, Definition, Field, Outcome, Stat, Track, in_use
from games.rules.homebrew.dice import Attempt
from games.rules.translatable import Phrase, _

MOST_RATINGS = 8  # The most stat ratings that a table of odds lists; a wider range is sampled.


@dataclass(frozen=True)
class Share:
    outcome: Outcome
    span: Phrase
    chance: Fraction
    # Where this outcome starts in the stacked bar that shows a check's odds, 0 to 1.
    start: Fraction
    track: str


@dataclass(frozen=True)
class Odds:
    attempt: Attempt
    shares: tuple[Share, ...]


def odds_of(definition: Definition, attempt: Attempt) -> Odds:
    chances = attempt.chances
    starts = accumulate(chances, initial=Fraction(0))
    shares = []
    for outcome, chance, start in zip(attempt.check.outcomes, chances, starts, strict=False):
        track = definition.track(outcome.track)
        span = bands.as_rolled(attempt, outcome)
        shares.append(Share(outcome, span, chance, start, track.name if track else ""))
    return Odds(attempt, tuple(shares))


@dataclass(frozen=True)
class CheckSummary:
    check: Check
    how: tuple[Phrase, ...]
    has_stat: bool
    rows: tuple[Odds, ...]  # The check's odds for a range of stat ratings, at default difficulty.
    bands: tuple[tuple[Phrase, Share], ...]

    @property
    def is_foregone(self) -> bool:
        return any(
            all(row.shares[n].chance == 1 for row in self.rows) for n in range(len(self.bands))
        )


def _ratings(stats: list[Stat]) -> list[int]:
    low, high = min((s.low for s in stats), default=0), max((s.high for s in stats), default=0)
    if low < 0 <= high and high - low < 3 * MOST_RATINGS:
        # For a stat that can be negative, the odds table lists the typical ratings, near zero.
        low = max(low, min(-1, high - MOST_RATINGS + 1))
        high = min(high, low + MOST_RATINGS - 1)
    count = min(MOST_RATINGS, high - low + 1)
    return [low + round(n * (high - low) / max(1, count - 1)) for n in range(count)]


def _how(check: Check, stats: list[Stat]) -> list[Phrase]:
    names = ", ".join(stat.name for stat in stats)
    said: dict[str, object] = {**vars(check), "stats": names, "sides": check.sides}
    pool = _("Roll a %(die)s for each point of the stat.")
    if check.dice:
        pool = _("Roll %(dice)s%(die)s, and one more for each point of the stat.")
    lines = [pool if check.is_pool and stats else _("Roll %(dice)s%(die)s.")]
    if check.reading == HIGHEST:
        lines.append(_("The highest counts. With no dice, roll two and take the lower."))
    elif check.reading == COUNT:
        lines.append(_("Count the dice that show %(hit)s or more. With no dice, roll one."))
    elif check.reading == UNDER:
        lines.append(_("The result is the stat less the roll: 0 or more is at or under it."))
    elif stats:
        lines.append(_("Add the stat."))
    if check.difficulty is not None:
        usual = _(
            "These are the outcomes at the usual difficulty, %(difficulty)s. They move with it."
        )
        harder = _("The difficulty, usually %(difficulty)s, is subtracted from the stat.")
        lines.append(harder if check.reading == UNDER else usual)
    if check.stat > 0:
        lines.append(_("Its stat is %(stats)s."))
    if check.advantage:
        extra = _(
            "With advantage or disadvantage, roll one more die and drop the worst or the best."
        )
        lines.append(
            _("Advantage adds a die, and disadvantage takes one.") if check.is_pool else extra
        )
    return [Phrase(line, said) for line in lines]


def summary(definition: Definition, check: Check) -> CheckSummary:
    stats = definition.stats_for(check)
    attempts = (Attempt(check, rating=n, difficulty=check.difficulty or 0) for n in _ratings(stats))
    rows = tuple(odds_of(definition, attempt) for attempt in attempts)
    by_margin = check.reading == UNDER
    spans = tuple(
        (bands.span(*bands.ends(share.outcome)) if by_margin else share.span, share)
        for share in rows[0].shares
    )
    return CheckSummary(check, tuple(_how(check, stats)), bool(stats), rows, spans)


@dataclass(frozen=True)
class Summary:
    about: str
    advice: str
    stats: list[Stat]
    tracks: list[Track]
    fields: list[Field]
    checks: list[CheckSummary]


def whole(definition: Definition) -> Summary:
    return Summary(
        definition.about,
        definition.advice,
        in_use(definition.stats),
        in_use(definition.tracks),
        in_use(definition.fields),
        [summary(definition, check) for check in definition.checks],
    )
