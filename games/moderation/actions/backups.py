"""The backups that the server keeps. `config.commands.nightly` makes them.

All of their state is in files, as a backup must not write to the database that it copies.
"""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from games.models import Picture, User
from games.models.site import site
from games.queries.disk import spare_room

NIGHTLY_HOUR = 4
# Backups leave this many times the disk space that pictures and imports must, so they stop first.
RESERVES = 2
_NAME = re.compile(r"openphase-(\d{8}-\d{6})(-by-hand)?\.zip")
_TIME = "%Y%m%d-%H%M%S"


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    size: int
    by_hand: bool


@dataclass(frozen=True)
class Failure:
    at: datetime
    kind: str
    detail: str


class NoRoom(Exception):
    kind = "no_room"


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def made_folder() -> Path:
    folder().mkdir(mode=0o700, exist_ok=True)
    return folder()


def new_path(*, by_hand: bool) -> Path:
    return folder() / f"openphase-{timezone.now():{_TIME}}{'-by-hand' * by_hand}.zip"


def kept() -> list[Backup]:
    """The newest first. Any other file in the folder is left alone."""
    found = []
    for path in folder().glob("*.zip"):
        if name := _NAME.fullmatch(path.name):
            with suppress(FileNotFoundError, ValueError):
                made = datetime.strptime(name[1], _TIME).replace(tzinfo=UTC)
                found.append(Backup(path, made, path.stat().st_size, bool(name[2])))
    return sorted(found, key=lambda backup: backup.made, reverse=True)


def is_due() -> bool:
    """Whether last night's backup is missing. A machine that was off then makes it up."""
    now = timezone.now().astimezone(ZoneInfo(site().time_zone))
    night = now.replace(hour=NIGHTLY_HOUR, minute=0, second=0, microsecond=0)
    if night > now:
        night -= timedelta(days=1)
    is_made = any(night <= backup.made <= now and not backup.by_hand for backup in kept())
    is_wanted = bool(settings.NIGHTLY_BACKUPS) and not is_made
    return is_wanted and User.objects.filter(date_joined__lt=night).exists()


def _room() -> int:
    return spare_room(folder(), RESERVES)


def make_room(database_size: int) -> None:
    """Deletes the oldest backups if that makes room for a new one, but never the newest."""
    pictures = Picture.objects.aggregate(size=Sum("size", default=0))["size"]
    lacking = 2 * database_size + pictures - _room()  # The database is copied, and then packed.
    older = kept()[1:]
    if (short := lacking - sum(backup.size for backup in older)) > 0:
        raise NoRoom(f"Free {short // 2**20 + 1} MB in {settings.DATA_DIR}.")
    while lacking > 0:
        oldest = older.pop()
        oldest.path.unlink(missing_ok=True)
        lacking -= oldest.size


def thin_out() -> None:
    """Keeps the last nights, and the last made by hand, in no more room than they leave free."""
    backups = kept()
    nightly = [backup for backup in backups if not backup.by_hand]
    by_hand = [backup for backup in backups if backup.by_hand]
    for backup in (*nightly[settings.NIGHTLY_BACKUPS or len(nightly) :], *by_hand[1:]):
        backup.path.unlink(missing_ok=True)
    backups = kept()
    while len(backups) > 1 and sum(backup.size for backup in backups) > _room():
        backups.pop().path.unlink(missing_ok=True)


def is_asked_for() -> bool:
    return (folder() / "wanted").exists()


def note_answered() -> None:
    (folder() / "wanted").unlink(missing_ok=True)


def make_now(seconds: float) -> Backup | None:
    """Asks the server for a backup. None if that has failed, or is not ready in `seconds`."""
    asked, deadline = time.time() - 1, time.monotonic() + seconds  # A file's time may lag.
    (made_folder() / "wanted").touch()
    while is_asked_for() and time.monotonic() < deadline:
        time.sleep(0.05)
    fresh = (each for each in kept() if each.by_hand and each.path.stat().st_mtime >= asked)
    return next(fresh, None)


def _changed_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def note_success() -> None:
    (settings.DATA_DIR / "last-backup").touch()
    (folder() / "failed").unlink(missing_ok=True)


def last_success() -> datetime | None:
    """When any backup of this site last finished, even one that the command wrote elsewhere."""
    with suppress(FileNotFoundError):
        return _changed_at(settings.DATA_DIR / "last-backup")
    return None


def note_failure(kind: str, detail: str) -> None:
    with suppress(OSError):  # On a full disk the file stays empty, which says enough.
        (made_folder() / "failed").write_text(f"{kind}\n{detail}", encoding="utf-8")


def failure() -> Failure | None:
    with suppress(FileNotFoundError):
        kind, _line, detail = (folder() / "failed").read_text(encoding="utf-8").partition("\n")
        return Failure(_changed_at(folder() / "failed"), kind or NoRoom.kind, detail)
    return None
