"""The dice of one roll, and what they came to."""

from dataclasses import dataclass

from django.utils.translation import gettext, gettext_noop, ngettext

from games.models import Roll
from games.rules.dice import COUNT, HIGHEST
from games.rules.ruleset import RuleSet
from games.templatetags import wording
from games.templatetags.openphase import span

_MARKS = {
    "hit": gettext_noop("hit"),
    "cancelled": gettext_noop("cancelled hit"),
    "canceller": gettext_noop("cancels a hit"),
    "miss": gettext_noop("miss"),
    "dropped": gettext_noop("dropped"),
}


@dataclass(frozen=True)
class Die:
    sides: int
    shown: str
    mark: str
    spoken: str  # For a screen reader.


@dataclass(frozen=True)
class Throw:
    number: int | None
    title: str
    dice: tuple[Die, ...]
    verdict: str
    result: str
    working: str  # Why these dice, and what counted.


def throw(rules: RuleSet, roll: Roll) -> Throw:
    occasion = roll.formula or wording.word(rules, "occasion", roll.occasion)
    return Throw(
        roll.number,
        " · ".join(filter(None, (roll.label, occasion))),
        tuple(_die(die["sides"], die["shown"], die["mark"]) for die in roll.dice),
        roll.verdict,
        _result(rules, roll),
        _working(rules, roll),
    )


def _die(sides: int, shown: str, mark: str) -> Die:
    return Die(sides, shown, mark, f"{shown}: {gettext(_MARKS[mark])}" if mark in _MARKS else shown)


def _result(rules: RuleSet, roll: Roll) -> str:
    verdict = wording.word(rules, "verdict", roll.verdict) if roll.verdict else ""
    if roll.reading != COUNT:
        return " · ".join(filter(None, (f"= {roll.result}", verdict)))
    count = {"count": roll.result}
    return verdict or ngettext("%(count)s success", "%(count)s successes", roll.result) % count


def _working(rules: RuleSet, roll: Roll) -> str:
    if roll.formula:
        return gettext("a free roll")
    return f"{wording.pool_sum(rules, roll.pool)} · {_what_counted(roll)}"


def _what_counted(roll: Roll) -> str:
    if roll.reading != COUNT:
        base = gettext("the highest die") if roll.reading == HIGHEST else gettext("their sum")
        sign = "+" if roll.modifier > 0 else "−"
        return f"{base} {sign} {abs(roll.modifier)}" if roll.modifier else base
    lowest, highest = roll.hitting
    if lowest <= highest:
        return f"{gettext('hits on')} {span(roll.hitting)}"
    return f"{gettext('threshold')} {lowest}: {gettext('no die can succeed')}"
