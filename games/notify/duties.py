"""Background threads, one to a duty, so that a slow mail server delays no deadline."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import close_old_connections

from games.models import Notice
from games.notify import clock, queue, telegram
from games.notify.outcomes import TryLater

logger = logging.getLogger(__name__)
INTERVAL, AFTER_FAILURE = 2, 15


def start() -> None:
    duties: dict[str, Callable[[], None]] = {"deadlines": clock.tick}
    if settings.EMAIL_ON:
        duties["email"] = partial(queue.deliver, Notice.EMAIL)
    if settings.TELEGRAM_TOKEN:
        duties |= {
            "telegram": partial(queue.deliver, Notice.TELEGRAM),
            "telegram poll": telegram.poll,
        }
    for name, duty in duties.items():
        repeat(name, duty)


def repeat(name: str, duty: Callable[[], None], interval: float = INTERVAL) -> None:
    threading.Thread(target=_repeat, args=(duty, interval), name=name, daemon=True).start()


def _repeat(duty: Callable[[], None], interval: float) -> None:
    while True:
        pause = interval
        try:
            duty()
        except TryLater as error:
            pause = error.seconds or AFTER_FAILURE
            logger.warning("%s", error)
        except Exception:
            pause = max(interval, AFTER_FAILURE)
            logger.exception(
                "The %s duty failed, and will be tried again.", threading.current_thread().name
            )
        close_old_connections()
        time.sleep(pause)
