import re
import threading
from functools import lru_cache
from html import escape

import Stemmer

from games.rules.names import IGNORED, fold

_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_WORD = re.compile(rf"[^\W_](?:[^\W_]|[\u0300-\u036f{IGNORED}])*|[{_EMOJI}]")
CYRILLIC = re.compile("[а-я]")
_FLEETING_VOWEL = re.compile(r"(?<=\w\w)[еоь](?=[кнлрц]$)")
_SECTION = re.compile(r"(?<=\w)#.+")  # Matches a link's section: "#Tolls" in [[River#Tolls]].
_stemmers = threading.local()  # Each thread gets its own stemmers, as they are not thread-safe.


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # Unicode folding can produce ASCII punctuation ("⑴" gives "(1)"), which search would split on.
    word = re.sub(r"[^0-9a-z\x80-\U0010ffff]", "", fold(word))[:60]
    language = "russian" if CYRILLIC.search(word) else "english"
    if not hasattr(_stemmers, language):
        setattr(_stemmers, language, Stemmer.Stemmer(language))
    return str(getattr(_stemmers, language).stemWord(word))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def _root(word: str) -> str:
    """Stems a word repeatedly, as one pass can give its forms different stems (“замок/замка”)."""
    while (shorter := stem(word)) and len(shorter) < len(word):
        word = shorter
    return _FLEETING_VOWEL.sub("", stem(word))


def without_section(name: str) -> str:
    return _SECTION.sub("", name)


def link_key(name: str) -> str:
    """The index key for a [[link]] name. Different names may share one, so check `links.match`."""
    name = without_section(name)
    return (" ".join(map(_root, words_of(name))) or fold(name).strip())[:150]


def stems(text: str) -> list[str]:
    return [found for found in dict.fromkeys(map(stem, words_of(text))) if found]


def excerpt(text: str, wanted: set[str], width: int = 240) -> str:
    """HTML for the passage around the first word whose stem is `wanted`, with matches marked."""
    first = next((m.start() for m in _WORD.finditer(text) if stem(m[0]) in wanted), 0)
    start = text.find(" ", first - width // 3, first) + 1 if first > width // 3 else 0
    start = start if first - start <= width // 3 else first
    end = text.find(" ", start + width, start + width + 40)
    end = end if end > 0 else start + width + 40
    pieces, position = ["… " if start else ""], start
    for match in _WORD.finditer(text, start, end):
        if stem(match[0]) in wanted:
            pieces += [escape(text[position : match.start()]), f"<mark>{escape(match[0])}</mark>"]
            position = match.end()
    return "".join([*pieces, escape(text[position:end]), " …" if end < len(text) else ""])
