"""Restores the backup that was sent to a new site's first page, and restarts the server on it."""

import logging
import os
import sys
import time

from config import locks
from config.commands import children
from config.launch import CannotStart, launch

logger = logging.getLogger(__name__)
INTERVAL = 0.5


def start() -> None:
    from games.moderation.actions import restoring
    from games.notify import duties

    restoring.note_start()
    identity = restoring.identity()
    duties.repeat("moving in", lambda: _watch(identity), interval=None)


def _watch(identity: str) -> None:
    """Runs for as long as the site has no accounts, in each of its processes."""
    from games.moderation.actions import restoring

    while True:
        is_empty = (
            restoring.site_is_empty()
        )  # Before the identity, or a restore could slip between.
        if restoring.identity() != identity:
            _restart()
        if not is_empty:
            return restoring.clear()
        if restoring.is_under_way():
            _run_child()
        time.sleep(INTERVAL)


def _run_child() -> None:
    from games.moderation.actions import restoring

    try:
        lock = locks.take(restoring.folder() / "lock", alone=True, wait=False)
    except (BlockingIOError, FileNotFoundError):
        return
    with lock:
        if restoring.is_under_way() and restoring.site_is_empty():
            status = children.run_to_the_end(__name__, lock)
            if status and restoring.site_is_empty():
                restoring.fail("other", f"The restore's process ended with status {status}.")


def _restart() -> None:
    """The secret key and the name in Redis have changed, and are only read at the start."""
    print("A backup has been restored. Starting again.", flush=True)
    command, env = children.command_for("config")
    os.execve(sys.executable, [*command, *sys.argv[1:], "--port", str(launch.port)], env)


def _restore() -> None:
    from config.commands.restore import replace_site
    from games.moderation.actions import restoring

    try:
        replace_site(restoring.archive(), overwrite=False)
    except CannotStart as error:
        logger.warning("%s", error)
        restoring.fail(error.kind, str(error))
    else:
        restoring.archive().unlink(missing_ok=True)


if __name__ == "__main__":
    children.begin()
    _restore()
