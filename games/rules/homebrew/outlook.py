"""What a roll may come to, as it is shown: its dice in words, and its exact odds."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate

from games.rules.dice import COUNT, HIGHEST, UNDER
from games.rules.homebrew import bands, formulas
from games.rules.homebrew.checks import BONUS, CLOCK, NOBODY, ROLLER, TARGET, Aid, Effect, Outcome
from games.rules.homebrew.definition import Definition
from games.rules.homebrew.dice import Attempt
from games.rules.translatable import Phrase, _

TOO_LONG = _("These odds would take too long to work out.")
SECRET = _("The odds depend on numbers that only the GM knows.")


def verbatim(text: str) -> Phrase:
    return Phrase("%(text)s", {"text": text})


def signed(amount: int | str) -> str:
    """A number or a formula as a change: "+2", "−1d6" or "+(6 − result)"."""
    text = str(amount)
    if not text.startswith(("-", "+")):
        text = f"+({text})" if any(sign in text for sign in "+-") else f"+{text}"
    return text.replace("-", "−")


def worded_effect(definition: Definition, effect: Effect) -> Phrase:
    by = signed(formulas.as_typed(definition, effect.by))
    if effect.kind == CLOCK:
        return Phrase(_("clock “%(name)s” %(by)s"), {"name": effect.clock, "by": by})
    if effect.kind == BONUS:
        message = _("%(by)s on the next roll of %(name)s")
        said = {"by": by, "name": definition.name_of(effect.stat)}
        worded = Phrase(message if effect.stat else _("%(by)s on the next roll"), said)
    else:
        worded = verbatim(f"{definition.name_of(effect.track)} {by}")
    return Phrase(_("target: %(what)s"), {"what": worded}) if effect.on == TARGET else worded


def worded_aid(definition: Definition, aid: Aid) -> tuple[Phrase, ...]:
    parts = (
        aid.dice and Phrase(_("dice %(by)s"), {"by": signed(aid.dice)}),
        aid.number and verbatim(signed(aid.number)),
        aid.track and verbatim(f"{definition.name_of(aid.track)} {signed(aid.change)}"),
    )
    return tuple(part for part in parts if isinstance(part, Phrase))


def consequences(definition: Definition, outcome: Outcome) -> tuple[Phrase, ...]:
    picks = [Phrase(_("choose %(count)s"), {"count": outcome.pick})] if outcome.pick else []
    return *(worded_effect(definition, effect) for effect in outcome.effects), *picks


@dataclass(frozen=True)
class Share:
    name: Phrase
    tone: str
    chance: Fraction
    span: Phrase | None = None
    consequences: tuple[Phrase, ...] = ()
    # Where this share starts in the stacked bar that shows a check's odds, 0 to 1.
    start: Fraction = Fraction(0)


@dataclass(frozen=True)
class Odds:
    count: int
    sides: int
    how: tuple[Phrase, ...]
    aids: tuple[tuple[str, tuple[Phrase, ...]], ...]  # Help and bonuses, which nobody ticks.
    shares: tuple[Share, ...] = ()
    why_none: str = ""


def in_words(attempt: Attempt) -> tuple[Phrase, ...]:
    if attempt.formula:
        return (verbatim(attempt.formula),)
    check = attempt.check
    words = [verbatim(f"{attempt.pool.size}{check.die}")]
    if attempt.takes_lower:
        words = [Phrase(_("No dice, so the lower of two counts."))]
    elif check.reading == HIGHEST:
        words.append(Phrase(_("the highest counts")))
    elif check.reading == COUNT:
        words.append(Phrase(_("each %(hit)s or more is a hit"), {"hit": check.hit}))
    else:
        dropped = _("the worst is dropped") if attempt.advantage > 0 else _("the best is dropped")
        words.append(Phrase(dropped))
    if attempt.added:
        words.append(verbatim(signed(attempt.added)))
    if attempt.against is not None and not attempt.veiled:
        under = check.reading == UNDER
        message = _("needs %(number)s or less") if under else _("against %(number)s")
        words.append(Phrase(message, {"number": attempt.against}))
    return tuple(words)


def _stacked(shares: list[Share]) -> tuple[Share, ...]:
    starts = accumulate((share.chance for share in shares), initial=Fraction(0))
    return tuple(replace(share, start=start) for share, start in zip(shares, starts, strict=False))


def _outcomes(definition: Definition, attempt: Attempt) -> list[Share]:
    return [
        Share(verbatim(o.name), o.tone, p, bands.as_rolled(attempt, o), consequences(definition, o))
        for o, p in zip(attempt.check.outcomes, attempt.chances, strict=False)
    ]


def contest(roller: Attempt, rival: Attempt) -> tuple[Fraction, ...]:
    """The chances that the roller loses, that nobody wins, and that the roller wins."""
    ours, theirs = (
        sorted((attempt.standing(*judged), ways) for judged, ways in attempt.ways.items())
        for attempt in (roller, rival)
    )
    if not (ours and theirs):
        return ()
    standings = [standing for standing, _ways in theirs]
    below = list(accumulate((ways for _standing, ways in theirs), initial=0))
    wins = sum(ways * below[bisect_left(standings, standing)] for standing, ways in ours)
    level = sum(ways * below[bisect_right(standings, standing)] for standing, ways in ours) - wins
    total, tie = sum(ways for _standing, ways in ours) * below[-1], roller.check.opposed
    wins, level = wins + level * (tie == ROLLER), level * (tie == NOBODY)
    return tuple(Fraction(ways, total) for ways in (total - wins - level, level, wins))


def _ends(roller: Attempt, rival: Attempt) -> list[Share]:
    ends = ((_("A loss"), "failure"), (_("A tie"), "mixed"), (_("A win"), "success"))
    chances = zip(ends, contest(roller, rival), strict=False)
    return [Share(Phrase(name), tone, p) for (name, tone), p in chances if p or tone != "mixed"]


def odds_of(
    definition: Definition, attempt: Attempt, rival: Attempt | None = None, secret: bool = False
) -> Odds:
    aids = tuple((aid.name, worded_aid(definition, aid)) for aid in attempt.extras)
    odds = Odds(attempt.pool.size, attempt.check.sides, in_words(attempt), aids)
    if secret:
        return replace(odds, why_none=SECRET)
    shares = _ends(attempt, rival) if rival else _outcomes(definition, attempt)
    return replace(odds, shares=_stacked(shares), why_none="" if shares else TOO_LONG)
