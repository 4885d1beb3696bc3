from django.utils.translation import gettext

from games.rules import engine
from games.rules.ruleset import RuleSet
from games.rules.translatable import Phrase, Verbatim


def translated(label: str) -> str:
    """A rule set's label in the reader's language, or a GM's as it was typed."""
    return str.__str__(label) if isinstance(label, Verbatim) or not label else gettext(label)


def said(phrase: Phrase) -> str:
    params = {key: said(p) if isinstance(p, Phrase) else p for key, p in phrase.params.items()}
    return gettext(phrase.message) % params


def word(rules: RuleSet, key: str, value: str) -> str:
    """A value that has no wording, such as a table's own kind of action, stands as typed."""
    known = engine.word(rules, key, value)
    return gettext(known) if known else value
