from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.translatable import Verbatim, _

Row = dict[str, Any]
MOST_REMOVED = 50


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    choices: tuple[tuple[Any, str], ...]
    note: str = ""  # A warning about the effects of changing this setting, shown beforehand.

    @property
    def default(self) -> Any:
        return self.choices[0][0]


@dataclass(frozen=True)
class Column:
    """A column of a `Rows` setting: a number in `values`, or else short text. It may be empty."""

    name: str
    label: str
    values: range | None = None


@dataclass(frozen=True)
class Rows:
    """A list that the GM writes. Each row has an `id`, a `name` and a value for each column.

    Sheets know a row by its id, so renaming it loses nothing. One that is removed stays in the
    list as `removed`, and comes back as it was if its name is added again.
    """

    name: str
    label: str
    name_label: str
    columns: tuple[Column, ...] = ()
    note: str = ""
    most: int = 12
    # The rows that this list setting starts with. Their text is translated until the GM edits it.
    starter: tuple[Row, ...] = ()

    @property
    def default(self) -> list[Row]:
        return [dict(row) for row in self.starter]

    def label_of(self, row: Row, key: str) -> str:
        ours = any((given["id"], given[key]) == (row["id"], row[key]) for given in self.starter)
        return str(row[key]) if ours else Verbatim(row[key] or "")

    @property
    def is_all_words(self) -> bool:
        return bool(self.columns) and not any(column.values for column in self.columns)

    @staticmethod
    def in_use(rows: Sequence[Row]) -> list[Row]:
        return [row for row in rows if not row.get("removed")]

    def edited(self, rows: Sequence[Row], changes: Mapping[int, Row]) -> list[Row]:
        """Edit a list setting's rows, by id. A new id adds a row; a blank name removes one."""
        by_id = {row["id"]: dict(row) for row in rows}
        added = []
        for row_id, change in changes.items():
            if row_id not in by_id:
                added.append(change)
            elif change.get("name") == "":
                by_id[row_id]["removed"] = True
            else:
                by_id[row_id] = self._restored(by_id[row_id]) | change
        removed = {name_key(row["name"]): i for i, row in by_id.items() if row.get("removed")}
        for change in filter(lambda change: change.get("name"), added):
            row_id = removed.pop(name_key(change["name"]), None) or max(by_id, default=0) + 1
            blank = {"id": row_id, **{column.name: None for column in self.columns}}
            by_id[row_id] = self._restored(by_id.get(row_id, blank)) | change
        self._vet(self.in_use(list(by_id.values())))
        forgotten = [i for i, row in by_id.items() if row.get("removed")][:-MOST_REMOVED]
        return [row for row_id, row in by_id.items() if row_id not in forgotten]

    @staticmethod
    def _restored(row: Row) -> Row:
        return {key: value for key, value in row.items() if key != "removed"}

    def _vet(self, rows: list[Row]) -> None:
        keys = [name_key(row["name"]) for row in rows]
        if twice := next((r["name"] for r in rows if keys.count(name_key(r["name"])) > 1), None):
            raise Refusal("twice", _("“%(name)s” is in the list twice."), name=twice)
        if len(rows) > self.most:
            raise Refusal("too_many", _("This list takes %(most)s at most."), most=self.most)


Setting = Choice | Rows
