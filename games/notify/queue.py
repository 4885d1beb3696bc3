"""Sending queued notices. One leaves the queue only after it has been accepted."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone, translation

from games.actions.notices import wants
from games.models import DutyState, Notice
from games.notify import email, telegram
from games.notify.messages import compose
from games.notify.outcomes import TryLater, Undeliverable

logger = logging.getLogger(__name__)
CLAIM = timedelta(minutes=3)  # If this process dies while sending, another tries after this.
FIRST_RETRY, LAST_RETRY = 10, 3600


def deliver(channel: str, now: datetime | None = None) -> None:
    now = now or timezone.now()
    if DutyState.objects.filter(name=f"{channel} rests", at__gt=now).exists():
        return
    for notice in Notice.objects.filter(channel=channel, next_try__lte=now).order_by(
        "next_try", "pk"
    )[:50]:
        row = Notice.objects.filter(pk=notice.pk)
        if not row.filter(next_try=notice.next_try).update(
            next_try=max(now, timezone.now()) + CLAIM, attempts=notice.attempts + 1
        ):
            continue
        try:
            _send(notice)
        except Undeliverable as error:
            logger.warning("A notice was dropped: %s", error)
        except TryLater as error:
            wait = error.seconds or min(FIRST_RETRY * 2 ** min(notice.attempts, 12), LAST_RETRY)
            until = max(now, timezone.now()) + timedelta(seconds=wait)
            logger.warning("A notice will be retried in %d s: %s", wait, error)
            row.update(next_try=until)
            if error.seconds:
                DutyState(f"{channel} rests", until).save()
            return
        row.delete()


def _send(notice: Notice) -> None:
    user = notice.user
    if notice.letter:
        email.send_letter(**notice.letter)
    elif user and user.is_active and wants(user, notice.kind, notice.channel):
        with (
            translation.override(user.notice_language),
            timezone.override(user.notice_zone),
        ):
            if message := compose(notice, user):
                (email if notice.channel == Notice.EMAIL else telegram).send(user, message)
