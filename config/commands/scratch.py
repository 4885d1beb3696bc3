"""Temporary folders for backups and restores. Abandoned ones hold a database, so are deleted."""

import os
import re
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from config import locks

_PREFIX = "tmp-openphase-"
_LOCK, _LOCKED = "lock", "locked"
_PLACES = "backup-folders"  # A file in the data folder that lists where backups were written.

# Python's default name for a temporary folder. Clean-up deletes a folder named like this only if it
# holds an Openphase database and nothing but a backup's working files.
_USUAL_NAME = re.compile(r"tmp[a-z0-9_]{8}")
_USUAL_CONTENTS = re.compile(
    r"database\.sqlite3(-wal|-shm|-journal)?|archive\.zip|secret-key|uploads"
)


@contextmanager
def folder_in(place: Path) -> Iterator[Path]:
    _sweep(place)
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=place) as name, ExitStack() as held:
        folder = Path(name)
        with suppress(OSError):  # Go on without a file lock on network drives that have none.
            held.enter_context(locks.take(folder / _LOCK, alone=True, wait=False))
            if locks.AVAILABLE:
                (folder / _LOCKED).touch()
        with suppress(OSError):
            if place.resolve() not in _places():
                with (settings.DATA_DIR / _PLACES).open("ab") as file:
                    file.write(os.fsencode(place.resolve()) + b"\n")
        yield folder


def remove_abandoned() -> None:
    for place in _places():
        _sweep(place)


def _places() -> list[Path]:
    try:
        lines = (settings.DATA_DIR / _PLACES).read_bytes().splitlines()
    except OSError:
        lines = []
    return [settings.DATA_DIR, *(Path(os.fsdecode(line)) for line in lines if line)]


def _sweep(place: Path) -> None:
    """Deletes abandoned scratch folders, skipping any that cannot be read, locked or recognised."""
    with suppress(OSError):
        for folder in list(place.glob("tmp*")):
            with suppress(OSError, sqlite3.Error):
                if _is_ours(folder) and _is_abandoned(folder):
                    shutil.rmtree(folder)


def _is_ours(folder: Path) -> bool:
    if folder.is_symlink() or (sys.platform != "win32" and folder.stat().st_uid != os.geteuid()):
        return False
    if _USUAL_NAME.fullmatch(folder.name):
        return _holds_only_a_snapshot(folder)
    return bool(re.fullmatch(rf"{_PREFIX}[a-z0-9_]{{8}}", folder.name))


def _holds_only_a_snapshot(folder: Path) -> bool:
    if not all(_USUAL_CONTENTS.fullmatch(path.name) for path in folder.iterdir()):
        return False
    address = (folder / "database.sqlite3").resolve().as_uri() + "?mode=ro&immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as snapshot:
        query = "SELECT 1 FROM sqlite_master WHERE name = 'games_campaign'"
        return snapshot.execute(query).fetchone() is not None


def _is_abandoned(folder: Path) -> bool:
    if (folder / _LOCKED).exists():
        try:
            locks.take(folder / _LOCK, alone=True, wait=False).close()
        except BlockingIOError:
            return False
        return True
    touched = max(path.stat().st_mtime for path in (folder, *folder.iterdir()))
    return timezone.now().timestamp() - touched > settings.UNUSED_FILE_DAYS * 24 * 3600
