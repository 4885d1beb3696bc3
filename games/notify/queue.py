"""Sending queued notices. A notice stays queued until it is delivered or is undeliverable."""

import logging
from dataclasses import replace
from datetime import datetime

from django.utils import timezone, translation

from games.actions.notices import wants
from games.models import Notice
from games.notice_channels.base import NoticeChannel, TryLater, Undeliverable
from games.notice_channels.registry import CHANNELS, CHAT_SERVICES
from games.notify import chat_queue, outcomes
from games.notify.messages import compose
from games.rules.names import without_controls

logger = logging.getLogger(__name__)
BATCH = 50


def deliver(channel_key: str, now: datetime | None = None) -> None:
    now = now or timezone.now()
    if outcomes.is_paused(channel_key, now):
        return
    if channel_key in CHAT_SERVICES:
        chat_queue.deliver(CHAT_SERVICES[channel_key], now, BATCH)
        return
    due = Notice.objects.filter(channel=channel_key, next_try__lte=now).order_by("next_try", "pk")
    for notice in due[:BATCH]:
        row = Notice.objects.filter(pk=notice.pk)
        until = max(now, timezone.now()) + outcomes.CLAIM
        unclaimed = row.filter(next_try=notice.next_try)
        if not unclaimed.update(next_try=until, attempts=notice.attempts + 1):
            continue
        try:
            _send(CHANNELS[channel_key], notice)
        except Undeliverable as error:
            logger.warning("A notice was dropped: %s", error)
            outcomes.note_failure(channel_key, error)
        except TryLater as error:
            outcomes.note_failure(channel_key, error)
            row.update(next_try=outcomes.next_try(channel_key, error, notice.attempts, now))
            if error.alone:
                continue
            return
        row.delete()


def _send(channel: NoticeChannel, notice: Notice) -> None:
    user = notice.user
    if notice.letter:
        channel.send_letter(notice.letter)
        outcomes.note_success(channel.key)
    elif user and user.is_active and wants(user, notice.kind) and channel.reachable([user]):
        with translation.override(user.notice_language), timezone.override(user.notice_zone):
            if message := compose(notice, user):
                subject = without_controls(message.subject)
                channel.send(user, replace(message, subject=subject, device=notice.device))
                outcomes.note_success(channel.key)
