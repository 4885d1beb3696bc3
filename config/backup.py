"""Backups. An archive is a zip with an SQLite file in it, whichever database the site runs on."""

import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import OperationalError, connection
from django.utils import timezone

from config import assets, data_dir, database, scratch, stored_pictures
from config.launch import CannotStart
from games.models import User

FORMAT = 1
MANIFEST, DATABASE, UPLOADS = "manifest.json", "database.sqlite3", "uploads/"


def back_up(target: Path) -> None:
    assets.check_upload_storage()
    exists, behind = database.migration_state()
    if not exists:
        raise CannotStart(
            f"There is no site in {settings.DATA_DIR}: name its folder with --data-dir."
        )
    try:
        with stored_pictures.keep_all(), scratch.folder_in(target.parent) as folder:
            snapshot, partial = folder / DATABASE, folder / "archive.zip"
            _take_snapshot(snapshot, behind)
            partial.touch(mode=0o600)
            _pack(partial, snapshot)
            with partial.open("rb+") as written:
                os.fsync(written.fileno())
            partial.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        raise CannotStart(
            f"Cannot write {target} ({error}): check the folder and its free space."
        ) from None
    except OperationalError as error:
        raise CannotStart(
            f"Cannot copy the database ({str(error).splitlines()[0]}): check that its server is "
            "running, and the free space."
        ) from None
    # In a file, as a backup writes nothing to the database. A read-only folder goes without.
    with suppress(OSError):
        settings.BACKUP_STAMP.touch()


def _take_snapshot(snapshot: Path, behind: bool) -> None:
    if database.is_sqlite():
        database.copy_sqlite(settings.DATABASES["default"]["NAME"], snapshot)
        return
    if behind:
        raise CannotStart(
            "The database is older than this Openphase: back up with the old release, or run "
            "`openphase migrate`."
        )
    with database.temporary_alias(snapshot) as alias:
        call_command("migrate", database=alias, verbosity=0)
        database.copy_rows("default", alias)


def _upload_names(snapshot: Path) -> list[str]:
    with database.temporary_alias(snapshot) as alias:
        return sorted(stored_pictures.in_use(alias))


@contextmanager
def _storage_explained(verb: str, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each backend has errors of its own, with no base in common.
        raise CannotStart(
            f"Cannot {verb} the picture {name} ({error}): check the uploads folder, or "
            "OPENPHASE_STORAGE and its keys, and try again."
        ) from None


def _stored_picture(name: str) -> bytes | None:
    with _storage_explained("read", name):
        if not default_storage.exists(name):
            return None
        with default_storage.open(name) as picture:
            return bytes(picture.read())


def _store_picture(name: str, content: bytes) -> None:
    """A sound one is left alone: if the restore fails, the site that remains still needs it."""
    if _stored_picture(name) != content:
        with _storage_explained("store", name):
            default_storage.delete(name)
            default_storage.save(name, ContentFile(content))


def _pack(path: Path, snapshot: Path) -> None:
    uploads = []
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in _upload_names(snapshot):
            if (picture := _stored_picture(name)) is None:
                print(
                    f"Warning: the picture {name} is missing from storage, and so from the backup."
                )
                continue
            archive.writestr(UPLOADS + name, picture, zipfile.ZIP_STORED)
            uploads.append(name)
        archive.write(snapshot, DATABASE)
        archive.writestr(data_dir.KEY_FILE, settings.SECRET_KEY)
        manifest = {
            "format": FORMAT,
            "version": version("openphase"),
            "made": timezone.now().isoformat(),
            "uploads": uploads,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def restore(source: Path, replace: bool) -> None:
    assets.check_upload_storage()
    with (
        data_dir.lock_for_use(settings.DATA_DIR, alone=True),
        scratch.folder_in(settings.DATA_DIR) as folder,
    ):
        uploads = _unpack(source, folder)
        with database.temporary_alias(folder / DATABASE) as alias:
            database.migration_state(alias)
            call_command("migrate", database=alias, verbosity=0)
        if not replace and _holds_a_site():
            raise CannotStart("This site already has data: add --replace to overwrite it.")
        for upload in uploads:
            _store_picture(upload, (folder / UPLOADS / upload).read_bytes())
        _replace_database(folder / DATABASE)
        data_dir.write_key(settings.DATA_DIR, (folder / data_dir.KEY_FILE).read_text())


def _holds_a_site() -> bool:
    return database.migration_state().exists and User.objects.exists()


def _replace_database(snapshot: Path) -> None:
    if not database.is_sqlite():
        database.migrate()
        with database.temporary_alias(snapshot) as alias:
            database.copy_rows(alias, "default")
        return
    connection.close()
    live = Path(settings.DATABASES["default"]["NAME"])
    try:
        database.copy_sqlite(snapshot, live)
    except sqlite3.OperationalError as error:
        raise CannotStart(
            f"Cannot write the database ({error}): free some space and try again."
        ) from None
    except sqlite3.DatabaseError:
        # The old file is too damaged to be written to. Keep it, out of the way.
        for path in live.parent.glob(f"{live.name}*"):
            path.replace(path.with_name(f"damaged-{path.name}"))
        shutil.copy(snapshot, live)


def _release(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split(".")[:3] if part.isdigit())


def _unpack(source: Path, folder: Path) -> list[str]:
    """Reads every byte, so that a damaged archive is refused before anything changes."""
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = json.loads(archive.read(MANIFEST))
            if manifest["format"] > FORMAT or _release(manifest["version"]) > _release(
                version("openphase")
            ):
                raise CannotStart(
                    f"{source} comes from Openphase {manifest['version']}, which is newer: "
                    "upgrade first."
                )
            uploads: list[str] = manifest["uploads"]
            if any(name.startswith("/") or ".." in PurePosixPath(name).parts for name in uploads):
                raise ValueError("a file outside the uploads")
            archive.extractall(
                folder, [DATABASE, data_dir.KEY_FILE, *(UPLOADS + name for name in uploads)]
            )
        with closing(sqlite3.connect(folder / DATABASE)) as check:
            if check.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise ValueError("its database is damaged")
            check.execute("SELECT count(*) FROM games_user")
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
        sqlite3.Error,
    ) as error:
        raise CannotStart(
            f"{source} is not a whole Openphase backup ({error}); nothing was changed: try "
            "another copy."
        ) from None
    return uploads
