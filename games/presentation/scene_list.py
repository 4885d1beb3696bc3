from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.models import Character, Entry, Episode, Scene, Wait
from games.presentation.links import Link, link_to
from games.presentation.people import Person, person, speaker_name
from games.presentation.scene.stakes import takings
from games.presentation.scene.turns import my_turn, others_turn, the_gm
from games.queries import inbox, outcomes, scene_list
from games.queries.paging import Pager, named, page_of
from games.queries.roster import roster

MOST_FACES = 5
MOST_CURRENT, MOST_DRAFTS, MOST_CLOSED, PAGE_SIZE = 10, 5, 3, 20

Status = Scene.Status
_USUAL_STATUSES = (Status.OPEN, Status.CLOSED, Status.TALK, Status.DRAFT)
SHELVES = {
    "all": (*scene_list.CURRENT, Status.CLOSED),
    "current": scene_list.CURRENT,
    "closed": (Status.CLOSED, Status.REJECTED, Status.WITHDRAWN),
    "drafts": (Status.DRAFT,),
}


@dataclass(frozen=True)
class LastPost:
    speaker: str
    created: datetime


@dataclass(frozen=True)
class SceneTile:
    pk: int
    link: Link
    place: str
    private: bool
    status: str
    is_draft: bool
    open_to_join: bool
    unread: int
    faces: tuple[Person, ...]
    more_faces: int
    last_post: LastPost | None
    my_turn: str
    others_turn: str
    result: Episode.Kind | None = None
    took_away: str = ""


@dataclass(frozen=True)
class AtPlace:
    place: Link | None
    tiles: tuple[SceneTile, ...]


@dataclass(frozen=True)
class SceneList:
    mine: tuple[SceneTile, ...]
    others: tuple[AtPlace, ...]
    drafts: tuple[SceneTile, ...]
    closed: tuple[SceneTile, ...]


@dataclass(frozen=True)
class Shelf:
    name: str
    words: str
    tiles: tuple[SceneTile, ...]
    pager: Pager


def list_scenes(viewer: Viewer) -> SceneList:
    mine, others = scene_list.mine_and_others(viewer, MOST_CURRENT)
    drafts = list(scene_list.listed(viewer, Status.DRAFT)[:MOST_DRAFTS]) if viewer.is_gm else []
    closed = list(scene_list.listed(viewer, Status.CLOSED)[:MOST_CLOSED])
    tiles = scene_tiles(viewer, [*mine, *others, *drafts, *closed])

    def of(scenes: Iterable[Scene]) -> tuple[SceneTile, ...]:
        return tuple(tiles[scene] for scene in scenes)

    places = tuple(AtPlace(place, of(there)) for place, there in by_place(others))
    return SceneList(of(mine), places, of(drafts), of(closed))


def by_place(scenes: Iterable[Scene]) -> list[tuple[Link | None, list[Scene]]]:
    groups: dict[Link | None, list[Scene]] = {}
    for scene in scenes:
        groups.setdefault(link_to(scene.location) if scene.location else None, []).append(scene)
    return list(groups.items())


def shelf(viewer: Viewer, name: str, words: str, number: object, **only: Any) -> Shelf:
    name = name if name in SHELVES else "all"
    found = named(scene_list.listed(viewer, *SHELVES[name]).filter(**only), "title", words)
    scenes, pager = page_of(found, number, PAGE_SIZE)
    return Shelf(name, words, tuple(scene_tiles(viewer, scenes).values()), pager)


def threads(viewer: Viewer, number: object) -> Shelf:
    shown, pager = page_of(scene_list.listed(viewer, Status.TALK), number, PAGE_SIZE)
    return Shelf(Status.TALK, "", tuple(scene_tiles(viewer, shown).values()), pager)


def scene_tiles(viewer: Viewer, scenes: list[Scene]) -> dict[Scene, SceneTile]:
    ids = [scene.pk for scene in scenes]
    casts, posts = scene_list.casts(viewer, ids), scene_list.last_open_posts(ids)
    waits = scene_list.known_waits(viewer, ids)
    unread = inbox.unread_for(viewer, ids)
    closed = [scene.pk for scene in scenes if scene.status == Status.CLOSED]
    # How a scene ended would spoil it for someone who has yet to read it.
    read = scene_list.read_to_the_end(viewer, closed)
    conflicts, changes = outcomes.outcomes(read), outcomes.took_away(read)

    def tile(scene: Scene) -> SceneTile:
        cast, post = casts[scene.pk], posts.get(scene.pk)
        own = next((wait for wait in waits[scene.pk] if viewer.owns(wait.user_id)), None)
        awaited = dict.fromkeys(_awaited(viewer, wait, cast) for wait in waits[scene.pk])
        taken = takings(viewer.campaign, changes.get(scene.pk, []))
        return SceneTile(
            scene.pk,
            link_to(scene),
            place=scene.setting,
            private=scene.private,
            status="" if scene.status in _USUAL_STATUSES else scene.get_status_display(),
            is_draft=scene.status == Status.DRAFT,
            open_to_join=scene.is_open and scene.open_to_join,
            unread=unread.get(scene.pk, 0),
            faces=tuple(map(person, cast[:MOST_FACES])),
            more_faces=max(0, len(cast) - MOST_FACES),
            last_post=LastPost(_speaker(viewer, post), post.created) if post else None,
            my_turn=my_turn(own.kind) if own else "",
            others_turn="" if own else others_turn(list(awaited)),
            result=_result(viewer, conflicts.get(scene.pk, [])),
            took_away=" · ".join(f"{row.character}: {', '.join(row.lines)}" for row in taken),
        )

    return {scene: tile(scene) for scene in scenes}


def _result(viewer: Viewer, conflicts: list[outcomes.Outcome]) -> Episode.Kind | None:
    """Whether the reader's heroes (or, lacking any, all heroes) won or lost; None if mixed."""
    results, characters = outcomes.last_results(conflicts), roster(viewer.campaign).characters
    own = {result for hero, result in results.items() if viewer.owns(characters[hero].player_id)}
    shared = own or set(results.values())
    return Episode.Kind(shared.pop()) if len(shared) == 1 else None


def _awaited(viewer: Viewer, wait: Wait, cast: list[Character]) -> str:
    people = roster(viewer.campaign)
    if wait.subject:
        return wait.subject
    if wait.user_id in people.gm_ids:
        return the_gm()
    played = (character.name for character in cast if character.player_id == wait.user_id)
    return next(played, people.username(wait.user_id))


def _speaker(viewer: Viewer, post: Entry) -> str:
    character = roster(viewer.campaign).characters.get(post.character_id or 0)
    return _("You") if viewer.owns(post.author_id) else speaker_name(post, character)
