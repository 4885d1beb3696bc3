from typing import Any

from django.db import transaction

from games.access.viewer import viewer_for
from games.actions import facts, members, waits
from games.actions.change import Change, commit_action
from games.actions.forgetting import erase_name
from games.actions.versions import Version
from games.live import publish
from games.models import Campaign, Character, LogRecord, Membership, Note, User
from games.rules.refusal import Refusal
from games.rules.translatable import _


def save_profile(user: User, fields: dict[str, Any]) -> None:
    User.objects.filter(pk=user.pk).update(**fields)


def edit_profile(user: User, fields: dict[str, Any], version: Version) -> None:
    save_profile(user, version.merge(facts.of_profile(user), fields))


def end_sockets(user_id: int) -> None:
    transaction.on_commit(
        lambda: publish.send([publish.access_changed(publish.user_group(user_id))])
    )


@transaction.atomic
def delete_account(user: User) -> None:
    """The story keeps their posts, without their name."""
    if (
        user.is_superuser
        and not User.objects.filter(is_superuser=True).exclude(pk=user.pk).exists()
    ):
        raise Refusal("last_owner", _("The site needs an owner. Make someone else one first."))
    for campaign in Campaign.objects.filter(memberships__user=user).order_by("pk"):
        commit_action(viewer_for(campaign, user), _forget)
    LogRecord.objects.filter(campaign=None, subject=user.username).update(subject="—")
    end_sockets(user.pk)
    user.delete()


def _forget(change: Change) -> None:
    user = change.viewer.user
    assert user is not None
    # Nobody else has seen these, or ever could.
    change.campaign.characters.filter(player=user, status=Character.Status.DRAFT).delete()
    Note.objects.filter(investigation__campaign=change.campaign, author=user, shared=False).delete()
    if change.viewer.member:
        members.leave(change)
    Membership.objects.filter(campaign=change.campaign, user=user).delete()
    erase_name(change, user)
    waits.sync_requests(change)
    change.mark_appearance_changed()
