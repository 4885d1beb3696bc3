from dataclasses import dataclass
from uuid import UUID

from django.urls import reverse
from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.access.visibility import visible_clocks
from games.actions.versions import version_of
from games.clocks.actions import clock_facts, keeps_clocks
from games.models import Campaign, Scene
from games.queries.memo import cached_state


@dataclass(frozen=True)
class Dial:
    name: str
    filled: int
    size: int


def open_clocks(campaign: Campaign, scene: Scene) -> tuple[Dial, ...]:
    def load() -> tuple[Dial, ...]:
        clocks = visible_clocks(Viewer(campaign), scene)
        return tuple(Dial(clock.name, clock.filled, clock.size) for clock in clocks)

    return cached_state(campaign, ("clocks", scene.pk), load)


@dataclass(frozen=True)
class Dials:
    clocks: tuple[Dial, ...]


def open_dials(viewer: Viewer, scene: Scene) -> Dials:
    return Dials(open_clocks(viewer.campaign, scene))


@dataclass(frozen=True, kw_only=True)
class KeptClock(Dial):
    pk: UUID
    secret: bool
    everywhere: bool
    version: str


@dataclass(frozen=True)
class Clockwork:
    scene_id: int
    clocks: tuple[KeptClock, ...]


def clockwork(viewer: Viewer, scene: Scene) -> Clockwork | None:
    if not (viewer.is_gm and keeps_clocks(scene)):
        return None
    clocks = (
        KeptClock(
            name=c.name,
            filled=c.filled,
            size=c.size,
            pk=c.pk,
            secret=c.secret,
            everywhere=not c.scene_id,
            version=version_of(clock_facts(c)),
        )
        for c in visible_clocks(viewer, scene)
    )
    return Clockwork(scene.pk, kept) if (kept := tuple(clocks)) else None


def additions(viewer: Viewer, scene: Scene) -> list[tuple[str, str]]:
    link = (gettext("Set a clock"), reverse("new_clock", args=[scene.pk]))
    return [link] if keeps_clocks(scene) else []
