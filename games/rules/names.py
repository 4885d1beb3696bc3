"""Compares names ignoring case, spaces and ё/е. The databases cannot do that for Cyrillic."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

# Comparing names ignores these characters: the stress mark, soft hyphen and zero-width space.
IGNORED = "\u0301\u00ad\u200b"
_FOLDING = str.maketrans("ё", "е", IGNORED)
_BREAKS = re.compile(r"[\t-\r\x1c-\x1f\x85\u2028\u2029]+")
# Control characters, and the Unicode marks that change the direction of text.
_UNSEEN = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# The keys in stored JSON whose values are names, and so have control characters stripped.
_NAME_KEYS = frozenset(
    (
        *("name", "title", "label", "skill", "field", "spot", "action", "place"),
        *("skill_list", "knowledge_list", "found_by", "open_spots"),
        *("rolled", "failed", "repeat", "second_repeat", "talent", "stat_name", "clock", "changes"),
        *("track", "risk", "first", "second", "third", "second_name", "source", "sheet"),
    )
)


def without_controls(name: str) -> str:
    return _UNSEEN.sub("", _BREAKS.sub(" ", name)).strip()


def with_plain_names(data: Any, key: str = "") -> Any:
    if isinstance(data, dict):
        return {inner: with_plain_names(value, inner) for inner, value in data.items()}
    if isinstance(data, list):
        return [with_plain_names(item, key) for item in data]
    return without_controls(data) if isinstance(data, str) and key in _NAME_KEYS else data


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(_FOLDING)


def name_key(name: str) -> str:
    """A key for comparing names that ignores case, spaces, stress marks and ё/е."""
    return "".join(fold(name).split())


def same_name(one: str, other: str) -> bool:
    return one == other or name_key(one) == name_key(other)


def find_name(name: str, known: Iterable[str]) -> str | None:
    return next((other for other in known if same_name(name, other)), None)


def distinct_names(names: Iterable[str]) -> list[str]:
    spellings: dict[str, str] = {}
    for name in names:
        spellings.setdefault(name_key(name), name)
    return list(spellings.values())
