"""Queries that are compiled once.

The ORM takes several times longer to build a small query than the database takes to run it, and
a roll sets every open page asking at once. This leans on how Django 5.2 runs a QuerySet.
"""

from collections.abc import Callable
from copy import copy
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

_FIRST_STAND_IN = 2_147_480_000


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Turns a function that builds a query into one that returns its rows.

    Positional arguments are whole numbers or strings, which `build` may put in the query but must
    not compute with or branch on: it is called once, with stand-ins. Keyword arguments choose the
    query's shape, and each combination of them is compiled on its own.
    """

    @cache
    def compiled(count: int, **shape: Any) -> tuple[QuerySet[Any, Row], Any, str, Any]:
        stand_ins = range(_FIRST_STAND_IN, _FIRST_STAND_IN + count)
        queryset = build(*stand_ins, **shape)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return queryset, compiler, sql, parameters

    @wraps(build)
    def run(*values: Any, **shape: Any) -> list[Row]:
        if any(isinstance(value, int) and abs(value) >= 2**63 for value in values):
            return []
        queryset, original, sql, parameters = compiled(len(values), **shape)
        actual = dict(enumerate(values, _FIRST_STAND_IN))
        compiler, rows = copy(original), queryset.all()
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, [_bind(value, actual) for value in parameters])
        rows.query.get_compiler = lambda *args, **options: compiler  # type: ignore[method-assign]
        return list(rows)

    return run


def _bind(parameter: Any, actual: dict[int, Any]) -> Any:
    if isinstance(parameter, str):
        found = (stand_in for stand_in in actual if str(stand_in) in parameter)
        stand_in = next(found, None)
        return parameter.replace(str(stand_in), str(actual[stand_in])) if stand_in else parameter
    return actual.get(parameter, parameter) if isinstance(parameter, int) else parameter
