"""Backups. An archive is a zip with an SQLite file in it, whichever database the site runs on."""

import json
import sqlite3
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.utils import timezone

from config import data_dir
from config.commands import database, scratch, stored_pictures
from config.launch import CannotStart
from config.server import assets
from games.moderation.actions import backups

FORMAT = 1
MANIFEST, DATABASE, UPLOADS = "manifest.json", "database.sqlite3", "uploads/"


def back_up(target: Path) -> None:
    assets.check_upload_storage()
    if not database.migration_state().exists:
        raise CannotStart(
            f"There is no site in {settings.DATA_DIR}: name its folder with --data-dir."
        )
    write_archive(target)
    with suppress(OSError):
        backups.note_success()


def write_archive(target: Path, *, pictures: bool = True) -> None:
    try:
        with stored_pictures.keep_all(), scratch.folder_in(target.parent) as folder:
            snapshot, partial = folder / DATABASE, folder / "archive.zip"
            database.take_snapshot(snapshot)
            partial.touch(mode=0o600)
            _pack(partial, snapshot, _upload_names(snapshot) if pictures else [])
            data_dir.put_in_place(partial, target)
    except (OSError, sqlite3.OperationalError) as error:
        raise CannotStart(
            f"Cannot write {target} ({error}): check the folder and its free space."
        ) from None
    except OperationalError as error:
        raise CannotStart(
            f"Cannot copy the database ({str(error).splitlines()[0]}): check that its server is "
            "running, and the free space."
        ) from None


def _upload_names(snapshot: Path) -> list[str]:
    with database.temporary_alias(snapshot) as alias:
        return sorted(stored_pictures.in_use(alias))


@contextmanager
def storage_explained(verb: str, name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # File storage backends share no error class, so catch all.
        raise CannotStart(
            f"Cannot {verb} the picture {name} ({error}): check the uploads folder, or "
            "OPENPHASE_STORAGE and its keys, and try again."
        ) from None


def stored_picture(name: str) -> bytes | None:
    with storage_explained("read", name):
        if not default_storage.exists(name):
            return None
        with default_storage.open(name) as picture:
            return bytes(picture.read())


def _pack(path: Path, snapshot: Path, pictures: list[str]) -> None:
    uploads = []
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in pictures:
            if (picture := stored_picture(name)) is None:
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
            # An older release refuses a backup that bears a newer version number.
            "version": "earlier" if database.migration_state().behind else version("openphase"),
            "made": timezone.now().isoformat(),
            "uploads": uploads,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
