from datetime import datetime

from django.urls import reverse

from games.actions import claims, news, presence, waits
from games.actions.change import Change, already_decided
from games.actions.drafts import keep_unsent_sheets
from games.actions.scene import casting, play
from games.actions.versions import Facts, field_facts
from games.live import publish
from games.models import Advance, Invite, Membership, Role, Scene, Wait
from games.models.moderation import LogAction
from games.rules.refusal import Refusal
from games.rules.translatable import _

Status = Membership.Status
# An invite link does not admit someone whom a GM has refused, removed or not yet answered.
MUST_ASK = (Status.ASKING, Status.REFUSED, Status.REMOVED)


def member_facts(member: Membership) -> Facts:
    return field_facts(member, "role status muted message")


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
    if change.viewer.member and not invite.character_id:
        return change.campaign.get_absolute_url()
    row = _own_row(change)
    if row.status in MUST_ASK:
        if row.status != Status.ASKING:
            row.status, row.message, row.verdict = Status.ASKING, "", ""
        _save(change, row)
        return reverse("inbox")
    if invite.role == Role.CO_GM:
        invite.delete()
    role = row.role if change.viewer.is_gm else invite.role
    row.role, row.status, row.verdict = role, Status.ACTIVE, ""
    _save(change, row)
    if invite.character_id:
        return claims.claim(change, invite)
    if row.is_gm:
        waits.sync_gms(change)
    if row.role == Role.PLAYER:
        return reverse("new_character", args=[change.campaign.pk])
    return change.campaign.get_absolute_url()


def ask_to_join(change: Change, message: str) -> str:
    campaign = change.campaign
    change.require(not change.viewer.member)
    if not (campaign.public or campaign.is_recruiting):
        raise Refusal("full", _("This game has no free seats now."))
    row = _own_row(change)
    row.role, row.status, row.message, row.verdict = Role.PLAYER, Status.ASKING, message, ""
    _save(change, row)
    return campaign.get_absolute_url() if campaign.public else reverse("game", args=[campaign.pk])


def _save(change: Change, member: Membership) -> str:
    member.save()
    waits.sync_requests(change)
    change.update_world_for(gms_only=True)
    return _members_page(change)


def _recheck_pages(change: Change, member: Membership) -> None:
    """Makes a member's open pages close or reload, after a change in what they may see."""
    change.recheck_sockets()
    change.update_pages(only=[member.user_id])


def _decide(change: Change, member: Membership, action: LogAction, told: str, url: str = "") -> str:
    member.verdict = change.reason
    change.log(action, member)
    inside = member.status == Status.ACTIVE
    home = change.campaign.get_absolute_url() if inside else reverse("inbox")
    news.tell(change, [member.user_id], told, url or home)
    return _save(change, member)


def decide_request(change: Change, member: Membership, approve: bool) -> str:
    change.require_gm()
    if member.status != Status.ASKING:
        raise already_decided()
    change.version.require_unchanged(member_facts(member))
    member.status = Status.ACTIVE if approve else Status.REFUSED
    if not approve:
        return _decide(change, member, LogAction.REJECT, "not_admitted")
    campaign = change.campaign
    campaign.free_seats = max(0, campaign.free_seats - 1)
    campaign.save(update_fields=["free_seats"])
    sheet = reverse("new_character", args=[campaign.pk]) if member.role == Role.PLAYER else ""
    return _decide(change, member, LogAction.APPROVE, "admitted", sheet)


def _require_authority(change: Change, member: Membership) -> None:
    if member.role == Role.GM:
        raise Refusal("head_gm", _("The GM must hand the campaign to someone else first."))
    change.require(change.viewer.is_head_gm if member.is_gm else change.viewer.is_gm)
    change.version.require_unchanged(member_facts(member))


def set_role(change: Change, member: Membership, role: str) -> str:
    """Making someone the GM hands the campaign over; the old GM stays on as a co-GM."""
    _require_authority(change, member)
    change.require(
        member.status == Status.ACTIVE
        and (change.viewer.is_head_gm or role not in (Role.GM, Role.CO_GM))
    )
    return give_role(change, member, role)


