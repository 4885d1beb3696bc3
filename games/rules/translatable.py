"""Markers that let xgettext find the rules' wording. Translation happens outside the rules."""


def _(text: str) -> str:
    return text


def ngettext(singular: str, plural: str) -> tuple[str, str]:
    return singular, plural
