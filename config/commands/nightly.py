"""Makes the backups that the server keeps: one each night, and one whenever the owner asks."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic

from config import locks
from config.commands import children
from config.launch import CannotStart

logger = logging.getLogger(__name__)
INTERVAL = 0.5
# In seconds: how often to see whether the nightly backup is due, and the wait after it fails.
LOOK_EVERY, REST_AFTER_FAILURE = 60, 3600


def start() -> None:
    from games.notify import duties

    duties.repeat("backups", Keeper().tend, INTERVAL)


@dataclass
class Keeper:
    next_look: float = field(default_factory=lambda: monotonic() + LOOK_EVERY)

    def tend(self) -> None:
        from games.moderation.actions import backups

        if backups.is_asked_for():
            _make(by_hand=True)
        elif monotonic() >= self.next_look:
            self.next_look = monotonic() + LOOK_EVERY
            backups.thin_out()
            if backups.is_due() and not _make(by_hand=False):
                self.next_look = monotonic() + REST_AFTER_FAILURE


def _make(*, by_hand: bool) -> bool:
    """Returns False if the backup failed."""
    from games.moderation.actions import backups

    try:
        lock = locks.take(backups.made_folder() / "lock", alone=True, wait=False)
    except BlockingIOError:
        return True  # Another process of the site is making it.
    with lock:
        if not (backups.is_asked_for() if by_hand else backups.is_due()):
            return True
        target = backups.new_path(by_hand=by_hand)
        if status := children.run_to_the_end(__name__, lock, str(target)):
            backups.note_failure("other", f"The backup's process ended with status {status}.")
        if by_hand:
            backups.note_answered()
    return target.exists()


def write(target: Path) -> None:
    from config.commands import backup, database
    from games.moderation.actions import backups

    try:
        backups.make_room(database.size())
        backup.back_up(target)
    except (CannotStart, backups.NoRoom) as error:
        logger.error("No backup was made. %s", error)
        backups.note_failure(error.kind, str(error))
    else:
        backups.thin_out()


if __name__ == "__main__":
    write(Path(*children.begin()))
