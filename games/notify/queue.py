"""Sending queued notices. One leaves the queue only after it has been accepted."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone, translation

from games.access.viewer import as_referee
from games.actions import chats
from games.actions.change import commit_action
from games.actions.notices import wants
from games.models import ChannelState, DutyState, GroupChat, Notice
from games.notice_channels.base import ChatGone, NoticeChannel, TryLater, Undeliverable
from games.notice_channels.registry import CHANNELS, CHAT_SERVICES
from games.notify.chat_lines import compose_line
from games.notify.messages import compose

logger = logging.getLogger(__name__)
CLAIM = timedelta(minutes=3)  # If this process dies while sending, another tries after this.
FIRST_RETRY, LAST_RETRY = 10, 3600
BATCH = 50
MOST_ERROR = 300


def deliver(channel_key: str, now: datetime | None = None) -> None:
    now = now or timezone.now()
    pause = f"{channel_key} rests"  # The name of a stored row.
    if DutyState.objects.filter(name=pause, at__gt=now).exists():
        return
    due = Notice.objects.filter(channel=channel_key, next_try__lte=now).order_by("next_try", "pk")
    due = due.exclude(chat__in=GroupChat.objects.filter(rests_until__gt=now))
    for notice in due[:BATCH]:
        row = Notice.objects.filter(pk=notice.pk)
        if not due.filter(pk=notice.pk, next_try=notice.next_try).update(
            next_try=max(now, timezone.now()) + CLAIM, attempts=notice.attempts + 1
        ):
            continue
        try:
            if _send_to_chat(notice) if notice.chat_id else _send(CHANNELS[channel_key], notice):
                _note(channel_key, last_sent=timezone.now())
        except Undeliverable as error:
            logger.warning("A notice was dropped: %s", error)
            note_failure(channel_key, error, notice)
            if isinstance(error, ChatGone) and notice.chat:
                commit_action(as_referee(notice.chat.campaign), chats.forget_dead_chat, notice.chat)
        except TryLater as error:
            note_failure(channel_key, error, notice)
            until = _put_off(notice, error, max(now, timezone.now()))
            if error.alone:
                continue
            if error.seconds:
                DutyState(pause, until).save()
            return
        row.delete()


def _put_off(notice: Notice, error: TryLater, now: datetime) -> datetime:
    backoff = min(FIRST_RETRY * 2 ** min(notice.attempts, 12), LAST_RETRY)
    wait = max(error.seconds or 0, backoff) if error.alone else error.seconds or backoff
    until = now + timedelta(seconds=wait)
    logger.warning("A notice will be retried in %d s: %s", wait, error)
    # A chat waits as a whole, and each of its lines keeps its place.
    GroupChat.objects.filter(pk=notice.chat_id or 0).update(rests_until=until)
    Notice.objects.filter(pk=notice.pk).update(
        next_try=notice.next_try if notice.chat_id else until
    )
    return until


def _note(channel_key: str, **state: Any) -> None:
    row = ChannelState(channel_key, **state)
    ChannelState.objects.bulk_create(
        [row], update_conflicts=True, update_fields=list(state), unique_fields=["key"]
    )


def note_failure(channel_key: str, error: Exception, notice: Notice | None = None) -> None:
    """Our own errors hold no secret. Of any other, only its type is known not to."""
    ours = isinstance(error, TryLater | Undeliverable)
    words = str(error).replace("\0", "")[:MOST_ERROR] if ours else type(error).__name__
    _note(channel_key, last_failed=timezone.now(), error=words)
    if notice and notice.chat_id:
        GroupChat.objects.filter(pk=notice.chat_id).update(error=words)


def _send(channel: NoticeChannel, notice: Notice) -> bool:
    """False if there was nothing left to say, or nobody to say it to."""
    user = notice.user
    if notice.letter:
        channel.send_letter(notice.letter)
        return True
    if user and user.is_active and wants(user, notice.kind) and channel.reachable([user]):
        with translation.override(user.notice_language), timezone.override(user.notice_zone):
            if message := compose(notice, user):
                channel.send(user, replace(message, device=notice.device))
                return True
    return False


def _send_to_chat(notice: Notice) -> bool:
    rows = GroupChat.objects.filter(pk=notice.chat_id or 0).exclude(address="")
    if (chat := rows.select_related("campaign").first()) is None:
        return False
    with translation.override(chat.campaign.language):
        line = compose_line(notice, chat.campaign)
    if line:
        rest = timedelta(seconds=CHAT_SERVICES[chat.service].send(chat, *line))
        now = timezone.now()
        rows.update(last_sent=now, error="", rests_until=now + rest if rest else None)
    return line is not None
