"""The one question to a player who is awaited: how they want to hear of their turn."""

from datetime import timedelta

from django.utils import timezone

from games.actions.copies import is_copy
from games.models import ChannelState, Notice, User, Wait
from games.notice_channels.base import NoticeChannel
from games.notice_channels.registry import channels_on

# A task that keeps failing, such as the Telegram bot's, tries again sooner than this.
_JUST_FAILED = timedelta(minutes=2)


def channel_offers(user: User) -> tuple[NoticeChannel, ...]:
    """Empty once they have answered, and for someone who is reached already."""
    channels = [] if user.chose_a_channel or not user.notify_moves else channels_on()
    if not (channels and Wait.objects.filter(user=user).exists()):
        return ()
    if any(channel.reachable([user]) for channel in channels) or is_copy():
        return ()
    down = {state.key for state in ChannelState.objects.all() if _is_down(state)}
    return tuple(channel for channel in channels if channel.offer and channel.key not in down)


def _is_down(state: ChannelState) -> bool:
    """One letter that was dropped long ago does not count."""
    if not (state.last_failed and state.last_try_failed):
        return False
    is_retrying = Notice.objects.filter(channel=state.key, attempts__gt=0).exists()
    return is_retrying or state.last_failed > timezone.now() - _JUST_FAILED
