"""Restoring a backup: it is checked whole, and then replaces the site or changes nothing."""

import json
import os
import secrets
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path, PurePosixPath, PureWindowsPath

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from config import data_dir, identity
from config.commands import database, scratch
from config.commands.backup import (
    DATABASE,
    FORMAT,
    MANIFEST,
    UPLOADS,
    storage_explained,
    stored_picture,
)
from config.launch import CannotStart
from config.server import assets
from games.actions import copies
from games.models import DutyState, User

_MOST_PART_BYTES = 64 * 2**20
_SIGNS_OF_DAMAGE = (
    *(OSError, EOFError, zipfile.BadZipFile, zlib.error, sqlite3.Error),
    RuntimeError,  # A zip with a password, or with a compression that Python lacks.
    *(ValueError, KeyError, TypeError, AttributeError),  # A manifest that is not ours.
)


def restore(source: Path, replace: bool) -> None:
    if not os.access(source, os.R_OK):
        raise CannotStart(
            f"Cannot read {source.absolute()}: check its path, and that this user may read it."
        )
    with data_dir.lock_for_use(settings.DATA_DIR, alone=True):
        replace_site(source, overwrite=replace)


def replace_site(source: Path, *, overwrite: bool) -> None:
    """Replaces the database in one transaction, and then the secret key."""

    def spare_existing_data() -> None:
        if not overwrite and database.migration_state().exists and User.objects.exists():
            raise CannotStart("This site already has data: add --replace to overwrite it.")

    assets.check_upload_storage()
    with _writing_explained(), scratch.folder_in(settings.DATA_DIR) as folder:
        uploads = _unpack(source, folder)
        spare_existing_data()
        database.migrate_file(folder / DATABASE)
        new_identity = _mark_as_a_copy(folder / DATABASE)
        for upload in uploads:
            _store_picture(upload, (folder / UPLOADS / upload).read_bytes())
            (folder / UPLOADS / upload).unlink()
        key = (folder / data_dir.KEY_FILE).read_text()
        spare_existing_data()  # Again, as a server that is running may have got an account.
        identity.leave_key(settings.DATA_DIR, new_identity, key)
        _replace_database(folder / DATABASE)
    identity.adopt_key(settings.DATA_DIR, new_identity)


@contextmanager
def _writing_explained() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError, OperationalError) as error:
        raise CannotStart(
            f"Cannot write the database ({str(error).splitlines()[0]}); nothing was changed: free "
            "some space and try again.",
            "no_room",
        ) from None


def _mark_as_a_copy(snapshot: Path) -> str:
    row = DutyState(identity.ROW, timezone.now(), secrets.token_hex(8))
    with database.temporary_alias(snapshot) as alias:
        row.save(using=alias)
        copies.mark_copy(alias)
    return row.holder


def _replace_database(snapshot: Path) -> None:
    if not database.is_sqlite():
        behind = database.migration_state().behind
        with database.temporary_alias(snapshot) as alias, transaction.atomic():
            if behind:
                database.migrate_in_one_transaction()
            database.copy_rows(alias, "default")
        return
    connection.close()
    live = Path(settings.DATABASES["default"]["NAME"])
    try:
        database.copy_sqlite(snapshot, live)
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        # The old database is too damaged to overwrite, so it is renamed and kept.
        for path in live.parent.glob(f"{live.name}*"):
            path.replace(path.with_name(f"damaged-{path.name}"))
        data_dir.put_in_place(snapshot, live)


def _release(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split(".")[:3] if part.isdigit())


def _unpack(source: Path, folder: Path) -> list[str]:
    """Reads every byte, so that a damaged archive is refused before anything changes."""
    try:
        with zipfile.ZipFile(source) as archive:
            members = _members(archive)
            uploads = _listed_uploads(source, archive, members)
            names = [DATABASE, data_dir.KEY_FILE, *(UPLOADS + name for name in uploads)]
            # Restoring needs disk space for two more copies of the database: journal and live file.
            unpacked = sum(members[name].file_size for name in names)
            data_dir.require_room(settings.DATA_DIR, unpacked + 2.5 * members[DATABASE].file_size)
            for name in names:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(members[name]) as packed, (folder / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
        if len((folder / data_dir.KEY_FILE).read_text().strip()) < data_dir.LEAST_KEY_LENGTH:
            raise ValueError("its secret key is cut short")
        with closing(sqlite3.connect(folder / DATABASE)) as check:
            if check.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise ValueError("its database is damaged")
            check.execute("SELECT count(*) FROM games_user")
    except _SIGNS_OF_DAMAGE as error:
        raise CannotStart(
            f"{source} is not a whole Openphase backup ({error}); nothing was changed: try "
            "another copy.",
            "damaged",
        ) from None
    return uploads


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The archive's files by name, without any folder that holds them all.

    Safari unzips what it downloads, and zipping that again adds such a folder.
    """
    manifests = (name for name in archive.namelist() if PurePosixPath(name).name == MANIFEST)
    root = min(manifests, key=len, default="").removesuffix(MANIFEST)
    members = {member.filename.removeprefix(root): member for member in archive.infolist()}
    # Every file but the database is read into memory whole.
    for name, member in members.items():
        if name != DATABASE and member.file_size > max(_MOST_PART_BYTES, settings.UPLOAD_BYTES):
            raise ValueError(f"{name} is too large")
    return members


def _listed_uploads(
    source: Path, archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo]
) -> list[str]:
    manifest = json.loads(archive.read(members[MANIFEST]))
    ours = _release(version("openphase"))
    if manifest["format"] > FORMAT or _release(manifest["version"]) > ours:
        raise CannotStart(
            f"{source} comes from Openphase {manifest['version']}, which is newer: upgrade first.",
            "newer",
        )
    uploads: list[str] = manifest["uploads"]
    if any(PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts for name in uploads):
        raise ValueError("a file outside the uploads")
    return list(dict.fromkeys(uploads))


def _store_picture(name: str, content: bytes) -> None:
    """Restores a picture to storage, unless an identical file is there.

    Replacing deletes first, so a failure halfway would lose a picture that the site still uses.
    """
    if stored_picture(name) != content:
        with storage_explained("store", name):
            default_storage.delete(name)
            default_storage.save(name, ContentFile(content))
