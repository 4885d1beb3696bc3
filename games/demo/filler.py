"""Meaningless Russian prose, for measuring."""

import random

_WORDS = """река лёд паром канат ветер берег ночь фонарь сундук деревня дорога снег голос огонь
    мельница дракон сторож ключ цепь туман медленно тихо вдруг снова холодный чёрный старый дальний
    посмотрела ответил шагнула держит ждёт помнит и в на не но он она за через когда""".split()  # noqa: SIM905


def post_text(number: int) -> str:
    """About 900 characters in three paragraphs, the same for the same number."""
    rng, paragraphs = random.Random(number), []
    for mark in ("**", "*", "**"):
        sentences: list[str] = []
        while sum(map(len, sentences)) < 265:
            sentences.append(" ".join(rng.choices(_WORDS, k=rng.randint(6, 12))).capitalize() + ".")
        sentences[1] = mark + sentences[1] + mark
        paragraphs.append(" ".join(sentences))
    return "\n\n".join(paragraphs)
