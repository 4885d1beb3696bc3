from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.apps import AppConfig
from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.utils.translation import gettext_lazy as _

# The feature packages in dependency order: each may import only those listed before it.
FEATURES = ("clocks", "world", "table", "accounts", "transfer", "moderation")


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        connection_created.connect(_watch_transactions)
        connection_created.connect(_turn_off_jit)
        import_module("games.core_kinds")
        for feature in FEATURES:
            for part in ("kinds", "hooks"):
                if find_spec(name := f"games.{feature}.{part}"):
                    import_module(name)


def _turn_off_jit(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """PostgreSQL overrates the cost of the filters, and compiles for 150 ms to run for 4."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off")


def _watch_transactions(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    if connection.vendor == "sqlite" and _close_failed_begin not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, _close_failed_begin)


def _close_failed_begin(
    execute: Callable[..., Any], sql: str, params: Any, many: bool, context: dict[str, Any]
) -> Any:
    """Closes the cursor of a transaction that gave up waiting for SQLite's write lock.

    Django leaves it to the garbage collector, which may run in the thread that holds the lock.
    Python 3.11 then waits for the cursor's own thread, and deadlocks if that one wants the lock.
    """
    try:
        return execute(sql, params, many, context)
    except OperationalError:
        if sql.startswith("BEGIN"):
            context["cursor"].close()
        raise
