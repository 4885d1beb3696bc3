"""Deleting unused pictures.

A storage may hold other people's files, and may be unable to list or date files. So the site keeps
a ledger of its pictures in the data folder, and deletes no others. The ledger has one file per
picture: empty while the picture is in use, and otherwise holding the time it was found unused.
"""

import re
from contextlib import suppress
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote, unquote

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connections
from django.db.models import Model
from django.utils import timezone

from config import locks
from games.actions.copies import is_copy
from games.actions.pictures import IN_TEXTS, picture_stored
from games.models import Character, Picture, Scene, User

FIELDS: tuple[tuple[type[Model], str], ...] = (
    (Character, "portrait"),
    (Scene, "picture"),
    (Picture, "file"),
    (Picture, "whole"),
)
_OUR_NAME = re.compile(r"(portraits|scenes|pictures)/[0-9a-f]{32}\.webp")


def in_use(alias: str = "default") -> set[str]:
    # Skip missing picture tables, as a database being backed up may be from an older release.
    tables = connections[alias].introspection.table_names()
    names: set[str] = set()
    for model, field in FIELDS:
        if model._meta.db_table in tables:
            # Portraits and banners have Picture rows only for the storage quota, so such a row does
            # not prove that its file is in use.
            own = {f"{field}__startswith": f"{IN_TEXTS}/"} if model is Picture else {}
            names.update(
                model._base_manager.using(alias).filter(**own).values_list(field, flat=True)
            )
    return names - {""}


def keep_all() -> IO[str]:
    """Takes a lock that stops pictures from being deleted until the returned file is closed."""
    return locks.take(settings.DATA_DIR / "pictures-lock", alone=False, wait=True)


def note_each_upload() -> None:
    """Lists each upload for the clean-up of unused pictures, which only deletes listed files."""
    picture_stored.connect(_note_upload)


def _note_upload(name: str, **_: Any) -> None:
    # An upload must not fail because clean-up's list of pictures cannot be written. Clean-up itself
    # adds any picture that it finds in use.
    with suppress(OSError):
        _note(name)


def _ledger() -> Path:
    return Path(settings.DATA_DIR) / "picture-ledger"


def _note(name: str) -> Path:
    entry = _ledger() / quote(name, safe="")
    if not entry.exists():
        _ledger().mkdir(exist_ok=True)
        entry.touch()
    return entry


def _own_folder() -> Path | None:
    uploads = Path(settings.DATA_DIR) / "uploads"
    return uploads if getattr(default_storage, "location", None) == str(uploads) else None


def _in_own_folder() -> set[str]:
    if (uploads := _own_folder()) is None:
        return set()
    real = (path for path in uploads.glob("*/*") if path.resolve() == path)
    names = (path.relative_to(uploads).as_posix() for path in real)
    return set(filter(_OUR_NAME.fullmatch, names))


def delete_unused() -> None:
    if not User.objects.exists():
        # With no users, a missing DATABASE_URL may have pointed us at a new, empty database. Every
        # picture would look unused, so delete none.
        return
    if is_copy() and not _own_folder():
        # A restored copy deletes no remote pictures, as the original site may still use them.
        return
    try:
        lock = locks.take(settings.DATA_DIR / "pictures-lock", alone=True, wait=False)
    except BlockingIOError:
        return
    with lock:
        for entry in _expired_entries():
            with suppress(FileNotFoundError):
                default_storage.delete(unquote(entry.name))
            entry.unlink()


def _expired_entries() -> list[Path]:
    """Records since when each picture is unused. Returns the records of those due for deletion."""
    used, now, expired = in_use(), int(timezone.now().timestamp()), []
    for name in used | _in_own_folder():
        _note(name)
    for entry in _ledger().glob("*"):
        name, since = unquote(entry.name), entry.read_text()
        if name in used:
            if since:
                entry.write_text("")
        elif not re.fullmatch(r"\d+\n", since):
            entry.write_text(f"{now}\n")
        elif now - int(since) > settings.UNUSED_FILE_DAYS * 24 * 3600:
            expired.append(entry)
    return expired
