from dataclasses import dataclass
from functools import cached_property

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone

from games.models import Campaign, Membership, Oversight, User
from games.models.campaigns import GM_ROLES, Role

Visitor = User | AnonymousUser | None


@dataclass(frozen=True)
class Viewer:
    """Someone looking at one campaign. With nothing set, it is a stranger."""

    campaign: Campaign
    user: User | None = None
    member: Membership | None = None
    is_gm: bool = False
    is_table: bool = False
    is_overlay: bool = False  # True for an overlay on a video stream, which outsiders can watch.

    @cached_property
    def user_id(self) -> int | None:
        return self.user.pk if self.user else None

    @property
    def is_insider(self) -> bool:
        return self.is_gm or self.member is not None

    @property
    def may_play(self) -> bool:
        return self.is_gm or (self.member is not None and self.member.role == Role.PLAYER)

    @property
    def is_head_gm(self) -> bool:
        return self.is_gm and (self.member is None or self.member.role != Role.CO_GM)

    def owns(self, user_id: int | None) -> bool:
        return user_id is not None and user_id == self.user_id and self.is_insider

    def shares_secrets_of(self, user_id: int | None) -> bool:
        return self.is_gm or self.owns(user_id)


def as_member(campaign: Campaign, member: Membership) -> Viewer:
    return Viewer(campaign, member.user, member, member.is_gm)


def viewer_for(campaign: Campaign, visitor: Visitor) -> Viewer:
    """Finds the visitor's role in the campaign. Whether they may enter is checked by `admit`."""
    if not isinstance(visitor, User):
        return Viewer(campaign)
    # Nearly every request looks up the membership, so it uses raw SQL, which is faster.
    active = Membership.objects.raw(
        "SELECT * FROM games_membership WHERE campaign_id = %s AND user_id = %s AND status = %s",
        [campaign.pk, visitor.pk, Membership.Status.ACTIVE.value],
    )
    member = next(iter(active), None)
    return Viewer(campaign, visitor, member, member is not None and member.is_gm)


def admit(viewer: Viewer) -> Viewer:
    if not (viewer.is_insider or viewer.is_table or viewer.campaign.public):
        raise Http404
    return viewer


def moderated_campaigns(user: User) -> QuerySet[Campaign]:
    running = Membership.objects.filter(
        user=user, status=Membership.Status.ACTIVE, role__in=GM_ROLES
    )
    allowed = Q(pk__in=running.values("campaign"))
    if user.is_superuser:
        opened = Oversight.objects.filter(user=user, until__gt=timezone.now())
        allowed |= Q(pk__in=opened.values("campaign"))
    return Campaign.objects.filter(allowed)


def as_moderator(campaign_id: int, user: User) -> Viewer:
    campaign = moderated_campaigns(user).filter(pk=campaign_id).first()
    if campaign is None:
        raise Http404
    viewer = viewer_for(campaign, user)
    return viewer if viewer.is_gm else Viewer(campaign, user, is_gm=True)


def as_referee(campaign: Campaign) -> Viewer:
    """A viewer with a GM's rights and no user, for automatic acts such as enforcing deadlines."""
    return Viewer(campaign, is_gm=True)


def refreshed_viewer(viewer: Viewer) -> Viewer:
    if viewer.user and viewer.is_gm and viewer.member is None:
        return as_moderator(viewer.campaign.pk, viewer.user)
    campaign = Campaign.objects.get(pk=viewer.campaign.pk)
    return (
        viewer_for(campaign, viewer.user) if viewer.user else Viewer(campaign, is_gm=viewer.is_gm)
    )
