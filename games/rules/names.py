"""Comparing names as people do. No database folds Cyrillic or ё for us, so it is done here."""

import unicodedata
from collections.abc import Iterable

IGNORED = "\u0301\u00ad\u200b"  # A stress mark, a soft hyphen, a zero-width space.
_FOLDING = str.maketrans("ё", "е", IGNORED)


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(_FOLDING)


def name_key(name: str) -> str:
    """The same for every way of typing the name of one skill, field, talent or spot."""
    return "".join(fold(name).split())


def same_name(one: str, other: str) -> bool:
    return one == other or name_key(one) == name_key(other)


def find_name(name: str, known: Iterable[str]) -> str | None:
    """The name as `known` spells it."""
    return next((other for other in known if same_name(name, other)), None)


def distinct_names(names: Iterable[str]) -> list[str]:
    """Each name once, in its first spelling."""
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name_key(name), name)
    return list(spellings.values())
