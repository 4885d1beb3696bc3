from dataclasses import dataclass
from typing import Any

from games import hooks
from games.access.viewer import Viewer
from games.access.visibility import is_known_to_all, sees_character
from games.actions.deadlines import silent_players
from games.actions.scene.scenes import may_edit, scene_gm_facts
from games.actions.versions import version_of
from games.models import Scene
from games.presentation.links import Link
from games.presentation.people import Person, person
from games.presentation.scene.situation import Awaited, awaited, scene_waits
from games.queries.following import subscriptions, usual_followers
from games.queries.roster import roster
from games.queries.snapshot import SceneSnapshot
from games.rules.ruleset import RuleSet


@dataclass(frozen=True)
class Reminders:
    scene_id: int
    waiting: tuple[Awaited, ...]
    may_remind: bool
    may_copy: bool
    may_extend: bool


def reminders(viewer: Viewer, scene: Scene, snapshot: SceneSnapshot) -> Reminders:
    campaign = viewer.campaign
    waits = scene_waits(campaign, scene)
    private = (w for w in waits if not w.shown and viewer.shares_secrets_of(w.user_id))
    directed = awaited(campaign, snapshot, waits) if viewer.is_gm else ()
    anyone_awaited = any(line.name for line in directed)
    silent = silent_players(snapshot) - {viewer.user_id} if viewer.is_gm and scene.is_open else ()
    return Reminders(
        scene.pk,
        awaited(campaign, snapshot, private),
        may_remind=anyone_awaited or bool(silent),
        may_copy=anyone_awaited,
        may_extend=campaign.deadlines_run and any(line.due for line in directed),
    )


@dataclass(frozen=True)
class StandingOrders:
    name: str
    orders: Any


@dataclass(frozen=True, kw_only=True)
class Direction:
    scene_id: int
    status: str
    is_gm: bool
    version: str
    # Which button the GM gets: "claim" to take over the scene, "unclaim" to give it up, or "".
    claim: str


@dataclass(frozen=True)
class Backstage:
    rules: RuleSet
    unseen: tuple[Person, ...]
    standing_orders: tuple[StandingOrders, ...]
    additions: tuple[Link, ...]
    busy: tuple[tuple[str, int], ...]


def backstage(viewer: Viewer, scene: Scene, snapshot: SceneSnapshot) -> Backstage:
    parts = snapshot.play.conflict.parts if snapshot.play.conflict else ()
    characters = snapshot.roster.characters
    unseen = (c for c in snapshot.cast if sees_character(viewer, c) and not is_known_to_all(c))
    orders = ((characters[p.hero], p.orders) for p in parts if p.ready and p.orders)
    own = (c for c in snapshot.cast if scene.is_open and viewer.shares_secrets_of(c.player_id))
    additions = hooks.scene_additions if viewer.is_gm and not scene.is_talk else ()
    return Backstage(
        rules=viewer.campaign.rules,
        unseen=tuple(map(person, unseen)),
        standing_orders=tuple(
            StandingOrders(hero.name, given)
            for hero, given in orders
            if viewer.shares_secrets_of(hero.player_id)
        ),
        additions=tuple(Link(*link) for offer in additions for link in offer(viewer, scene)),
        busy=tuple(
            (c.name, c.conflict_in_id)
            for c in own
            if c.conflict_in_id and c.conflict_in_id != scene.pk
        ),
    )


def direction(viewer: Viewer, scene: Scene) -> Direction | None:
    if not (may_edit(viewer, scene) or viewer.is_gm):
        return None
    claim = claim_on_offer(viewer, scene)
    return Direction(
        scene_id=scene.pk,
        status=scene.status,
        is_gm=viewer.is_gm,
        version=version_of(scene_gm_facts(scene)),
        # Hide the GM's "take over" button on a scene that a player proposed: its card has one.
        claim="" if scene.is_application and claim == "claim" else claim,
    )


def claim_on_offer(viewer: Viewer, scene: Scene) -> str:
    several = viewer.is_gm and len(roster(viewer.campaign).gm_ids) > 1
    if not several or scene.is_over or scene.is_talk:
        return ""
    return "unclaim" if viewer.owns(scene.gm_id) else "claim"


def following(viewer: Viewer, scene: Scene) -> str:
    """How a member follows a scene: "follow" or "mute" if they chose. Otherwise "own" if they
    follow it by default, and "usual" if they do not.
    """
    if not viewer.member:
        return ""
    if (muted := dict(subscriptions(scene.pk)).get(viewer.user_id)) is not None:
        return "mute" if muted else "follow"
    return "own" if viewer.user_id in usual_followers(viewer.campaign, scene) else "usual"
