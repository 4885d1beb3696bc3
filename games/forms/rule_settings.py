from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext

from games.actions.versions import Fact, Version
from games.forms.fields import LineField
from games.models.labels import translated
from games.rules.settings import Choice, Row, Rows

EMPTY_ROWS = 3
LONGEST_NAME = 40


def choice_field(setting: Choice, chosen: object) -> forms.Field:
    return forms.ChoiceField(
        label=gettext(setting.label),
        help_text=translated(setting.note),
        initial=str(chosen),
        choices=[(str(value), gettext(label)) for value, label in setting.choices],
    )


class RowsEditor:
    def __init__(self, setting: Rows, stored: list[Row], data: Mapping[str, Any] | None) -> None:
        self.setting, self.stored = setting, stored
        in_use = setting.in_use(stored)
        empty: list[Row] = [{"id": -number} for number in range(1, EMPTY_ROWS + 1)]
        offered = [*in_use, *empty[: setting.most - len(in_use)]]
        # Bind a submitted form to the table rows that it contains and not to the current ones,
        # as another GM may have added or removed rows since the page was loaded.
        sent = (row for row in (*stored, *empty) if self.field_name(row, "name") in (data or ()))
        self.rows = offered if data is None else list(sent)
        self.keys = ["name", *(column.name for column in setting.columns)]

    def field_name(self, row: Row, key: str) -> str:
        line = row["id"] if row["id"] > 0 else f"new{-row['id']}"
        return f"list_{self.setting.name}-{line}-{key}"

    def fields(self) -> Iterator[tuple[str, forms.Field]]:
        for row in self.rows:
            for key in self.keys:
                field = self._field(key)
                field.initial = self._shown(row, key)
                yield self.field_name(row, key), field

    def _shown(self, row: Row, key: str) -> object:
        value = row.get(key)
        return translated(self.setting.label_of(row, key)) if isinstance(value, str) else value

    def _field(self, key: str) -> forms.Field:
        column = next((column for column in self.setting.columns if column.name == key), None)
        label = gettext(column.label if column else self.setting.name_label)
        if column is None or column.values is None:
            return LineField(label=label, max_length=LONGEST_NAME, required=False)
        return forms.IntegerField(
            label=label, min_value=column.values[0], max_value=column.values[-1], required=False
        )

    def facts(self) -> Iterator[tuple[str, Fact]]:
        for name, field in self.fields():
            yield name, Fact(field.label, field.to_python(field.initial))

    def lines(self, form: forms.BaseForm) -> list[list[forms.BoundField]]:
        return [[form[self.field_name(row, key)] for key in self.keys] for row in self.rows]

    def check(self, form: forms.BaseForm) -> None:
        for name, *rest in self.lines(form):
            is_new = name.field.initial is None
            if is_new and not name.data.strip() and any(field.data for field in rest):
                form.add_error(name.name, gettext("Give it a name."))

    def gather(self, typed: dict[str, Any], version: Version) -> None:
        """Replaces a form's cell values for a table of rules with the whole table, if edited."""
        edits: dict[int, Row] = defaultdict(dict)
        for row in self.rows:
            cells = {self.field_name(row, key): key for key in self.keys}
            sent = {name: typed.pop(name) for name in cells if name in typed}
            for name, value in version.edited(sent).items():
                edits[row["id"]][cells[name]] = value
        if edits:
            typed[f"rule_{self.setting.name}"] = self.setting.edited(self.stored, edits)
