"""The forms in which a GM edits the rules. Field names are data paths, as in `stats-0-name`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from games.rules.homebrew.blanks import MOST_ROWS, Blank
from games.rules.rulebook import Typed
from games.rules.translatable import Phrase

_IN_A_ROW = re.compile(rf"({'|'.join(MOST_ROWS)})-([0-9]{{1,2}})-(\w+)")


def nested(typed: Typed) -> dict[str, Any]:
    """Nest flat form fields like `stats-0-name`, and apply any add-row or remove-row button."""
    data: dict[str, Any] = {name: value for name, value in typed.items() if name not in MOST_ROWS}
    lists: dict[str, dict[int, dict[str, str]]] = {key: {} for key in MOST_ROWS}
    for name, value in typed.items():
        if found := _IN_A_ROW.fullmatch(name):
            lists[found[1]].setdefault(int(found[2]), {})[found[3]] = value
    edit = typed.get("edit", "")
    for key, rows in lists.items():
        data[key] = [rows[place] for place in sorted(rows) if edit != f"remove-{key}-{place}"]
        if edit == f"add-{key}" and len(rows) < MOST_ROWS[key]:
            data[key].append({})
    return data


def without_unused_rows(data: dict[str, Any], blanks: Mapping[str, Iterable[Blank]]) -> None:
    """Drop the form rows that were added but never filled in, so they do not fail validation."""
    for key, wanted in blanks.items():
        data[key] = [
            row
            for row in data[key]
            if row.get("id") or any(_shown(row, blank) != _shown({}, blank) for blank in wanted)
        ]


def _shown(data: Mapping[str, Any], blank: Blank) -> str:
    value = data.get(blank.key, blank.default)
    return "" if value is None or value is False else str(value)


@dataclass(frozen=True)
class Control:
    name: str
    blank: Blank
    value: str
    fault: Phrase | None
    focused: bool


@dataclass(frozen=True)
class Row:
    path: str
    id: str
    controls: list[Control]


@dataclass(frozen=True)
class RowList:
    key: str
    rows: list[Row]
    has_room: bool
    fault: Phrase | None


@dataclass(frozen=True)
class Form:
    data: Mapping[str, Any]
    faults: Mapping[str, Phrase]

    def controls(self, blanks: Iterable[Blank]) -> dict[str, Control]:
        return {blank.key: self._control(self.data, blank, "") for blank in blanks}

    def _control(self, data: Mapping[str, Any], blank: Blank, path: str) -> Control:
        name = path + blank.key
        just_added = not data and blank.key == "name"
        focused = just_added or name == next(iter(self.faults), None)
        return Control(name, blank, _shown(data, blank), self.faults.get(name), focused)

    def rows(self, key: str, blanks: Iterable[Blank]) -> RowList:
        rows = [
            Row(
                f"{key}-{place}",
                str(row.get("id", "")),
                [self._control(row, blank, f"{key}-{place}-") for blank in blanks],
            )
            for place, row in enumerate(self.data[key])
        ]
        return RowList(key, rows, len(rows) < MOST_ROWS[key], self.faults.get(key))
