import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import DatabaseError, connections, transaction
from django.db.migrations.executor import MigrationExecutor

from config.launch import CannotStart
from config.settings import sqlite_database

# These create what no model describes.
_MIGRATIONS_WITH_SQL = ("0002_search_index", "0034_world_indexes")


class MigrationState(NamedTuple):
    exists: bool
    behind: bool


def is_sqlite() -> bool:
    return connections["default"].vendor == "sqlite"


def migration_state(alias: str = "default") -> MigrationState:
    """Raises CannotStart if the database cannot be opened, or a newer release has migrated it."""
    try:
        executor = MigrationExecutor(connections[alias])
    except DatabaseError as error:
        raise CannotStart.without_database(error) from None
    applied = executor.loader.applied_migrations
    if any(
        app == "games" and (app, name) not in executor.loader.disk_migrations
        for app, name in applied
    ):
        raise CannotStart(
            "This data comes from a newer Openphase: upgrade Openphase first.", "newer"
        )
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    return MigrationState(exists=bool(applied), behind=bool(plan))


def size() -> int:
    query = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        if is_sqlite()
        else "SELECT pg_database_size(current_database())"
    )
    with connections["default"].cursor() as cursor:
        cursor.execute(query)
        return int(cursor.fetchone()[0])


class _MigrateInTransaction(migrate.Command):
    def migration_progress_callback(self, action: str, *details: Any, **more: Any) -> None:
        # PostgreSQL refuses to alter a table that has deferred foreign key checks pending.
        if action == "apply_success":
            connections["default"].check_constraints()


@transaction.atomic
def migrate_in_one_transaction() -> None:
    """Migrating in one transaction needs PostgreSQL: Django cannot alter SQLite tables in one."""
    call_command(_MigrateInTransaction(), verbosity=0)
    connections["default"].check_constraints()


@contextmanager
def _as_default(alias: str) -> Iterator[None]:
    """Makes `alias` the default database, as some libraries' migrations ignore any other."""
    site, connections["default"] = connections["default"], connections[alias]
    try:
        yield
    finally:
        connections["default"] = site


def migrate_file(path: Path) -> None:
    """Migrates and compacts a scratch SQLite file. A failure leaves the file unusable."""
    with temporary_alias(path) as alias:
        if not migration_state(alias).behind:
            return
        with _as_default(alias):
            call_command("migrate", database=alias, verbosity=0)
    compact = path.with_stem("compact")
    copy_compactly(path, compact)
    compact.replace(path)


def create_file(path: Path) -> None:
    """Gives an empty scratch SQLite file today's tables, without replaying the migrations."""
    with temporary_alias(path) as alias, _as_default(alias):
        with connections[alias].schema_editor(atomic=False) as editor:
            for model in current_apps.get_models():
                if model._meta.managed and not model._meta.proxy:
                    editor.create_model(model)
            for name in _MIGRATIONS_WITH_SQL:
                for statement in import_module(f"games.migrations.{name}").CREATE["sqlite"]:
                    editor.execute(statement)
        call_command("migrate", database=alias, verbosity=0, fake=True)
        # With nothing left to apply, this only adds the content types and permissions.
        call_command("migrate", database=alias, verbosity=0)


def take_snapshot(target: Path) -> None:
    if is_sqlite():
        copy_sqlite(connections["default"].settings_dict["NAME"], target)
        return
    loader = MigrationExecutor(connections["default"]).loader
    with temporary_alias(target) as alias:
        executor = MigrationExecutor(connections[alias])
        plan = [
            (migration, backwards)
            for migration, backwards in executor.migration_plan(loader.graph.leaf_nodes())
            if (migration.app_label, migration.name) in loader.applied_migrations
        ]
        with _as_default(alias):
            apps = executor.migrate([], plan).apps
        copy_rows("default", alias, apps)


def copy_compactly(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as reader:
        reader.execute("VACUUM INTO ?", [str(target)])


def copy_sqlite(source: Path, target: Path) -> None:
    """Copies a consistent snapshot in one transaction, without blocking the source's writers."""
    with closing(sqlite3.connect(source)) as reader, closing(sqlite3.connect(target)) as writer:
        reader.backup(writer)


@contextmanager
def temporary_alias(path: Path) -> Iterator[str]:
    """A database alias for a scratch SQLite file, with no journal and so no rollback."""
    alias, database = "attached", sqlite_database(path)
    database["OPTIONS"]["init_command"] = "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF"
    connections.settings[alias] = connections.configure_settings({"default": database})["default"]
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def copy_rows(source: str, target: str, apps: Apps = current_apps) -> None:
    """Replaces one database's rows with a snapshot of another's, or changes nothing on failure."""
    models = list(apps.get_models(include_auto_created=True))
    reader, writer = connections[source], connections[target]
    with transaction.atomic(source), transaction.atomic(target), writer.cursor() as cursor:
        if reader.vendor == "postgresql":
            reader.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        # Restart the id sequences while emptying the tables. That makes PostgreSQL treat the later
        # changes to them as part of this transaction, so that a failure undoes those too.
        tables = [model._meta.db_table for model in models]
        for statement in writer.ops.sql_flush(no_style(), tables, reset_sequences=True):
            cursor.execute(statement)
        for model in models:
            rows = model._base_manager.using(source).order_by("pk").iterator(500)
            while batch := list(islice(rows, 500)):
                model._base_manager.using(target).bulk_create(batch)
        for statement in writer.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
