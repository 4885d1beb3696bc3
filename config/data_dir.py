"""The folder that holds a site: its database, uploads and secret key."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import IO

from config import locks
from config.launch import CannotStart

KEY_FILE = "secret-key"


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


def write_key(folder: Path, key: str) -> None:
    """Whole or not at all, and readable by its owner alone."""
    with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as file:
        file.write(key)
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, folder / KEY_FILE)


def lock_for_set_up(folder: Path) -> IO[str]:
    """Of processes that start at once, one makes what is missing and the rest find it made."""
    return locks.take(folder / "start-lock", alone=True, wait=True)


def lock_for_use(folder: Path, *, alone: bool, advice: str = "stop it first") -> IO[str]:
    """Servers with Redis share a folder; one without, or a restore, needs it alone."""
    try:
        return locks.take(folder / "lock", alone=alone, wait=False)
    except BlockingIOError:
        raise CannotStart(f"Another Openphase process is using {folder}: {advice}.") from None
