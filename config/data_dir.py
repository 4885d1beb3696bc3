import math
import os
import secrets
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from config import locks
from config.launch import CannotStart

KEY_FILE = "secret-key"
LEAST_KEY_LENGTH = 50
_SPARE_MB = 10


def prepare(folder: Path) -> Path:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CannotStart(
            f"Cannot write to the data folder {folder} ({error.strerror}): "
            "fix its permissions, or choose another with --data-dir."
        ) from None
    return folder.resolve()


def secret_key(folder: Path) -> str:
    if not (folder / KEY_FILE).exists():
        with lock_for_set_up(folder):
            if not (folder / KEY_FILE).exists():
                write_key(folder, secrets.token_urlsafe(50))
    try:
        return (folder / KEY_FILE).read_text().strip()
    except OSError as error:
        raise CannotStart(
            f"Cannot read {folder / KEY_FILE} ({error.strerror}): run as its owner."
        ) from None


def write_key(folder: Path, key: str, name: str = KEY_FILE) -> None:
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
        file.write(key)
    put_in_place(Path(file.name), folder / name)


def put_in_place(file: Path, target: Path) -> None:
    """Syncs and renames a file, so that even a power cut leaves no half-written target."""
    with file.open("rb+") as written:
        os.fsync(written.fileno())
    file.replace(target)
    if sys.platform != "win32":
        with suppress(OSError):  # Skip fsync of the folder on file systems that refuse it.
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def require_room(folder: Path, size: float) -> None:
    needed, free = math.ceil(size / 2**20) + _SPARE_MB, shutil.disk_usage(folder).free // 2**20
    if free < needed:
        raise CannotStart(
            f"This needs {needed} MB of free space in {folder}, which has {free} MB: "
            f"free {needed - free} MB more and try again.",
            "no_room",
        )


def lock_for_set_up(folder: Path) -> IO[str]:
    """Makes processes that start together take turns, so that only one sets the site up."""
    return locks.take(folder / "start-lock", alone=True, wait=True)


def lock_for_use(folder: Path, *, alone: bool, advice: str = "stop it first") -> IO[str]:
    """Locks the data folder. Servers with Redis share the lock; a restore needs it alone."""
    try:
        return locks.take(folder / "lock", alone=alone, wait=False)
    except BlockingIOError:
        raise CannotStart(f"Another Openphase process is using {folder}: {advice}.") from None
