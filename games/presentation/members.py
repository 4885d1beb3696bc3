from dataclasses import dataclass
from datetime import datetime

from games.access.viewer import Viewer
from games.actions.members import member_facts
from games.actions.versions import version_of
from games.models import LogRecord, Membership, Role
from games.models.moderation import LogAction
from games.queries.paging import Pager, named, page_of

PAGE_SIZE = 30


@dataclass(frozen=True)
class MemberRow:
    pk: int
    name: str
    role: str
    may_change_role: bool
    away: bool
    away_until: datetime | None


@dataclass(frozen=True)
class Removal:
    when: datetime
    reason: str


@dataclass(frozen=True)
class JoinRequest:
    pk: int
    name: str
    message: str
    removal: Removal | None
    version: str


@dataclass(frozen=True)
class InviteRow:
    pk: int
    role: str
    url: str


@dataclass(frozen=True)
class Members:
    rows: tuple[MemberRow, ...]
    requests: tuple[JoinRequest, ...]
    invites: tuple[InviteRow, ...]
    pager: Pager
    words: str


def member_list(viewer: Viewer, page: object, words: str) -> Members:
    active = viewer.campaign.memberships.filter(status=Membership.Status.ACTIVE)
    found = named(active, "user__username", words).select_related("user").order_by("pk")
    members, pager = page_of(found, page, PAGE_SIZE)
    return Members(
        rows=tuple(_member_row(viewer, member) for member in members),
        requests=_requests(viewer) if viewer.is_gm else (),
        invites=_invites(viewer) if viewer.is_gm else (),
        pager=pager,
        words=words,
    )


def _member_row(viewer: Viewer, member: Membership) -> MemberRow:
    return MemberRow(
        pk=member.pk,
        name=str(member),
        role=member.get_role_display(),
        may_change_role=viewer.is_gm and member.role != Role.GM,
        away=member.away,
        away_until=member.away_until,
    )


def _requests(viewer: Viewer) -> tuple[JoinRequest, ...]:
    asking = viewer.campaign.memberships.filter(status=Membership.Status.ASKING)
    return tuple(
        JoinRequest(m.pk, str(m), m.message, latest_removal(m), version_of(member_facts(m)))
        for m in asking.select_related("user").order_by("pk")[:PAGE_SIZE]
    )


def latest_removal(member: Membership) -> Removal | None:
    records = LogRecord.objects.filter(
        campaign=member.campaign_id, subject=str(member), deed__in=(LogAction.REMOVE, LogAction.BAN)
    )
    found = records.order_by("pk").last()
    return Removal(found.created, found.reason) if found else None


def _invites(viewer: Viewer) -> tuple[InviteRow, ...]:
    invites = viewer.campaign.invites.filter(character=None).order_by("pk")
    if not viewer.is_head_gm:
        invites = invites.exclude(role=Role.CO_GM)
    return tuple(InviteRow(i.pk, i.get_role_display(), i.get_absolute_url()) for i in invites)
