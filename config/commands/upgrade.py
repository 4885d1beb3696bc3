"""An upgrade of the site's database either finishes or changes nothing."""

import re
import sqlite3
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import OperationalError, connection
from django.utils import timezone

from config import data_dir
from config.commands import backup, database, scratch
from config.launch import CannotStart, UpgradeFailed, launch

_ADVISORY_LOCK = 0x09E7_94A5
# An SQLite upgrade needs room for three times the data (the migrated copy, the backup and the
# journal), plus half for what the migrations add.
_SQLITE_ROOM = 3.5
# The pre-upgrade backup's name has no date until the upgrade is done, so a retry replaces it.
_UNDATED_COPY = "upgrade-original"
_COPY_NAME = re.compile(r"before-migration-(\d{8}-\d{6})\.(zip|sqlite3(-wal|-shm|-journal)?)")
_COPY_TIME = "%Y%m%d-%H%M%S"


def run() -> None:
    """Migrates the database if needed. The caller must hold the data folder's set-up lock."""
    with _one_machine_at_a_time():
        exists, behind = database.migration_state()
        if behind:
            advice = "stop it first, as the database has to be upgraded"
            with data_dir.lock_for_use(settings.DATA_DIR, alone=True, advice=advice), _explained():
                _upgrade(exists)
    for copy in _undated_copies():
        dated = copy.with_stem(f"before-migration-{timezone.now():{_COPY_TIME}}")
        copy.replace(dated)
        print(f"The database is upgraded. {dated} holds it as it was.")


def _undated_copies() -> list[Path]:
    return list(settings.DATA_DIR.glob(f"{_UNDATED_COPY}.*"))


@contextmanager
def _one_machine_at_a_time() -> Iterator[None]:
    """Takes a PostgreSQL advisory lock, so that only one machine upgrades a shared database."""
    if not database.is_sqlite():
        database.migration_state()  # Raises a readable error if the database is down.
        connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
    try:
        yield
    finally:
        connection.close()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
        return
    except CannotStart as error:
        reason = str(error)
    except (OSError, sqlite3.OperationalError, OperationalError) as error:
        reason = (
            f"Cannot write ({str(error).splitlines()[0]}): check the free space in "
            f"{settings.DATA_DIR}, and the database's."
        )
    except Exception:
        traceback.print_exc()
        reason = "Please report the error above."
    raise UpgradeFailed(
        f"The upgrade has changed nothing, so the earlier release still starts. {reason}"
    )


def _upgrade(exists: bool) -> None:
    if exists:
        print("Upgrading the database. If this is stopped, nothing changes.", flush=True)
    else:
        print("Creating the database.", flush=True)
    scratch.remove_abandoned()
    for copy in _undated_copies():
        copy.unlink()
    if database.is_sqlite():
        _upgrade_file(exists)
        return
    if exists:
        data_dir.require_room(settings.DATA_DIR, 2 * database.size())
        backup.write_archive(settings.DATA_DIR / f"{_UNDATED_COPY}.zip", pictures=False)
    database.migrate_in_one_transaction()


def _upgrade_file(exists: bool) -> None:
    """Migrates a copy of the SQLite file, then writes it over the live one in one transaction."""
    live = Path(settings.DATABASES["default"]["NAME"])
    kept = settings.DATA_DIR / f"{_UNDATED_COPY}.sqlite3"
    data_dir.require_room(settings.DATA_DIR, _SQLITE_ROOM * database.size())
    connection.close()
    with scratch.folder_in(settings.DATA_DIR) as folder:
        migrated, original = folder / "migrated.sqlite3", folder / "original.sqlite3"
        with closing(sqlite3.connect(live)) as guard:
            # Block writes to the live database while its copy is migrated, or they would be lost.
            guard.execute("BEGIN IMMEDIATE")
            database.copy_compactly(live, migrated)
            if launch.demo and not exists:
                database.create_file(migrated)
            else:
                database.migrate_file(migrated)
            if exists:
                database.copy_compactly(live, original)
                data_dir.put_in_place(original, kept)
        try:
            database.copy_sqlite(migrated, live)
        except sqlite3.Error:
            # The upgrade failed, so delete its backup to leave the old release disk space to run.
            kept.unlink(missing_ok=True)
            raise


def remove_old_copies() -> None:
    for path in settings.DATA_DIR.glob("before-migration-*"):
        if name := _COPY_NAME.fullmatch(path.name):
            made = datetime.strptime(name[1], _COPY_TIME).replace(tzinfo=UTC)
            if (timezone.now() - made).days >= settings.MIGRATION_COPY_DAYS:
                path.unlink(missing_ok=True)
