"""Background tasks ("duties"). Each has a thread, so a slow mail server delays no deadline."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.db import DatabaseError, close_old_connections, connections

from games.accounts.actions import sign_outs
from games.actions.copies import is_copy
from games.notice_channels.base import TryLater
from games.notice_channels.registry import channels_on, chat_services_on
from games.notify import alarms, outcomes, queue, upgrade

logger = logging.getLogger(__name__)
INTERVAL, AFTER_FAILURE = 2, 15


def start() -> None:
    repeat("deadlines", alarms.ring_due)
    repeat("sign-outs", sign_outs.carry_out, sign_outs.INTERVAL)
    repeat("indexing", upgrade.index_old_texts, interval=None)
    for channel in channels_on():
        repeat(channel.key, _watched(channel.key, partial(queue.deliver, channel.key)))
        for name, duty in channel.duties().items():
            repeat(name, _watched(channel.key, duty))
    for service in chat_services_on():
        repeat(service.key, _watched(service.key, partial(queue.deliver, service.key)))


def _watched(channel_key: str, duty: Callable[[], None]) -> Callable[[], None]:
    """Wraps a notice-sending task to record its failures.

    The task is skipped on a site restored from a backup, until its owner marks it as the real one.
    """

    def watched() -> None:
        if is_copy():
            return
        try:
            duty()
        except DatabaseError:
            # Do not record a database error as a delivery failure: recording it would fail too.
            raise
        except Exception as error:
            outcomes.note_failure(channel_key, error)
            raise

    return watched


def repeat(name: str, duty: Callable[[], None], interval: float | None = INTERVAL) -> None:
    """Runs a task on its own thread every `interval` seconds or, with None, until it succeeds."""
    threading.Thread(target=_repeat, args=(name, duty, interval), name=name, daemon=True).start()


def _repeat(name: str, duty: Callable[[], None], interval: float | None) -> None:
    while True:
        pause = interval
        try:
            duty()
        except TryLater as error:
            pause = error.seconds or AFTER_FAILURE
            logger.warning("%s", error)
        except Exception:
            pause = max(interval or 0, AFTER_FAILURE)
            logger.exception("The %s duty failed, and will be tried again.", name)
        if pause is None:
            return connections.close_all()
        close_old_connections()
        time.sleep(pause)
