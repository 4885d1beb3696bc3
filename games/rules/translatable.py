"""Markers that let xgettext find the rules' wording. Translation happens outside the rules."""


def _(text: str) -> str:
    return text


def pgettext(context: str, text: str) -> str:
    return text


def ngettext(singular: str, plural: str) -> tuple[str, str]:
    return singular, plural


class Verbatim(str):
    """A label that a GM typed, which is never translated."""
