"""Rows from the JSON of a file, which anyone may have written."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models
from django.template import TemplateSyntaxError
from django.urls import NoReverseMatch

from games.markup.prose import MOST_IMPORTED
from games.rules.moving import require
from games.rules.names import with_plain_names, without_controls
from games.transfer.sources.dates import YEARS
from games.transfer.sources.messages import damage, damaged_at

Row = TypeVar("Row", bound=models.Model)
# SQLite would take more than PostgreSQL, to which a site may yet move.
_BITS: dict[type, int] = {
    models.BigIntegerField: 62,
    models.PositiveBigIntegerField: 62,
    models.SmallIntegerField: 15,
    models.PositiveSmallIntegerField: 15,
}


@contextmanager
def reading(place: str) -> Iterator[None]:
    try:
        with damaged_at(place):
            yield
    except (
        AssertionError,
        DataError,
        IntegrityError,
        NoReverseMatch,
        StopIteration,
        TemplateSyntaxError,
        ValidationError,
    ) as error:
        raise damage(place) from error


def built(model: type[Row], data: Mapping[str, Any], names: str, **fixed: Any) -> Row:
    """Unsaved. A field that the data lacks, as an older file does, takes its default."""
    row = model(**fixed)
    for name in (name for name in names.split() if name in data):
        field: Any = model._meta.get_field(name)
        setattr(row, name, None if data[name] is None and field.null else _value(field, data[name]))
    return row


def _value(field: Any, raw: Any) -> Any:
    if isinstance(field, models.JSONField):
        require(not field.has_default() or isinstance(raw, type(field.get_default())))
        return with_plain_names(raw, field.name)
    require(raw is not None and not isinstance(raw, list | dict))
    value = field.to_python(raw)
    if isinstance(field, models.CharField):
        value = without_controls(value)
    elif isinstance(field, models.TextField):
        require(len(value) <= MOST_IMPORTED)
    elif isinstance(value, datetime):
        require(value.tzinfo and value.year in YEARS)
    elif isinstance(field, models.IntegerField | models.FloatField):
        require(abs(value) < 2 ** _BITS.get(type(field), 31))
    require(not field.choices or value in dict(field.flatchoices))
    field.run_validators(value)
    return value


def names(raw: Any) -> list[str]:
    require(isinstance(raw, list) and all(isinstance(name, str) for name in raw))
    return list(raw)
