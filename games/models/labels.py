from django.utils.translation import gettext

from games.rules.translatable import Verbatim


def translated(label: str) -> str:
    """A rule set's label in the reader's language, or a GM's as it was typed."""
    return str.__str__(label) if isinstance(label, Verbatim) or not label else gettext(label)
