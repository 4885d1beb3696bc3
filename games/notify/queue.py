"""Sending queued notices. One leaves the queue only after it has been accepted."""

import logging
from dataclasses import replace
from datetime import datetime, timedelta

from django.utils import timezone, translation

from games.actions.notices import wants
from games.models import DutyState, Notice
from games.notice_channels.base import NoticeChannel, TryLater, Undeliverable
from games.notice_channels.registry import CHANNELS
from games.notify.messages import compose

logger = logging.getLogger(__name__)
CLAIM = timedelta(minutes=3)  # If this process dies while sending, another tries after this.
FIRST_RETRY, LAST_RETRY = 10, 3600
BATCH = 50


def deliver(channel_key: str, now: datetime | None = None) -> None:
    now = now or timezone.now()
    pause = f"{channel_key} rests"  # The name of a stored row.
    if DutyState.objects.filter(name=pause, at__gt=now).exists():
        return
    due = Notice.objects.filter(channel=channel_key, next_try__lte=now).order_by("next_try", "pk")
    for notice in due[:BATCH]:
        row = Notice.objects.filter(pk=notice.pk)
        if not row.filter(next_try=notice.next_try).update(
            next_try=max(now, timezone.now()) + CLAIM, attempts=notice.attempts + 1
        ):
            continue
        try:
            _send(CHANNELS[channel_key], notice)
        except Undeliverable as error:
            logger.warning("A notice was dropped: %s", error)
        except TryLater as error:
            backoff = min(FIRST_RETRY * 2 ** min(notice.attempts, 12), LAST_RETRY)
            wait = max(error.seconds or 0, backoff) if error.alone else error.seconds or backoff
            until = max(now, timezone.now()) + timedelta(seconds=wait)
            logger.warning("A notice will be retried in %d s: %s", wait, error)
            row.update(next_try=until)
            if error.alone:
                continue
            if error.seconds:
                DutyState(pause, until).save()
            return
        row.delete()


def _send(channel: NoticeChannel, notice: Notice) -> None:
    user = notice.user
    if notice.letter:
        channel.send_letter(notice.letter)
    elif user and user.is_active and wants(user, notice.kind) and channel.reachable([user]):
        with translation.override(user.notice_language), timezone.override(user.notice_zone):
            if message := compose(notice, user):
                channel.send(user, replace(message, device=notice.device))
