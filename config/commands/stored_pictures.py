"""Deleting the pictures that nothing shows any more.

A storage may hold other people's files, and need not be able to list or date its own. So the site
keeps a ledger of its pictures in the data folder, and deletes no others. The ledger has a file for
each: empty while the picture is in use, and then holding the time when it was found not to be.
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
    tables = connections[alias].introspection.table_names()  # A backup may be of an older database.
    names: set[str] = set()
    for model, field in FIELDS:
        if model._meta.db_table in tables:
            # A portrait or a banner is a Picture only for the quota: its owner's field keeps it.
            own = {f"{field}__startswith": f"{IN_TEXTS}/"} if model is Picture else {}
            names.update(
                model._base_manager.using(alias).filter(**own).values_list(field, flat=True)
            )
    return names - {""}


def keep_all() -> IO[str]:
    """No picture is deleted while this file is open."""
    return locks.take(settings.DATA_DIR / "pictures-lock", alone=False, wait=True)


def note_each_upload() -> None:
    """A picture can be stored and replaced between one pruning and the next."""
    picture_stored.connect(_note_upload)


def _note_upload(name: str, **_: Any) -> None:
    with suppress(OSError):  # The next pruning notes it, if it is in use.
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
    """Where the pictures are, unless OPENPHASE_STORAGE has put them elsewhere."""
    uploads = Path(settings.DATA_DIR) / "uploads"
    return uploads if getattr(default_storage, "location", None) == str(uploads) else None


def _in_own_folder() -> set[str]:
    """The data folder is this site's alone, so there even a picture not in the ledger is ours."""
    if (uploads := _own_folder()) is None:
        return set()
    real = (path for path in uploads.glob("*/*") if path.resolve() == path)
    names = (path.relative_to(uploads).as_posix() for path in real)
    return set(filter(_OUR_NAME.fullmatch, names))


def delete_unused() -> None:
    if not User.objects.exists():
        return  # A lost DATABASE_URL gives an empty database, in which no picture is in use.
    if is_copy() and not _own_folder():
        return  # The real site may share this storage, and still show them.
    try:
        lock = locks.take(settings.DATA_DIR / "pictures-lock", alone=True, wait=False)
    except BlockingIOError:
        return  # A backup is under way, or another process is pruning.
    with lock:
        for entry in _expired_entries():
            with suppress(FileNotFoundError):
                default_storage.delete(unquote(entry.name))
            entry.unlink()


def _expired_entries() -> list[Path]:
    """Also brings the ledger up to date."""
    used, now, expired = in_use(), int(timezone.now().timestamp()), []
    for name in used | _in_own_folder():
        _note(name)
    for entry in _ledger().glob("*"):
        name, since = unquote(entry.name), entry.read_text()
        if name in used:
            if since:  # A restore has brought it back.
                entry.write_text("")
        elif not re.fullmatch(r"\d+\n", since):
            entry.write_text(f"{now}\n")
        elif now - int(since) > settings.UNUSED_FILE_DAYS * 24 * 3600:
            expired.append(entry)
    return expired
