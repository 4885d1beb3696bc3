"""Who follows a scene. These two say the same, of one scene and of one person."""

from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q

from games.models import Campaign, Membership, Presence, Role, Scene, Subscription
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot


def usual_followers(campaign: Campaign, scene: Scene) -> set[int]:
    """Those whose own scene it is. A thread is everyone's, and a spectator watches them all."""
    people = roster(campaign)
    if scene.is_talk:
        return set(people.usernames)
    players = [character.player_id for character in scene_snapshot(campaign, scene).cast]
    spectators = people.usernames.keys() - people.participants.keys()
    return {*filter(None, (*players, scene.applicant_id)), *people.gms_of(scene), *spectators}


def followers(campaign: Campaign, scene: Scene) -> set[int]:
    chosen = dict(Subscription.objects.filter(scene=scene.pk).values_list("user", "muted"))
    return {user for user in (*usual_followers(campaign, scene), *chosen) if not chosen.get(user)}


def played_by(user: int) -> Q:
    return Q(pk__in=Presence.objects.filter(inside=True, character__player=user).values("scene"))


def subscribed_by(user: int, muted: bool) -> Q:
    return Q(pk__in=Subscription.objects.filter(user=user, muted=muted).values("scene"))


def run_by(user: int) -> Q:
    """Among a GM's scenes, those for which `Roster.gms_of` names them."""
    away = Membership.objects.filter(campaign=OuterRef("campaign"), user=OuterRef("gm"), away=True)
    return Q(gm=user) | Q(gm=None) | Q(Exists(away))


def followed_by(user: int, memberships: Sequence[Membership]) -> Q:
    """The muted ones are among them, and are for the caller to leave out."""
    running = [member.campaign_id for member in memberships if member.is_gm]
    watching = [member.campaign_id for member in memberships if member.role == Role.SPECTATOR]
    return (
        played_by(user)
        | subscribed_by(user, muted=False)
        | Q(applicant=user)
        | Q(status=Scene.Status.TALK)
        | (Q(campaign__in=running) & run_by(user))
        | Q(campaign__in=watching)
    )
