"""Who may be sent a scene's frames at this moment."""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.sessions.models import Session
from django.http import Http404
from django.utils import timezone

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import sees_scene
from games.models import Campaign, Scene, User
from games.queries.roster import roster, scene_readers


@dataclass(frozen=True)
class Audience:
    scene: Scene | None
    members: frozenset[int] = frozenset()
    anyone: bool = False
    participants: frozenset[int] = frozenset()
    as_of: tuple[int, int] = (0, 0)

    def is_current(self) -> bool:
        query = "SELECT id FROM games_campaign WHERE id = %s AND state_tick = %s"
        return bool(Campaign.objects.raw(query, self.as_of))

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


def still_valid(sign_ins: Collection[SignIn]) -> set[SignIn]:
    """Those whose session has not ended, and whose account is active with the same password."""
    if not sign_ins:
        return set()
    keys, users = [s.session_key for s in sign_ins], [s.user.pk for s in sign_ins]
    sessions = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    live = set(sessions.values_list("pk", flat=True))
    passwords = dict(
        User.objects.filter(pk__in=users, is_active=True).values_list("pk", "password")
    )
    return {
        each
        for each in sign_ins
        if each.session_key in live and passwords.get(each.user.pk) == each.user.password
    }
