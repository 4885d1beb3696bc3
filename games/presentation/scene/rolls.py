from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext, gettext_noop, ngettext

from games.models import Roll
from games.rules.dice import COUNT, HIGHEST, LOWEST, UNDER
from games.rules.ruleset import RuleSet
from games.templatetags import wording
from games.templatetags.openphase import span

_MARKS = {
    "hit": gettext_noop("hit"),
    "cancelled": gettext_noop("cancelled hit"),
    "canceller": gettext_noop("cancels a hit"),
    "miss": gettext_noop("miss"),
    "dropped": gettext_noop("dropped"),
    "rerolled": gettext_noop("rolled again"),
    "exploded": gettext_noop("explodes"),
}
_READINGS = {HIGHEST: gettext_noop("the highest die"), LOWEST: gettext_noop("the lowest die")}


@dataclass(frozen=True)
class Die:
    sides: int
    shown: str
    mark: str
    spoken: str


@dataclass(frozen=True, kw_only=True)
class Throw:
    number: int | None
    title: str
    dice: tuple[Die, ...]
    modifier: str
    verdict: str
    result: str
    working: str
    outcome_text: str


def throw(rules: RuleSet, roll: Roll) -> Throw:
    occasion = roll.formula or wording.word(rules, "occasion", roll.occasion)
    return Throw(
        number=roll.number,
        title=roll.label if roll.outcome else " · ".join(filter(None, (roll.label, occasion))),
        dice=tuple(map(_die, roll.dice)),
        modifier=f"{roll.modifier:+}".replace("-", "−") if roll.modifier else "",
        verdict=roll.verdict,
        result=_result(rules, roll),
        working=_working(rules, roll),
        outcome_text=roll.outcome_text,
    )


def _die(die: dict[str, Any]) -> Die:
    marks = [die["mark"], "exploded"] if die.get("exploded") else [die["mark"]]
    said = ", ".join(gettext(_MARKS[mark]) for mark in marks if mark in _MARKS)
    spoken = f"{die['shown']}: {said}" if said else die["shown"]
    return Die(die["sides"], die["shown"], " ".join(marks), spoken)


def _result(rules: RuleSet, roll: Roll) -> str:
    verdict = roll.outcome or wording.word(rules, "verdict", roll.verdict)
    if roll.reading != COUNT:
        return " · ".join(filter(None, (f"= {roll.result}", verdict)))
    hits = ngettext("%(count)s success", "%(count)s successes", roll.result)
    hits %= {"count": roll.result}
    return f"{hits} · {roll.outcome}" if roll.outcome else verdict or hits


def _working(rules: RuleSet, roll: Roll) -> str:
    if roll.formula:
        parts = [gettext("a free roll"), _what_counted(roll) if roll.hitting else ""]
    else:
        parts = [wording.pool_sum(rules, roll.pool), _what_counted(roll), _against(roll)]
    return " · ".join(filter(None, parts))


def _against(roll: Roll) -> str:
    if roll.against is None:
        return ""
    if roll.reading == UNDER:
        return gettext("needs %(number)s or less") % {"number": roll.against}
    return f"{gettext('difficulty')} {roll.against}"


def _what_counted(roll: Roll) -> str:
    if roll.reading != COUNT:
        base = gettext(_READINGS.get(roll.reading, gettext_noop("their sum")))
        sign = "+" if roll.modifier > 0 else "−"
        return f"{base} {sign} {abs(roll.modifier)}" if roll.modifier else base
    lowest, highest = roll.hitting
    if lowest <= highest:
        return f"{gettext('hits on')} {span(roll.hitting)}"
    return f"{gettext('threshold')} {lowest}: {gettext('no die can succeed')}"
