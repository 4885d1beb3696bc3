"""Who may be sent a scene's frames at this moment."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import sees_scene
from games.models import Scene, User
from games.queries.prepared import prepared, prepared_values
from games.queries.roster import roster, scene_readers
from games.queries.snapshot import state_is_still_at


@dataclass(frozen=True)
class Audience:
    scene: Scene | None
    members: frozenset[int] = frozenset()
    anyone: bool = False
    participants: frozenset[int] = frozenset()
    as_of: tuple[int, int] = (0, 0)

    def is_current(self) -> bool:
        return state_is_still_at(*self.as_of)

    def admits(self, user: User | None) -> bool:
        return self.anyone or (user is not None and user.pk in self.members)

    def plays(self, user: User | None) -> bool:
        return user is not None and user.pk in self.participants


def audience(scene_id: int) -> Audience:
    try:
        scene = fetch.with_campaign(Scene, scene_id)
    except Http404:
        return Audience(None)
    return Audience(
        scene,
        scene_readers(scene.campaign, scene),
        sees_scene(Viewer(scene.campaign), scene),
        frozenset(roster(scene.campaign).participants),
        (scene.campaign_id, scene.campaign.state_tick),
    )


@dataclass(frozen=True)
class SignIn:
    user: User
    session_key: str


@prepared
def _sessions(keys: tuple[str, ...]) -> QuerySet[Session]:
    return Session.objects.filter(pk__in=keys).only("expire_date")


@prepared_values
def _credentials(users: tuple[int, ...]) -> QuerySet[User, Any]:
    return User.objects.filter(pk__in=users, is_active=True).values_list(
        "pk", "password", "session_salt"
    )


def still_valid(sign_ins: Collection[SignIn]) -> set[SignIn]:
    """Those whose session has not ended, and whose account has not ended all of its own."""
    if not sign_ins:
        return set()
    sessions, now = _sessions(tuple(sorted({s.session_key for s in sign_ins}))), timezone.now()
    live = {session.pk for session in sessions if session.expire_date > now}
    current = set(_credentials(tuple(sorted({each.user.pk for each in sign_ins}))))
    return {
        each
        for each in sign_ins
        if each.session_key in live
        and (each.user.pk, each.user.password, each.user.session_salt) in current
    }
