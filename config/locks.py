"""Locks between processes. One lasts while its file is open, so it ends with a killed holder."""

import sys
from pathlib import Path
from typing import IO

AVAILABLE = sys.platform != "win32"


def take(path: Path, *, alone: bool, wait: bool) -> IO[str]:
    """Raises BlockingIOError if it would have to wait and may not."""
    try:
        file = path.open("a")
    except PermissionError:
        file = path.open()  # A command that root ran has made it.
    if sys.platform != "win32":
        import fcntl

        kind = fcntl.LOCK_EX if alone else fcntl.LOCK_SH
        try:
            fcntl.flock(file, kind if wait else kind | fcntl.LOCK_NB)
        except OSError:
            file.close()
            raise
    return file
