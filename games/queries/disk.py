"""Free disk space. Imports and pictures must leave a reserve, so that posting keeps working."""

import errno
import shutil
import sqlite3
from pathlib import Path

from django.db import OperationalError

from games.rules.refusal import Refusal
from games.rules.translatable import _

# The disk space to keep free, in bytes; a small disk keeps only a tenth of its size free.
RESERVE = 256 * 2**20


def disk_full() -> Refusal:
    message = _("The server's disk is nearly full, so this was not stored. Tell the site's owner.")
    return Refusal("disk_full", message)


def spare_room(folder: Path, reserves: int = 1) -> int:
    """The free bytes beyond so many reserves. It may be negative."""
    usage = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists()))
    return usage.free - reserves * min(RESERVE, usage.total // 10)


def require_disk_room(folder: Path, size: int = 0) -> None:
    if size > spare_room(folder):
        raise disk_full()


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    signs = ("disk is full", "disk I/O error", "No space left")
    # A full disk can also surface as sqlite3's own error, as imports use SQLite without Django.
    of_database = isinstance(error, OperationalError | sqlite3.OperationalError)
    return of_database and any(sign in str(error) for sign in signs)
