"""File locks between processes. A lock is freed when its file closes or its holder dies."""

import sys
from pathlib import Path
from typing import IO

AVAILABLE = sys.platform != "win32"


def take(path: Path, *, alone: bool, wait: bool) -> IO[str]:
    """Locks a file. Raises BlockingIOError if it is locked already and `wait` is false."""
    try:
        file = path.open("a")
    except PermissionError:
        file = path.open()  # Open a lock file read-only if need be: root may have created it.
    if sys.platform != "win32":
        import fcntl

        kind = fcntl.LOCK_EX if alone else fcntl.LOCK_SH
        try:
            fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)
        except OSError:
            file.close()
            raise
    return file
