"""Markers that let xgettext find the rules' wording. Translation happens outside the rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def _(text: str) -> str:
    return text


def pgettext(context: str, text: str) -> str:
    return text


def ngettext(singular: str, plural: str) -> tuple[str, str]:
    return singular, plural


class Verbatim(str):
    """A string that a GM typed, which must never be translated."""


@dataclass(frozen=True)
class Phrase:
    """A message that is ready for gettext, and its values, which may be phrases too."""

    message: str
    params: Mapping[str, object] = field(default_factory=dict)
