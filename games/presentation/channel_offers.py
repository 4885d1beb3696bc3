"""The one question to a player who is awaited: how they want to hear of their turn."""

from django.db.models import QuerySet

from games.actions.copies import is_copy
from games.models import User, Wait
from games.notice_channels.base import NoticeChannel
from games.notice_channels.registry import channels_on
from games.queries.channels import channels_down
from games.queries.prepared import prepared_values


@prepared_values
def _any_wait(user: int) -> QuerySet[Wait, tuple[int]]:
    return Wait.objects.filter(user=user).values_list("pk")[:1]


def channel_offers(user: User) -> tuple[NoticeChannel, ...]:
    """The channels to offer. None once a player has answered, or if one reaches them already."""
    channels = [] if user.chose_a_channel or not user.notify_moves else channels_on()
    if not (channels and _any_wait(user.pk)):
        return ()
    if any(channel.reachable([user]) for channel in channels) or is_copy():
        return ()
    down = {state.key for state in channels_down()}
    return tuple(channel for channel in channels if channel.offer and channel.key not in down)
