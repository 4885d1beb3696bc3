"""Finds a Russian word's inflected forms, for search and links.

The index holds stems, and a query asks for the stems of all of its words' forms. So writing needs
no dictionary, and a process loads one, of 30 MB, only when it is first asked for a Russian word.
"""

import threading
from functools import cache, lru_cache
from typing import Any

from games.markup.words import CYRILLIC, stem, words_of
from games.rules.names import fold

_loading = threading.Lock()


@cache
def _dictionary() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()


def readings(word: str) -> list[Any]:
    """Every parse of a Russian word, likeliest first. For an unknown word they are guesses."""
    with _loading:
        dictionary = _dictionary()
    return list(dictionary.parse(word))


@lru_cache(maxsize=2000)
def _stems_of_forms(word: str) -> frozenset[str]:
    forms = {word}
    if CYRILLIC.search(word):
        forms |= {form.word for reading in readings(word) for form in reading.lexeme}
    return frozenset(filter(None, map(stem, forms)))


def wanted_stems(query: str, most_words: int) -> list[frozenset[str]]:
    """One set of stems per query word. A matching text must contain a stem from every set."""
    words = list(dict.fromkeys(fold(word)[:60] for word in words_of(query)))[:most_words]
    return list(filter(None, map(_stems_of_forms, words)))
