"""Joining and leaving a campaign, roles, absence and discipline."""

from datetime import datetime

from django.urls import reverse

from games.actions import play, scenes, waits
from games.actions.change import Change
from games.models import Draft, Invite, Membership, Role, Scene, Wait
from games.models.moderation import Deed
from games.rules.marks import _
from games.rules.refusal import Refusal

Status = Membership.Status


def _members_page(change: Change) -> str:
    return reverse("members", args=[change.campaign.pk])


def create_invite(change: Change, role: str) -> str:
    change.require(change.viewer.is_head_gm if role == Role.CO_GM else change.viewer.is_gm)
    change.require(role != Role.GM)
    Invite.objects.create(campaign=change.campaign, role=role)
    return _members_page(change)


def revoke_invite(change: Change, invite: Invite) -> str:
    change.require_gm()
    invite.delete()
    return _members_page(change)


def _own_row(change: Change) -> Membership:
    rows = Membership.objects.filter(campaign=change.campaign, user=change.viewer.user_id)
    row = rows.first() or Membership(campaign=change.campaign, user=change.viewer.user)
    if row.status == Status.BANNED:
        raise Refusal("banned", _("You have been banned from this campaign."))
    return row


def accept_invite(change: Change, invite: Invite) -> str:
    if change.viewer.member:
        return change.campaign.get_absolute_url()
    row = _own_row(change)
    if row.pk and row.status != Status.LEFT:
        # One whom a GM has turned away, or has yet to answer, is not let in by an old link.
        row.status = Status.ASKING
        _save(change, row)
        return reverse("inbox")
    if invite.role == Role.CO_GM:
        invite.delete()
    row.role, row.status, row.verdict = invite.role, Status.ACTIVE, ""
    _save(change, row)
    if row.role == Role.PLAYER:
        return reverse("new_character", args=[change.campaign.pk])
    return change.campaign.get_absolute_url()


def ask_to_join(change: Change, message: str) -> str:
    change.require(change.campaign.public and not change.viewer.member)
    row = _own_row(change)
    row.role, row.status, row.message, row.verdict = Role.PLAYER, Status.ASKING, message, ""
    _save(change, row)
    return change.campaign.get_absolute_url()


def _save(change: Change, member: Membership, deed: Deed | None = None) -> str:
    if deed:
        member.verdict = change.reason
        change.log(deed, member)
    member.save()
    waits.sync_requests(change)
    play.resettle(change)
    return _members_page(change)


def decide_request(change: Change, member: Membership, approve: bool) -> str:
    change.require_gm()
    if member.status != Status.ASKING:
        raise Refusal("gone", _("Someone else has dealt with that already."))
    member.status = Status.ACTIVE if approve else Status.REFUSED
    return _save(change, member, Deed.APPROVE if approve else Deed.REJECT)


def _require_authority(change: Change, member: Membership) -> None:
    if member.role == Role.GM:
        raise Refusal("head_gm", _("The GM must hand the campaign to someone else first."))
    change.require(change.viewer.is_head_gm if member.is_gm else change.viewer.is_gm)


def set_role(change: Change, member: Membership, role: str) -> str:
    """Making someone the GM hands the campaign over; the old GM stays on as a co-GM."""
    _require_authority(change, member)
    change.require(
        member.status == Status.ACTIVE
        and (change.viewer.is_head_gm or role not in (Role.GM, Role.CO_GM))
    )
    if role == Role.GM:
        change.campaign.memberships.filter(role=Role.GM).update(role=Role.CO_GM)
    elif role == Role.SPECTATOR:
        _release_characters(change, member)
    member.role = role
    change.recheck_sockets()
    return _save(change, member, Deed.HAND_OVER if role == Role.GM else Deed.ROLE)


def mute(change: Change, member: Membership, muted: bool) -> str:
    _require_authority(change, member)
    member.muted = muted
    return _save(change, member, Deed.MUTE if muted else Deed.UNMUTE)


def remove(change: Change, member: Membership, ban: bool) -> str:
    _require_authority(change, member)
    _end_membership(change, member, Status.BANNED if ban else Status.REMOVED)
    return _save(change, member, Deed.BAN if ban else Deed.REMOVE)


def lift_ban(change: Change, member: Membership) -> str:
    change.require(change.viewer.is_gm and member.status == Status.BANNED)
    member.status = Status.LEFT
    return _save(change, member, Deed.UNBAN)


def leave(change: Change) -> str:
    member = change.viewer.member
    change.require(member)
    assert member is not None
    others = change.campaign.memberships.filter(status=Status.ACTIVE).exclude(pk=member.pk)
    if member.role == Role.GM and others.exists():
        raise Refusal(
            "head_gm", _("First hand “%(title)s” to another GM."), title=change.campaign.title
        )
    if not others.exists():
        change.campaign.invites.all().delete()
        change.campaign.screens.all().delete()
        change.campaign.public = False
        change.campaign.save(update_fields=["public"])
    _end_membership(change, member, Status.LEFT)
    member.verdict = ""
    _save(change, member)
    return reverse("inbox")


def _end_membership(change: Change, member: Membership, status: str) -> None:
    _release_characters(change, member)
    member.status, member.role, member.away, member.away_until = status, Role.PLAYER, False, None
    waits.drop(change, Wait.objects.filter(campaign=change.campaign, user=member.user_id))
    Draft.objects.filter(scene__campaign=change.campaign, user=member.user_id).delete()
    change.recheck_sockets()


def _release_characters(change: Change, member: Membership) -> None:
    """They leave their scenes, and wait for the GM to hand them to someone else."""
    characters = change.campaign.characters.filter(player=member.user_id)
    for character in characters:
        character.presences.filter(inside=False).delete()
        open_scenes = Scene.objects.filter(presences__character=character, status=Scene.Status.OPEN)
        for pk in open_scenes.values_list("pk", flat=True):
            scenes.leave(change, Scene.objects.get(pk=pk), character)
    characters.update(player=None)


def set_away(change: Change, until: datetime | None) -> str:
    """With no date, the member is back."""
    member = change.viewer.member
    change.require(member)
    assert member is not None
    member.away, member.away_until = until is not None, until
    if until:
        waits.drop(
            change, Wait.objects.filter(campaign=change.campaign, user=member.user_id, kind="reply")
        )
    _save(change, member)
    return change.campaign.get_absolute_url()
