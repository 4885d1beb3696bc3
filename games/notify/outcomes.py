"""Recording each attempt to send a notice for the site's owner, and scheduling retries."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from games.models import ChannelState, DutyState
from games.notice_channels.base import SiteRefused, TryLater, Undeliverable

logger = logging.getLogger(__name__)
CLAIM = timedelta(minutes=3)  # If a process dies sending a notice, another retries after this long.
FIRST_RETRY, LAST_RETRY = 10, 3600
MOST_ERROR = 300


def _note(channel_key: str, **state: Any) -> None:
    row = ChannelState(channel_key, **state)
    ChannelState.objects.bulk_create(
        [row], update_conflicts=True, update_fields=list(state), unique_fields=["key"]
    )


def note_success(channel_key: str) -> None:
    _note(channel_key, last_sent=timezone.now())


def note_failure(channel_key: str, error: Exception, *, is_lasting: bool = False) -> str:
    """Records only the type of a third-party error, as its message might contain a secret."""
    ours = isinstance(error, TryLater | Undeliverable)
    words = str(error).replace("\0", "")[:MOST_ERROR] if ours else type(error).__name__
    is_lasting |= isinstance(error, SiteRefused)
    _note(channel_key, last_failed=timezone.now(), error=words, is_lasting=is_lasting)
    return words


def withdraw_lasting_failure(channel_key: str) -> None:
    if (state := ChannelState.objects.filter(key=channel_key, is_lasting=True)).exists():
        state.update(last_failed=None, error="", is_lasting=False)


def _pause_name(channel_key: str) -> str:
    return f"{channel_key} rests"


def is_paused(channel_key: str, now: datetime) -> bool:
    return DutyState.objects.filter(name=_pause_name(channel_key), at__gt=now).exists()


def next_try(channel_key: str, error: TryLater, attempts: int, now: datetime) -> datetime:
    """When to retry a notice. A rate limit on the whole channel pauses the channel until then."""
    backoff = min(FIRST_RETRY * 2 ** min(attempts, 12), LAST_RETRY)
    wait = max(error.seconds or 0, backoff) if error.alone else error.seconds or backoff
    until = max(now, timezone.now()) + timedelta(seconds=wait)
    logger.warning("A notice will be retried in %d s: %s", wait, error)
    if error.seconds and not error.alone:
        DutyState(_pause_name(channel_key), until).save()
    return until
