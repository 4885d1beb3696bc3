"""Matches a [[link]] to a title. A Russian link may be in any grammatical case."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import islice, product
from typing import Any, NamedTuple

from games.markup.morphology import readings
from games.markup.words import CYRILLIC, link_key, without_section, words_of
from games.rules.names import fold, same_name

MOST_KEYS = 64  # Limit on the index keys generated for the inflected forms of one name.
# For Russian names not in the dictionary: last letter -> the case endings that may replace it.
_DECLENSIONS = {
    "[ая]": "[ыиеую]|[ое][йю]|[ая](?:м|х|ми)",
    "[ыи]": "[ое]в|ей|[ая](?:м|х|ми)",
    "[оеьй]?": "[аяуюеыи]|[ое][мв]|ей|ью|[ая](?:м|х|ми)",
}


class Match(IntEnum):
    """How well a [[link]] matches a title. A lower value is a surer match."""

    EXACT = 0
    SAME_WORDS = 1
    INFLECTED = 2
    # The weakest match: the [[link]] could be an inflection of the title, but is also
    # a different dictionary word.
    DOUBTFUL = 3


class _Word(NamedTuple):
    forms: frozenset[str]  # The word's inflected forms, assuming that it is in the nominative case.
    is_known: bool
    roots: frozenset[str]  # Index keys for all forms of any word that this word may be a form of.
    # (base form, gender) for each way to parse the Russian word as a nominative.
    lemmas: frozenset[tuple[str, str]]
    # (base form, gender) of each dictionary word whose nominative singular this word is.
    nominative_of: frozenset[tuple[str, str]]


def _forms(reading: Any) -> set[str]:
    """Inflects a word by case and number but not gender, so «Иванова» and «Иванов» stay apart."""
    tag = reading.tag
    return {
        fold(form.word)
        for form in reading.lexeme
        if tag.case
        and form.tag.POS == tag.POS
        and ("Supr" in form.tag) == ("Supr" in tag)
        and (not (form.tag.gender and tag.gender) or form.tag.gender == tag.gender)
    }


@lru_cache(maxsize=2000)
def _russian(word: str) -> _Word:
    found = readings(word)
    nominative = [reading for reading in found if reading.tag.case == "nomn"]
    return _Word(
        forms=frozenset().union(*map(_forms, nominative)),
        is_known=any(reading.is_known for reading in nominative),
        roots=frozenset(map(link_key, set().union(*map(_forms, found)))),
        lemmas=frozenset((r.normal_form, str(r.tag.gender)) for r in nominative),
        nominative_of=frozenset(
            (r.normal_form, str(r.tag.gender)) for r in nominative if r.is_known and "sing" in r.tag
        ),
    )


def _words(name: str) -> list[str]:
    return [fold(word)[:60] for word in words_of(without_section(name))]


def _is_form(typed: str, word: str) -> bool:
    if not CYRILLIC.search(word):
        short, long = sorted((typed, word), key=len)
        return long in (f"{short}s", f"{short}es", re.sub("y$", "ies", short))
    entry = _russian(word)
    if entry.nominative_of:
        return typed in entry.forms
    # A Russian word that the dictionary lacks may be an invented name, so guess its case endings.
    last = next(letter for letter in _DECLENSIONS if re.search(f"{letter}$", word))
    base = re.sub(f"{last}$", "", word)
    declined = typed.startswith(base) and re.fullmatch(_DECLENSIONS[last], typed[len(base) :])
    return bool(declined) or (typed in entry.forms and (entry.is_known or typed != base))


def _stands_alone(typed: str, word: str) -> bool:
    if not CYRILLIC.search(typed):
        return False
    own = _russian(typed).nominative_of
    return bool(own) and own.isdisjoint(_russian(word).lemmas)


def match(name: str, title: str) -> Match | None:
    if same_name(name, title):
        return Match.EXACT
    typed, words = _words(name), _words(title)
    if not typed or len(typed) != len(words):
        return None
    pairs = [pair for pair in zip(typed, words, strict=True) if pair[0] != pair[1]]
    if not pairs:
        return Match.SAME_WORDS
    if not all(_is_form(*pair) for pair in pairs):
        return None
    return Match.DOUBTFUL if all(_stands_alone(*pair) for pair in pairs) else Match.INFLECTED


def keys_of_forms(name: str) -> set[str]:
    """The index keys of all titles that a [[link]] may name, in whatever grammatical case."""
    roots = (
        sorted({link_key(word), *(_russian(word).roots if CYRILLIC.search(word) else ())})
        for word in _words(name)
    )
    others = islice(product(*roots), MOST_KEYS)
    return {link_key(name), *(" ".join(each)[:150] for each in others)} - {""}
