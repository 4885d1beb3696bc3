"""A backup that is sent to a new site's first page. `config.commands.moving_in` restores it.

Its state is in files, as the database is what gets replaced.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile

from config.identity import ROW as IDENTITY
from games.models import DutyState, User
from games.queries.disk import spare_room
from games.rules.refusal import Refusal
from games.rules.translatable import _

_FAULTS = {
    "damaged": _(
        "This file is damaged, or is not a backup of a whole site. Nothing was changed. Download "
        "it from the old site again."
    ),
    "newer": _("This backup is from a newer Openphase. Nothing was changed. Upgrade this site."),
    "no_room": _("This backup is too large for the server's disk. Nothing was changed."),
    "other": _("The backup could not be restored. Nothing was changed."),
}


def folder() -> Path:
    return Path(settings.DATA_DIR) / "restoring"


def archive() -> Path:
    return folder() / "backup.zip"


def site_is_empty() -> bool:
    return not User.objects.exists()


def identity() -> str:
    """Each restore gives the database a new one."""
    return DutyState.objects.filter(name=IDENTITY).values_list("holder", flat=True).first() or ""


def is_under_way() -> bool:
    """True from the upload's end until it fails, or the server has started on the restored site."""
    return (folder() / "under-way").exists()


def most_bytes() -> int:
    """The archive and what it unpacks to are on the disk together."""
    held = archive().stat().st_size if archive().exists() else 0
    return max(0, spare_room(folder()) + held) // 2


def too_large() -> Refusal:
    message = _("This server's disk has room for a backup of %(most)s MB, and this one is larger.")
    return Refusal("too_large", message, most=most_bytes() // 2**20)


def receive(piece: UploadedFile, offset: int) -> None:
    """Stores a piece of the archive at byte `offset`. Sending one again is safe."""
    if offset + (piece.size or 0) > most_bytes():
        clear()
        raise too_large()
    folder().mkdir(mode=0o700, exist_ok=True)
    (folder() / "fault").unlink(missing_ok=True)
    with archive().open("ab") as file:
        if file.tell() < offset:
            raise Refusal("gap", _("A part of the file was lost on the way. Send it again."))
        file.truncate(offset)
        file.writelines(piece.chunks())


def begin() -> None:
    if not archive().exists():
        raise Refusal("no_file", _("Choose a file."))
    (folder() / "under-way").touch()


def fail(kind: str, detail: str) -> None:
    archive().unlink(missing_ok=True)  # First, as the disk may be full.
    with suppress(OSError):
        (folder() / "fault").write_text(f"{kind}\n{detail}", encoding="utf-8")
    (folder() / "under-way").unlink(missing_ok=True)


def fault() -> tuple[str, str] | None:
    """Why the last restore failed: a message to translate, and the details in English."""
    with suppress(FileNotFoundError):
        kind, _line, detail = (folder() / "fault").read_text(encoding="utf-8").partition("\n")
        return _FAULTS.get(kind, _FAULTS["other"]), "" if kind == "damaged" else detail
    return None


def note_start() -> None:
    """A restore that has finished is forgotten. One that was cut short will run again."""
    if not (archive().exists() and site_is_empty()):
        clear()


def clear() -> None:
    shutil.rmtree(folder(), ignore_errors=True)
