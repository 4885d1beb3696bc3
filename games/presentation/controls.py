"""What only some see under the list of waits and under the cast."""

from dataclasses import dataclass
from typing import Any

from games.access.viewer import Viewer
from games.access.visibility import is_known_to_all, sees_character
from games.actions import facts
from games.actions.scenes import may_edit
from games.actions.versions import version_of
from games.models import Scene
from games.presentation.people import Person, person
from games.presentation.situation import Awaited, awaited, scene_waits
from games.queries.snapshot import SceneSnapshot
from games.rules.ruleset import RuleSet


@dataclass(frozen=True)
class Reminders:
    scene_id: int
    waiting: tuple[Awaited, ...]  # Those that not everyone may know of.
    may_remind: bool
    may_extend: bool


def reminders(viewer: Viewer, scene: Scene, now: SceneSnapshot) -> Reminders:
    campaign = viewer.campaign
    waits = scene_waits(campaign, scene)
    private = (w for w in waits if not w.shown and viewer.shares_secrets_of(w.user_id))
    directed = awaited(campaign, now, waits) if viewer.is_gm else ()
    return Reminders(
        scene.pk,
        awaited(campaign, now, private),
        may_remind=any(line.name for line in directed),
        may_extend=campaign.deadlines_run and any(line.due for line in directed),
    )


@dataclass(frozen=True)
class StandingOrders:
    name: str
    orders: Any  # The rule set's own.


@dataclass(frozen=True)
class Direction:
    """For one who may edit the scene: a GM, or its applicant."""

    scene_id: int
    campaign_id: int
    status: str
    is_gm: bool
    is_over: bool
    version: str


@dataclass(frozen=True)
class Backstage:
    rules: RuleSet
    unseen: tuple[Person, ...]  # Those of the cast whom the others do not see.
    standing_orders: tuple[StandingOrders, ...]
    direction: Direction | None


def backstage(viewer: Viewer, scene: Scene, now: SceneSnapshot) -> Backstage:
    parts, characters = now.play.conflict.parts if now.play.conflict else (), now.roster.characters
    return Backstage(
        viewer.campaign.rules,
        tuple(person(c) for c in now.cast if sees_character(viewer, c) and not is_known_to_all(c)),
        tuple(
            StandingOrders(characters[part.hero].name, part.orders)
            for part in parts
            if part.ready
            and part.orders
            and viewer.shares_secrets_of(characters[part.hero].player_id)
        ),
        _direction(viewer, scene) if may_edit(viewer, scene) else None,
    )


def _direction(viewer: Viewer, scene: Scene) -> Direction:
    version = version_of(facts.of_scene(scene)) if scene.status == Scene.Status.DRAFT else ""
    return Direction(
        scene.pk, scene.campaign_id, scene.status, viewer.is_gm, scene.is_over, version
    )