def give_role(change: Change, member: Membership, role: str) -> str:
    if role == Role.GM:
        former = change.campaign.memberships.filter(role=Role.GM)
        home = change.campaign.get_absolute_url()
        news.tell(change, former.values_list("user", flat=True), "now_co_gm", home)
        former.update(role=Role.CO_GM)
    elif role == Role.SPECTATOR:
        _release_characters(change, member)
    member.role = role
    _recheck_pages(change, member)
    action = LogAction.HAND_OVER if role == Role.GM else LogAction.ROLE
    url = _decide(change, member, action, f"now_{role}")
    waits.sync_gms(change)
    return url


def _require_active(member: Membership) -> None:
    if member.status != Status.ACTIVE:
        raise Refusal("gone", _("%(name)s is no longer in this campaign."), name=str(member))


def mute(change: Change, member: Membership, muted: bool) -> str:
    _require_authority(change, member)
    if muted:
        _require_active(member)
    member.muted = muted
    action, told = (LogAction.MUTE, "muted") if muted else (LogAction.UNMUTE, "unmuted")
    url = _decide(change, member, action, told)
    play.catch_up_scenes_of_players(change, [member.user_id])
    return url


def remove(change: Change, member: Membership, ban: bool) -> str:
    _require_authority(change, member)
    if not ban:
        _require_active(member)
    _end_membership(change, member, Status.BANNED if ban else Status.REMOVED)
    return _decide(change, member, LogAction.BAN if ban else LogAction.REMOVE, member.status)


def lift_ban(change: Change, member: Membership) -> str:
    change.require(change.viewer.is_gm and member.status == Status.BANNED)
    member.status = Status.LEFT
    return _decide(change, member, LogAction.UNBAN, "unbanned")


def leave(change: Change) -> str:
    campaign, member = change.campaign, change.viewer.member
    change.require(member)
    assert member is not None
    if not campaign.memberships.filter(status=Status.ACTIVE).exclude(pk=member.pk).exists():
        campaign.invites.all().delete()
        campaign.screens.all().delete()
        campaign.public, campaign.free_seats = False, 0
        campaign.save(update_fields=["public", "free_seats"])
    elif member.role == Role.GM:
        raise Refusal("head_gm", _("First hand “%(title)s” to another GM."), title=campaign.title)
    _end_membership(change, member, Status.LEFT)
    member.verdict = ""
    _save(change, member)
    return reverse("inbox")


def _end_membership(change: Change, member: Membership, status: str) -> None:
    keep_unsent_sheets(change, member.user_id)
    _release_characters(change, member)
    was_gm = member.is_gm
    member.status, member.role, member.away, member.away_until = status, Role.PLAYER, False, None
    if was_gm:
        member.save()
        # Copy a departing GM's waits to the other GMs before deleting them.
        waits.sync_gms(change)
    waits.drop(change, Wait.objects.filter(campaign=change.campaign, user=member.user_id))
    _recheck_pages(change, member)


def _release_characters(change: Change, member: Membership) -> None:
    characters = change.campaign.characters.filter(player=member.user_id)
    for character in characters:
        change.update_sheet_pages(character.pk)
        character.presences.filter(inside=False).delete()
        open_scenes = Scene.objects.filter(presences__character=character, status=Scene.Status.OPEN)
        for pk in open_scenes.values_list("pk", flat=True):
            casting.leave(change, Scene.objects.get(pk=pk), character)
    Advance.objects.filter(character__in=characters).delete()
    characters.update(player=None)


def set_away(change: Change, until: datetime | None) -> str:
    """Marks the member away until a date. With None they are marked present, as by any action."""
    member = change.viewer.member
    change.require(member)
    assert member is not None
    if until:
        presence.stop_waiting_for(change, member.user_id, until)
    change.publish(publish.inbox_changed(member.user_id))
    return change.campaign.get_absolute_url()
