"""Who follows a scene. `followers` (by scene) and `followed_by` (by user) must agree."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Campaign, Follower, Membership, Presence, Role, Scene, Subscription
from games.models.campaigns import GM_ROLES
from games.queries.prepared import prepared_values
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot


class Joined(NamedTuple):
    """As much of an active membership as a query across campaigns depends on."""

    campaign_id: int
    role: str

    @property
    def is_gm(self) -> bool:
        return self.role in GM_ROLES


def usual_followers(campaign: Campaign, scene: Scene) -> set[int]:
    """A scene's default followers: its players, GMs and spectators. For table talk, everyone."""
    people = roster(campaign)
    if scene.is_talk:
        return set(people.usernames)
    players = [character.player_id for character in scene_snapshot(campaign, scene).cast]
    spectators = people.usernames.keys() - people.participants.keys()
    return {*filter(None, (*players, scene.applicant_id)), *people.gms_of(scene), *spectators}


@prepared_values
def subscriptions(scene: int) -> QuerySet[Subscription, Any]:
    """Each user who has chosen how to follow a scene, and whether that is to mute it."""
    return Subscription.objects.filter(scene=scene).values_list("user", "muted")


@prepared_values
def _following_all_of(campaign: int) -> QuerySet[Follower, Any]:
    return Follower.objects.filter(campaign=campaign).values_list("user")


def followers(campaign: Campaign, scene: Scene) -> set[int]:
    """Those who follow a scene. The caller must check that they may read it."""
    chosen = dict(subscriptions(scene.pk))
    of_campaign = (user for (user,) in _following_all_of(campaign.pk))
    users = (*usual_followers(campaign, scene), *of_campaign, *chosen)
    return {user for user in users if not chosen.get(user)}


def played_by(user: int) -> Q:
    return Q(pk__in=Presence.objects.filter(inside=True, character__player=user).values("scene"))


def subscribed_by(user: int, muted: bool) -> Q:
    return Q(pk__in=Subscription.objects.filter(user=user, muted=muted).values("scene"))


def run_by(user: int) -> Q:
    """Matches the scenes that await this GM. Must agree with `Roster.gms_of`."""
    away = Membership.objects.filter(campaign=OuterRef("campaign"), user=OuterRef("gm"), away=True)
    return Q(gm=user) | Q(gm=None) | Q(Exists(away))


def followed_by(user: int, memberships: Sequence[Joined], campaigns: Sequence[int]) -> Q:
    """Matches the scenes that a user follows, including muted ones, which the caller excludes.

    `campaigns` are those that the user follows as a whole.
    """
    running = [member.campaign_id for member in memberships if member.is_gm]
    watching = [member.campaign_id for member in memberships if member.role == Role.SPECTATOR]
    return (
        played_by(user)
        | subscribed_by(user, muted=False)
        | Q(applicant=user)
        | Q(status=Scene.Status.TALK)
        | (Q(campaign__in=running) & run_by(user))
        | Q(campaign__in=[*watching, *campaigns])
    )
