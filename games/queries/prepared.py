"""Saves building a query again, which takes the ORM far longer than the database takes to run it.

Only the SQL is remembered. The rows are read afresh on every call.
"""

import sys
from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, TypeVarTuple

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
Args = TypeVarTuple("Args")


def _holds_a_row(value: object) -> bool:
    return isinstance(value, Model) or (isinstance(value, tuple) and any(map(_holds_a_row, value)))


@lru_cache(maxsize=4096)
def _compiled(build: Callable[..., QuerySet[Any]], *args: Hashable) -> tuple[Any, str, Any]:
    if _holds_a_row(args):
        raise TypeError("A row cannot key a prepared query: it equals its own outdated copies.")
    rows = build(*args)
    sql, params = rows.query.sql_with_params()
    return rows.model, sys.intern(sql), params  # Most users' queries differ only in parameters.


def prepared(build: Callable[[*Args], QuerySet[Row]]) -> Callable[[*Args], list[Row]]:
    """Turns a function that builds a queryset into one that returns its rows.

    The queryset must depend on nothing but the arguments, which are plain values or tuples of them,
    and must not be empty by its very filters. It runs through `raw`, so it cannot use `values` or
    `select_related`, and annotations come as the database gives them: a boolean may be 0 or 1.
    """

    @wraps(build)
    def run(*args: *Args) -> list[Row]:
        model, sql, params = _compiled(build, *args)
        return list(model._default_manager.raw(sql, params))

    return run
