"""Meaningless Russian prose, for benchmarks.

Its words follow Zipf's law, as real ones do. The commonest are real, and the rest are made of
syllables and real endings: some 60,000 different ones in a text as long as two novels.
"""

import math
import random

_COMMON = """и в на не но он она за через когда река лёд паром канат ветер берег ночь фонарь сундук
    деревня дорога снег голос огонь мельница дракон сторож ключ цепь туман медленно тихо вдруг снова
    холодный чёрный старый дальний посмотрела ответил шагнула держит ждёт помнит""".split()  # noqa: SIM905
_SYLLABLES = [start + vowel for start in "бвгдзклмнпрстхчш" for vowel in "аеиоу"]
_ENDINGS = "т на ку ром ны ле вами ный ная ного лись ет нул ся".split()  # noqa: SIM905
LEXEMES = 8000


def word_of_rank(rank: int, ending: str = _ENDINGS[0]) -> str:
    if rank < len(_COMMON):
        return _COMMON[rank]
    syllables = ""
    while rank:
        rank, digit = divmod(rank, len(_SYLLABLES))
        syllables += _SYLLABLES[digit]
    return syllables + ending


def _word(rng: random.Random) -> str:
    rank = int(math.exp(rng.uniform(0, math.log(LEXEMES)))) - 1
    return word_of_rank(rank, _ENDINGS[int(rng.triangular(0, len(_ENDINGS), 0))])


def post_text(number: int) -> str:
    rng, paragraphs = random.Random(number), []
    for mark in ("**", "*", "**"):
        sentences: list[str] = []
        while sum(map(len, sentences)) < 265:
            words = (_word(rng) for _ in range(rng.randint(6, 12)))
            sentences.append(" ".join(words).capitalize() + ".")
        sentences[1] = mark + sentences[1] + mark
        paragraphs.append(" ".join(sentences))
    return "\n\n".join(paragraphs)
