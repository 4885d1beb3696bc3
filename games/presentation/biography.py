from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from math import inf
from typing import Any

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.models import Character, Entry, Episode, Scene
from games.presentation.links import Link
from games.queries.paging import Pager, page_of
from games.templatetags.changes import Difference, Wording

PAGE_SIZE = 30


@dataclass(frozen=True)
class Moment:
    created: datetime
    seq: float
    scene: Link | None  # A link to the entry, or None if the reader may not see the scene.
    episode: Episode.Kind | None = None
    about: str = ""
    changes: tuple[Difference, ...] = ()
    author: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Biography:
    moments: tuple[Moment, ...]
    pager: Pager


def scene_titles(viewer: Viewer, scenes: set[int | None]) -> dict[int, str]:
    return dict(visible_scenes(viewer).filter(pk__in=scenes - {None}).values_list("pk", "title"))


def biography(viewer: Viewer, character: Character, page: object = 1) -> Biography:
    """Page 1 has the latest events. Within a page, events run from earlier to later."""
    privy = viewer.shares_secrets_of(character.player_id)
    # Only GMs see an NPC's history, which could reveal its name from when it was hidden.
    moments = [] if character.is_npc and not privy else list(_moments(viewer, character, privy))
    moments.sort(key=lambda moment: (moment.created, moment.seq))
    shown, pager = page_of(moments[::-1], page, PAGE_SIZE)
    return Biography(tuple(shown[::-1]), pager)


def _moments(viewer: Viewer, character: Character, privy: bool) -> Iterator[Moment]:
    episodes: list[Any] = list(
        character.episodes.filter(entry__struck=False).values_list(
            "scene", "entry__seq", "entry__created", "kind", "about", named=True
        )
    )
    recorded = character.changes.all() if privy else character.changes.exclude(field="secret")
    changes: list[Any] = list(
        recorded.order_by("pk").values_list(
            *("scene", "entry__seq", "entry__created", "created", "author__username"),
            *("field", "before", "after", "reason"),
            named=True,
        )
    )
    titles = scene_titles(viewer, {row.scene for row in (*episodes, *changes)})

    def link(scene: int | None, seq: int | None) -> Link | None:
        if scene not in titles:
            return None
        there = Entry(scene_id=scene, seq=seq) if seq else Scene(pk=scene)
        return Link(titles[scene], there.get_absolute_url())

    for episode in episodes:
        if where := link(episode.scene, episode.entry__seq):
            kind = Episode.Kind(episode.kind)
            yield Moment(episode.entry__created, episode.entry__seq, where, kind, episode.about)
    wording = Wording(viewer.campaign)
    for row in changes:
        if differences := wording.differences(row.field, row.before, row.after):
            yield Moment(
                row.entry__created or row.created,
                row.entry__seq or inf,
                link(row.scene, row.entry__seq),
                changes=tuple(differences),
                author=row.author__username or "",
                reason=row.reason if privy else "",
            )
