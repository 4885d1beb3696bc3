"""What speakers' names suggest: who is the GM, and who may be one person."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from games.rules.names import fold, name_key

_SHORT_TITLES = "gm|dm|гм|дм"
_TITLES = (
    rf"{_SHORT_TITLES}|(?:game|dungeon) ?master|narrator|storyteller|referee"
    "|мастер(?: игры)?|гейм-?мастер|ведущий|ведущая|рассказчик"
)
# A title is the whole name or is set apart in it, as in “Marta (GM)” but not “Мастер Йода”.
_NAMES_A_GM = re.compile(
    rf"\b(?:{_SHORT_TITLES})\b|(?:^|[^\w\s-]|\s-)\s*(?:the )?(?:{_TITLES})\s*(?:$|[^\w\s'’-]|-\s)"
)
LONGEST_NAME = 80
Key = TypeVar("Key")


def is_gm_title(role: str) -> bool:
    return bool(re.fullmatch(rf"\W*(?:{_TITLES})\W*", fold(role)))


def names_a_gm(name: str) -> bool:
    return bool(_NAMES_A_GM.search(fold(name)))


def told_apart(speakers: Sequence[tuple[str, str]], taken: Iterable[str]) -> list[str]:
    """For each (name, handle), a name that no other speaker has and that is not `taken`."""
    used, names = set(map(name_key, taken)), []
    shared = Counter(name_key(name) for name, _handle in speakers)
    for name, handle in speakers:
        is_shared = shared[name_key(name)] > 1 or name_key(name) in used
        mark, number = f" ({handle[:32]})" if is_shared and handle not in ("", name) else "", 1
        while name_key(chosen := name[: LONGEST_NAME - len(mark)] + mark) in used:
            number += 1
            mark = f" ({number})"
        used.add(name_key(chosen))
        names.append(chosen)
    return names


def words_of(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W\d_]{2,}", fold(name)) or [name_key(name)])


def closest(words: frozenset[str], others: Collection[tuple[Key, frozenset[str]]]) -> Key | None:
    """The key of the first name with the same words, or else of one like “Mira” to “Mira Vale”."""
    same = (key for key, theirs in others if theirs == words)
    return next(same, None) or next((k for k, its in others if its <= words or words <= its), None)
