"""Background tasks ("duties"). Each has a thread, so a slow mail server delays no deadline."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.db import DatabaseError, close_old_connections, connections

from games.accounts.actions import sign_outs
from games.actions.copies import is_copy
from games.models.site import catch_up
from games.notice_channels.base import ChatService, NoticeChannel, TryLater
from games.notice_channels.registry import CHANNELS, CHAT_SERVICES
from games.notify import alarms, outcomes, queue, upgrade

logger = logging.getLogger(__name__)
INTERVAL, AFTER_FAILURE = 2, 15
Sender = NoticeChannel | ChatService


def start() -> None:
    repeat("deadlines", alarms.ring_due)
    repeat("sign-outs", sign_outs.carry_out, sign_outs.INTERVAL)
    repeat("indexing", upgrade.index_old_texts, interval=None)
    senders: dict[str, Sender] = {**CHANNELS, **CHAT_SERVICES}
    for key, sender in senders.items():
        repeat(key, _watched(sender, partial(queue.deliver, key)))
    for channel in CHANNELS.values():
        for name, duty in channel.duties().items():
            repeat(name, _watched(channel, duty, is_its_own=True))


def _watched(
    sender: Sender, duty: Callable[[], None], *, is_its_own: bool = False
) -> Callable[[], None]:
    """Records a sending task's failures. One of a channel's own tasks stands until it works again.

    The task rests while the channel is off, and on a restored site until that is marked as real.
    """

    def watched() -> None:
        if not sender.is_on() or is_copy():
            return
        try:
            duty()
        except DatabaseError:
            # Do not record a database error as a delivery failure: recording it would fail too.
            raise
        except Exception as error:
            outcomes.note_failure(sender.key, error, is_lasting=is_its_own)
            raise
        if is_its_own:
            outcomes.withdraw_lasting_failure(sender.key)

    return watched


def repeat(name: str, duty: Callable[[], None], interval: float | None = INTERVAL) -> None:
    """Runs a task on its own thread every `interval` seconds or, with None, until it succeeds."""
    threading.Thread(target=_repeat, args=(name, duty, interval), name=name, daemon=True).start()


def _repeat(name: str, duty: Callable[[], None], interval: float | None) -> None:
    while True:
        pause = interval
        try:
            catch_up()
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
