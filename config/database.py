"""Bringing the database up to date, and copying it."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from config.launch import CannotStart
from config.settings import sqlite_database

_MIGRATION_LOCK = 0x09E7_94A5
_COPY_NAME = re.compile(r"before-migration-(\d{8}-\d{6})\.sqlite3(-wal|-shm|-journal)?")
_COPY_TIME = "%Y%m%d-%H%M%S"


class MigrationState(NamedTuple):
    exists: bool
    behind: bool


def is_sqlite() -> bool:
    return connections["default"].vendor == "sqlite"


def migration_state(alias: str = "default") -> MigrationState:
    """It refuses a database that cannot be opened, or that a newer release has migrated."""
    try:
        executor = MigrationExecutor(connections[alias])
    except DatabaseError as error:
        raise CannotStart(
            f"Cannot open the database ({str(error).splitlines()[0]}): "
            "check DATABASE_URL and that its server is running, or restore a backup."
        ) from None
    applied = executor.loader.applied_migrations
    if any(
        app == "games" and (app, name) not in executor.loader.disk_migrations
        for app, name in applied
    ):
        raise CannotStart("This data comes from a newer Openphase: upgrade Openphase first.")
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return MigrationState(exists=bool(applied), behind=bool(plan))


def migrate() -> None:
    exists, behind = migration_state()
    if not behind:
        return
    if not is_sqlite():
        # Several processes may start at once.
        with connections["default"].cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
            call_command("migrate", verbosity=0)
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
        return
    if exists:
        copy = settings.DATA_DIR / f"before-migration-{timezone.now():{_COPY_TIME}}.sqlite3"
        copy_sqlite(settings.DATABASES["default"]["NAME"], copy)
        print(f"Copied the database to {copy} before upgrading it.")
    call_command("migrate", verbosity=0)


def remove_old_copies() -> None:
    """By age, not by count: an upgrade that keeps failing makes many, and the first matters."""
    for path in settings.DATA_DIR.glob("before-migration-*"):
        if name := _COPY_NAME.fullmatch(path.name):
            made = datetime.strptime(name[1], _COPY_TIME).replace(tzinfo=UTC)
            if (timezone.now() - made).days >= settings.MIGRATION_COPY_DAYS:
                path.unlink(missing_ok=True)


def copy_sqlite(source: Path, target: Path) -> None:
    """One consistent snapshot, written in one transaction, while others go on writing."""
    with closing(sqlite3.connect(source)) as reader, closing(sqlite3.connect(target)) as writer:
        reader.backup(writer)


@contextmanager
def temporary_alias(path: Path) -> Iterator[str]:
    """An alias for an SQLite file, which has no journal beside it once the block ends."""
    alias = "attached"
    connections.settings[alias] = connections.configure_settings(
        {"default": sqlite_database(path)}
    )["default"]
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def copy_rows(source: str, target: str) -> None:
    """Replace all of the target's rows with one snapshot of the source's, or change nothing."""
    models = list(apps.get_models(include_auto_created=True))
    reader, writer = connections[source], connections[target]
    with transaction.atomic(source), transaction.atomic(target), writer.cursor() as cursor:
        if reader.vendor == "postgresql":
            reader.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        for statement in writer.ops.sql_flush(
            no_style(), [model._meta.db_table for model in models]
        ):
            cursor.execute(statement)
        for model in models:
            rows = model._base_manager.using(source).order_by("pk").iterator(500)
            while batch := list(islice(rows, 500)):
                model._base_manager.using(target).bulk_create(batch)
        for statement in writer.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
