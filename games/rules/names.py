"""Comparing names as people do. No database folds Cyrillic or ё for us, so it is done here."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

IGNORED = "\u0301\u00ad\u200b"  # A stress mark, a soft hyphen, a zero-width space.
_FOLDING = str.maketrans("ё", "е", IGNORED)
_BREAKS = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
# Control characters, and the marks that turn the direction of the text after them.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# The keys of stored JSON that hold a name, or a list of names.
_NAME_KEYS = frozenset(
    (
        *("name", "title", "label", "skill", "field", "spot", "action", "place"),
        *("skill_list", "knowledge_list", "found_by", "open_spots"),
        *("rolled", "failed", "repeat", "second_repeat", "talent", "stat_name", "clock", "changes"),
        *("track", "risk", "first", "second", "third"),
    )
)


def without_controls(name: str) -> str:
    """A name or title that can neither begin a new line nor change how its line is shown."""
    return _UNSEEN.sub("", _BREAKS.sub(" ", name)).strip()


def with_plain_names(data: Any, key: str = "") -> Any:
    """JSON, stored under `key`, with each name in it `without_controls`."""
    if isinstance(data, dict):
        return {inner: with_plain_names(value, inner) for inner, value in data.items()}
    if isinstance(data, list):
        return [with_plain_names(item, key) for item in data]
    return without_controls(data) if isinstance(data, str) and key in _NAME_KEYS else data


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
