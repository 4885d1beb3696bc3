"""Builds model rows from an uploaded file's JSON, which is untrusted."""

from collections.abc import Mapping
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models
from django.template import TemplateSyntaxError
from django.urls import NoReverseMatch

from games.markup.prose import MOST_IMPORTED
from games.rules.moving import require
from games.rules.names import with_plain_names, without_controls
from games.transfer.sources.dates import YEARS
from games.transfer.sources.messages import damaged_at

Row = TypeVar("Row", bound=models.Model)
# Integers must fit PostgreSQL's columns even on SQLite, as a site may switch databases.
_BITS: dict[type, int] = {
    models.BigIntegerField: 62,
    models.PositiveBigIntegerField: 62,
    models.SmallIntegerField: 15,
    models.PositiveSmallIntegerField: 15,
}

# Errors that bad data causes when a row is saved or rendered.
_BAD_DATA = (
    AssertionError,
    DataError,
    IntegrityError,
    NoReverseMatch,
    StopIteration,
    TemplateSyntaxError,
    ValidationError,
)
reading = partial(damaged_at, also=_BAD_DATA)


def built(model: type[Row], data: Mapping[str, Any], names: str, **fixed: Any) -> Row:
    """Builds a validated, unsaved model from imported JSON. Missing fields get their defaults."""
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
