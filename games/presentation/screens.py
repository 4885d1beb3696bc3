"""The GM's page for putting the game on shared screens."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.models import Scene
from games.queries.paging import shortlist


@dataclass(frozen=True)
class ScreenLink:
    pk: int
    url: str
    created: datetime


@dataclass(frozen=True)
class SceneChoice:
    pk: int
    title: str
    private: bool
    pinned: bool


@dataclass(frozen=True)
class ScreensPage:
    campaign_id: int
    links: tuple[ScreenLink, ...]
    scenes: tuple[SceneChoice, ...]
    in_person: bool
    searchable: bool
    words: str


def pinnable_scenes(viewer: Viewer) -> QuerySet[Scene]:
    played = (Scene.Status.OPEN, Scene.Status.CLOSED)
    return visible_scenes(viewer).filter(status__in=played).order_by("-pk")


def screens_page(viewer: Viewer, words: str = "") -> ScreensPage:
    campaign = viewer.campaign
    pinnable = pinnable_scenes(viewer).only("title", "private")
    scenes, more = shortlist(pinnable, "title", words, [campaign.pinned_scene_id or 0])
    return ScreensPage(
        campaign_id=campaign.pk,
        links=tuple(
            ScreenLink(screen.pk, screen.get_absolute_url(), screen.created)
            for screen in campaign.screens.order_by("pk")
        ),
        scenes=tuple(
            SceneChoice(scene.pk, str(scene), scene.private, scene.pk == campaign.pinned_scene_id)
            for scene in scenes
        ),
        in_person=campaign.in_person,
        searchable=more,
        words=words,
    )
