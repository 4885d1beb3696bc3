"""The GM's page for putting the game on shared screens."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.models import Scene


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


def pinnable_scenes(viewer: Viewer) -> QuerySet[Scene]:
    played = (Scene.Status.OPEN, Scene.Status.CLOSED)
    return visible_scenes(viewer).filter(status__in=played).order_by("-pk")


def screens_page(viewer: Viewer) -> ScreensPage:
    campaign = viewer.campaign
    return ScreensPage(
        campaign_id=campaign.pk,
        links=tuple(
            ScreenLink(screen.pk, screen.get_absolute_url(), screen.created)
            for screen in campaign.screens.order_by("pk")
        ),
        scenes=tuple(
            SceneChoice(scene.pk, str(scene), scene.private, scene.pk == campaign.pinned_scene_id)
            for scene in pinnable_scenes(viewer)
        ),
        in_person=campaign.in_person,
    )
