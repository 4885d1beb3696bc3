"""Scenes of any length, for benchmarks. Posts are inserted in bulk, bypassing the actions."""

from datetime import UTC, datetime
from itertools import islice

from games.actions.change import Change
from games.actions.scene import scenes
from games.actions.scene.timeline import search_rows
from games.demo.filler import post_text
from games.demo.read_marks import mark_as_read
from games.markup import prose
from games.models import Character, Entry, Scene, SearchText

_DISTINCT_TEXTS = 2400


def add_long_scene(change: Change, count: int) -> str:
    cast = list(change.campaign.characters.filter(is_npc=False, status=Character.Status.APPROVED))
    edit = scenes.SceneEdit({"title": f"{count:,}", "place": "—"}, frozenset(c.pk for c in cast))
    url = scenes.create_scene(change, edit, as_draft=True)
    scene = change.campaign.scenes.latest("pk")
    texts = [prose.render(post_text(number)) for number in range(min(count, _DISTINCT_TEXTS))]
    # Date the benchmark's posts a day back, so that they do not count as the latest activity.
    first = change.tick() - (count + 86_400) * 10**6

    def post(number: int) -> Entry:
        text, character = texts[number % len(texts)], cast[number % len(cast)]
        seq = first + number * 10**6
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

    terms: dict[tuple[str, int | None], str] = {}

    def indexed(entry: Entry) -> SearchText:
        if (key := (entry.body, entry.character_id)) not in terms:
            terms[key] = next(search_rows(change.campaign.pk, entry)).terms
        return SearchText(entry=entry, terms=terms[key])

    entries = map(post, range(count))
    while batch := list(islice(entries, 1000)):
        Entry.objects.bulk_create(batch)
        SearchText.objects.bulk_create(map(indexed, batch))
        Scene.objects.filter(pk=scene.pk).update(last_post=batch[-1].seq, last_public=batch[-1].seq)
    Scene.objects.filter(pk=scene.pk).update(status=Scene.Status.OPEN, story_place=change.tick())
    mark_as_read(scene, change.tick())
    return url
