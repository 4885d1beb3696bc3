"""Scenes of any length, for measuring. Their posts are stored in bulk, as an action would store each."""

import random
from datetime import UTC, datetime
from itertools import islice

from games.actions import scenes
from games.actions.change import Change
from games.actions.timeline import search_rows
from games.markup import prose
from games.models import Character, Entry, Scene, SearchText

_WORDS = """река лёд паром канат ветер берег ночь фонарь сундук деревня дорога снег голос огонь
    мельница дракон сторож ключ цепь туман медленно тихо вдруг снова холодный чёрный старый дальний
    посмотрела ответил шагнула держит ждёт помнит и в на не но он она за через когда""".split()  # noqa: SIM905
_DISTINCT_TEXTS = 500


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


def add_long_scene(change: Change, count: int) -> str:
    cast = list(change.campaign.characters.filter(is_npc=False, status=Character.Status.APPROVED))
    url = scenes.create_scene(
        change,
        scenes.Plan({"title": f"{count:,}", "place": "—"}, frozenset(c.pk for c in cast)),
        True,
    )
    scene = change.campaign.scenes.latest("pk")
    texts = [prose.render(post_text(number)) for number in range(min(count, _DISTINCT_TEXTS))]
    # One a second, ending a day ago, so that the story's own scene stays the active one.
    first = change.tick() - (count + 86_400) * 10**6

    def post(number: int) -> Entry:
        text, character, seq = (
            texts[number % len(texts)],
            cast[number % len(cast)],
            first + number * 10**6,
        )
        return Entry(
            scene=scene,
            seq=seq,
            changed=seq,
            kind=Entry.Kind.POST,
            public=True,
            body=text.source,
            html=text.html,
            character=character,
            author_id=character.player_id,
            created=datetime.fromtimestamp(seq / 10**6, UTC),
        )

    entries = map(post, range(count))
    while batch := list(islice(entries, 1000)):
        Entry.objects.bulk_create(batch)
        SearchText.objects.bulk_create(row for entry in batch for row in search_rows(change, entry))
        Scene.objects.filter(pk=scene.pk).update(last_post=batch[-1].seq, last_public=batch[-1].seq)
    Scene.objects.filter(pk=scene.pk).update(status=Scene.Status.OPEN)
    return url
