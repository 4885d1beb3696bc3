from functools import partial
from typing import Any

from django.db import OperationalError, transaction
from django.db.models import Q

from games.access.deleted_accounts import is_deadlock
from games.access.viewer import as_referee, viewer_for
from games.accounts.actions.forgetting import erase_name
from games.actions import members, waits
from games.actions.change import Change, commit_action
from games.actions.versions import Facts, Version, field_facts
from games.live import publish
from games.models import Campaign, Character, LogRecord, Membership, Note, User
from games.notice_channels.registry import CHANNELS
from games.rules.refusal import Refusal
from games.rules.translatable import _

_PROFILE = "language time_zone notify_moves notify_mentions notify_posts notify_reactions"


def profile_fields() -> list[str]:
    of_channels = (name for channel in CHANNELS.values() for name in channel.profile_fields)
    return [*_PROFILE.split(), *of_channels]


def profile_facts(user: User) -> Facts:
    return field_facts(user, " ".join(profile_fields()))


def save_profile(user: User, fields: dict[str, Any]) -> None:
    User.objects.filter(pk=user.pk).update(**fields)


def edit_profile(user: User, fields: dict[str, Any], version: Version) -> None:
    save_profile(user, version.merge(profile_facts(user), fields))


def end_sockets(user_id: int) -> None:
    transaction.on_commit(
        lambda: publish.send([publish.access_changed(publish.user_group(user_id))])
    )


def delete_account(user: User) -> None:
    """Deletes an account. Its posts stay in their stories, without its name.

    Deleting takes many short transactions, and can be run again if it is interrupted.
    """
    with transaction.atomic():
        campaigns = _leave_everywhere(user)
    for campaign in campaigns:
        erase_name(campaign, user)
    try:
        _delete(user, campaigns)
    except OperationalError as error:
        if not is_deadlock(error):
            raise
        # Deleting the account deadlocked with one of the user's own requests, so try again.
        _delete(user, campaigns)


def _campaigns_of(user: User) -> list[Campaign]:
    return list(Campaign.objects.filter(memberships__user=user).order_by("pk"))


def _leave_everywhere(user: User) -> list[Campaign]:
    """Removes a user from all campaigns, locking their row so that they cannot start another."""
    accounts = User.objects.filter(Q(pk=user.pk) | Q(is_superuser=True)).order_by("pk")
    # Lock every site owner's row, so that the last two owners cannot be deleted at the same time.
    locked = list(accounts.select_for_update(no_key=True))
    if [account for account in locked if account.is_superuser] == [user]:
        raise Refusal("last_owner", _("The site needs an owner. Make someone else one first."))
    campaigns = _campaigns_of(user)
    for campaign in campaigns:
        commit_action(viewer_for(campaign, user), _leave)
    return campaigns


def _leave(change: Change) -> None:
    user = change.viewer.user
    # Delete the departing user's draft characters and private notes, which nobody else can see.
    change.campaign.characters.filter(player=user, status=Character.Status.DRAFT).delete()
    Note.objects.filter(investigation__campaign=change.campaign, author=user, shared=False).delete()
    if change.viewer.member:
        members.leave(change)


@transaction.atomic
def _delete(user: User, erased_in: list[Campaign]) -> None:
    campaigns = _leave_everywhere(user)
    # Locking the user's row stops PostgreSQL from adding rows that refer to it. The campaigns are
    # locked first, as an action that holds a campaign's lock may be about to add such a row.
    account = User.objects.filter(pk=user.pk)
    list(account.select_for_update())
    if _campaigns_of(user) != campaigns:
        campaigns = _leave_everywhere(user)
    for campaign in campaigns:
        commit_action(as_referee(campaign), _forget, user.pk)
        if campaign not in erased_in:
            transaction.on_commit(partial(erase_name, campaign, user))
    LogRecord.objects.filter(campaign=None, subject=user.username).update(subject="—")
    end_sockets(user.pk)
    account.delete()


def _forget(change: Change, user_id: int) -> None:
    Membership.objects.filter(campaign=change.campaign, user=user_id).delete()
    waits.sync_requests(change)
    change.mark_appearance_changed()
