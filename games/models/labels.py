from django.utils.translation import gettext, ngettext

from games.rules import engine
from games.rules.ruleset import RuleSet
from games.rules.translatable import Phrase, Verbatim


def translated(label: str) -> str:
    """Translates a rule set's label. A label that a GM typed is returned unchanged."""
    return str.__str__(label) if isinstance(label, Verbatim) or not label else gettext(label)


def said(phrase: Phrase) -> str:
    params = {key: said(p) if isinstance(p, Phrase) else p for key, p in phrase.params.items()}
    return gettext(phrase.message) % params


def word(rules: RuleSet, key: str, value: str) -> str:
    known = engine.word(rules, key, value)
    return gettext(known) if known else value


def pace(hours: int | None) -> str:
    if not hours:
        return gettext("no deadlines")
    days, rest = divmod(hours, 24)
    if hours == 24:
        return gettext("a move a day")
    if rest:
        said = ngettext("a move every %(count)s hour", "a move every %(count)s hours", hours)
        return said % {"count": hours}
    said = ngettext("a move every %(count)s day", "a move every %(count)s days", days)
    return said % {"count": days}
