"""A choice among rows that may be too many to list: a few are shown, and the rest searched for."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import QuerySet

from games.forms import sent
from games.queries.paging import shortlist

FIND = "find"  # The name of the button that submits a form only to search a field's choices.


@dataclass(frozen=True)
class Finder:
    name: str
    words: str
    # CSS selectors of other elements to refresh when a user searches a field's choices.
    also: str = ""


def offer(
    form: forms.BaseForm,
    name: str,
    rows: QuerySet[Any],
    by: str,
    keep: Collection[int] = (),
    label: Callable[[Any], str] = str,
    also: str = "",
) -> list[Any]:
    value, field = form[name].value(), form.fields[name]
    values = value if isinstance(value, list | tuple) else [value]
    chosen = filter(None, (sent.optional_number(str(each)) for each in values))
    words = form.data.get(f"{FIND}_{name}", "")
    shown, more = shortlist(rows, by, words, {*keep, *chosen})
    choices = [(row.pk, label(row)) for row in shown]
    if isinstance(field, forms.ModelChoiceField):
        field.queryset = rows
        field.widget.choices = choices
    else:
        field.choices = choices  # type: ignore[attr-defined]
    if more:
        field.finder = form.finder = Finder(f"{FIND}_{name}", words, also)  # type: ignore[attr-defined]
    return shown


def offer_or_drop(form: forms.BaseForm, name: str, choices: dict[int, str]) -> None:
    if choices:
        form.fields[name].choices = choices  # type: ignore[attr-defined]
    else:
        del form.fields[name]
