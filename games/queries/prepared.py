"""Saves building a query again, which takes the ORM far longer than the database takes to run it.

Only the SQL is remembered. The rows are read afresh on every call.
"""

import sys
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
Args = TypeVarTuple("Args")


def _holds_a_row(value: object) -> bool:
    return isinstance(value, Model) or (isinstance(value, tuple) and any(map(_holds_a_row, value)))


@lru_cache(maxsize=16_384)
def _compiled(build: Callable[..., QuerySet[Any]], *args: Hashable) -> tuple[Any, str, Any]:
    if _holds_a_row(args):
        raise TypeError("A row cannot key a prepared query: it equals its own outdated copies.")
    rows = build(*args)
    try:
        sql, params = rows.query.sql_with_params()
    except EmptyResultSet:  # Its filters can match nothing, so the ORM writes no SQL.
        sql, params = "", ()
    return rows.model, sys.intern(sql), params  # Most users' queries differ only in parameters.


def prepared(build: Callable[[*Args], QuerySet[Row]]) -> Callable[[*Args], list[Row]]:
    """Turns a function that builds a queryset into one that returns its rows.

    The queryset must depend on nothing but the arguments, which are plain values or tuples of them.
    It runs through `raw`, so it cannot use `select_related`, and annotations come as the database
    gives them: a boolean may be 0 or 1.
    """

    @wraps(build)
    def run(*args: *Args) -> list[Row]:
        model, sql, params = _compiled(build, *args)
        return list(model._default_manager.raw(sql, params)) if sql else []

    return run


def prepared_values(
    build: Callable[[*Args], QuerySet[Any, Any]],
) -> Callable[[*Args], list[tuple[Any, ...]]]:
    """The same for a `values_list`. No field converts its values, so it suits numbers and texts."""

    @wraps(build)
    def run(*args: *Args) -> list[tuple[Any, ...]]:
        _model, sql, params = _compiled(build, *args)
        if not sql:
            return []
        with connection.cursor() as cursor:
            cursor.execute(sql, params)
            return list(cursor.fetchall())

    return run
