"""The site owner's actions on accounts. Each is written to the moderation log."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.access.viewer import as_referee
from games.accounts.actions import accounts
from games.actions import members, news, presence, waits
from games.actions.change import Change, already_decided, commit_action
from games.actions.versions import Facts, field_facts
from games.models import Campaign, LogRecord, Membership, Notice, Role, User
from games.models.campaigns import new_token
from games.models.moderation import LogAction
from games.notice_channels.base import NoticeChannel
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _


def account_facts(user: User) -> Facts:
    return field_facts(user, "is_active is_superuser allowed_to_found")


def record(owner: User | None, action: LogAction, user: User, reason: str) -> None:
    LogRecord.objects.create(actor=owner, deed=action, subject=user.username, reason=reason)


def _require_another(owner: User | None, user: User) -> None:
    if user == owner:
        raise Refusal("own_account", _("You cannot do that to your own account."))


@transaction.atomic
def set_suspended(owner: User, user: User, reason: str, suspended: bool) -> None:
    """A suspended user cannot sign in, and no game waits for them. Their writing stays."""
    _require_another(owner, user)
    account = User.objects.filter(pk=user.pk, is_active=suspended)
    standing = {"is_active": not suspended, "suspended_for": reason if suspended else ""}
    if not account.update(**standing, session_salt=new_token()):
        raise already_decided()
    record(owner, LogAction.SUSPEND if suspended else LogAction.REINSTATE, user, reason)
    accounts.end_sockets(user.pk)
    playing = Membership.objects.filter(user=user, status=Membership.Status.ACTIVE)
    for campaign in Campaign.objects.filter(pk__in=playing.values("campaign")).order_by("pk"):
        commit_action(as_referee(campaign), _follow_suspension, owner.pk, user.pk, suspended)


def _follow_suspension(change: Change, owner_id: int, user_id: int, suspended: bool) -> None:
    """Updates a campaign, and tells its GMs, when a member is suspended or reinstated.

    Suspension marks the member as away. Reinstatement does not clear that; their next action does.
    """
    campaign, people = change.campaign, roster(change.campaign)
    if user_id not in people.participants:
        return
    if suspended:
        presence.stop_waiting_for(change, user_id)
    other_gms = people.gm_ids - people.suspended - {user_id}
    kind, url = "suspended" if suspended else "reinstated", reverse("members", args=[campaign.pk])
    news.tell(change, other_gms, kind, url, reason=f"@{people.username(user_id)}")
    if user_id not in people.gm_ids:
        return
    waits.sync_gms(change)
    waits.sync_requests(change)
    if not suspended:
        waits.sync_all_moves(change)
    change.update_pages()
    if not other_gms:
        players = people.participants.keys() - people.gm_ids
        news.tell(change, players, f"gm_{kind}", campaign.get_absolute_url())
        if suspended and heirs(campaign.pk):
            page = reverse("admin:games_campaign_change", args=[campaign.pk])
            news.tell(change, [owner_id], "needs_gm", page)


def heirs(campaign_id: int) -> list[Membership]:
    """The members to whom the owner may hand a campaign. Empty unless its GM is suspended."""
    active = Membership.objects.filter(campaign=campaign_id, status=Membership.Status.ACTIVE)
    if not active.filter(role=Role.GM, user__is_active=False).exists():
        return []
    return list(active.filter(user__is_active=True).select_related("user").order_by("pk"))


def hand_over(change: Change, campaign: Campaign, member_id: int) -> None:
    change.require(change.viewer.user and change.viewer.user.is_superuser)
    heir = next((member for member in heirs(campaign.pk) if member.pk == member_id), None)
    if heir is None:
        raise Refusal("no_heir", _("Choose a member of a campaign whose GM is suspended."))
    members.give_role(change, heir, Role.GM)
    people = roster(change.campaign)
    told = people.participants.keys() - people.suspended - {heir.user_id}
    news.tell(change, told, "new_gm", campaign.get_absolute_url(), reason=f"@{heir}")
    change.update_pages()


@transaction.atomic
def set_owner(owner: User, user: User, is_owner: bool) -> None:
    # Changing `last_login` ends any link that resets the password, as an owner may have none.
    voids_links = {"last_login": timezone.now()} if is_owner else {}
    User.objects.filter(pk=user.pk).update(is_superuser=is_owner, **voids_links)
    record(owner, LogAction.MAKE_OWNER if is_owner else LogAction.UNMAKE_OWNER, user, "")


@transaction.atomic
def turn_off_second_factor(owner: User | None, user: User, reason: str) -> None:
    """Turns off two-factor sign-in for a user who has lost their phone and recovery codes."""
    _require_another(owner, user)
    if not Authenticator.objects.filter(user=user).delete()[0]:
        raise Refusal("no_second_factor", _("This account has no second factor."))
    record(owner, LogAction.SECOND_FACTOR, user, reason)


def make_reset_link(owner: User, user: User) -> str:
    """The link stops working once the password is changed or its user signs in, or in 3 days."""
    if user.is_superuser:
        # A reset would get round the password that guards the site's secrets.
        raise Refusal("is_owner", _("For an owner, set a new password instead."))
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    record(owner, LogAction.RESET_LINK, user, "")
    return reverse("account_reset_password_from_key", kwargs=key)


def delete_account(owner: User, user: User) -> None:
    """The log has the account's number, as a deleted account's name is erased everywhere."""
    number = user.pk
    accounts.delete_account(user)
    actor = None if owner.pk == number else owner
    LogRecord.objects.create(actor=actor, deed=LogAction.DELETE_ACCOUNT, subject=f"#{number}")


def ask_again(users: list[int]) -> None:
    for start in range(0, len(users), 500):
        User.objects.filter(pk__in=users[start : start + 500]).update(chose_a_channel=False)


def send_test(owner: User, channel: NoticeChannel) -> None:
    recipients = channel.recipients([owner]) if channel.is_on() else []
    if not recipients:
        raise Refusal("unreachable", _("Turn this channel on in your own settings first."))
    for _user, device in recipients:
        Notice.objects.get_or_create(
            user=owner,
            channel=channel.key,
            device=device,
            kind="test",
            defaults={"next_try": timezone.now()},
        )
