"""The one question to a player who is awaited: how they want to hear of their turn."""

from games.actions.copies import is_copy
from games.models import ChannelState, User, Wait
from games.notice_channels.base import NoticeChannel
from games.notice_channels.registry import channels_on


def channel_offers(user: User) -> tuple[NoticeChannel, ...]:
    """Empty once they have answered, and for someone who is reached already."""
    channels = [] if user.chose_a_channel or not user.notify_moves else channels_on()
    if not (channels and Wait.objects.filter(user=user).exists()):
        return ()
    if any(channel.reachable([user]) for channel in channels) or is_copy():
        return ()
    down = {state.key for state in ChannelState.objects.all() if state.is_down()}
    return tuple(channel for channel in channels if channel.offer and channel.key not in down)
