"""The forms in which a GM edits the rules. Field names are data paths, as in `stats-0-name`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from games.rules.homebrew.editor.blanks import Blank, Fold, Part, Rows, unfolded
from games.rules.rulebook import Typed
from games.rules.translatable import Phrase

Data = dict[str, Any]


def nested(typed: Typed, parts: tuple[Part, ...], edit: str, path: str = "") -> Data:
    """Nest flat form fields like `stats-0-name`, and apply any add-row or remove-row button."""
    data: Data = {name: value for name, value in typed.items() if "-" not in name}
    for rows in (part for part in unfolded(parts) if isinstance(part, Rows)):
        fields: dict[int, dict[str, str]] = {}
        for name, value in typed.items():
            key, place, inner = (*name.split("-", 2), "", "")[:3]
            if key == rows.key and place.isascii() and place.isdigit() and len(place) < 4:
                fields.setdefault(int(place), {})[inner] = value
        here = f"{path}{rows.key}"
        data[rows.key] = listed = [
            nested(fields[place], rows.parts, edit, f"{here}-{place}-")
            for place in sorted(fields)
            if edit != f"remove-{here}-{place}"
        ]
        if edit == f"add-{here}" and len(listed) < rows.most:
            listed.append(_new_row(rows, listed[-1] if listed else {}))
    return data


def _new_row(rows: Rows, last: Data) -> Data:
    # A list that is no use empty, such as a choice's options, starts with a row.
    inner: Data = {part.key: [{}] for part in rows.parts if isinstance(part, Rows)}
    return {"is_new": True, **inner, **{key: last[key] for key in rows.carried if key in last}}


def _shown(data: Mapping[str, Any], blank: Blank) -> str:
    value = data.get(blank.key, blank.default)
    return "" if value is None or value is False else str(value)


def _is_used(data: Mapping[str, Any], part: Blank | Rows) -> bool:
    if isinstance(part, Rows):
        return bool(data.get(part.key))
    return _shown(data, part) not in ("", _shown({}, part))


def without_unused_rows(data: Data, parts: tuple[Part, ...]) -> Data:
    """Drop the form rows that were added but never filled in, so they do not fail validation."""
    data = dict(data)
    for rows in (part for part in unfolded(parts) if isinstance(part, Rows)):
        telling = [part for part in unfolded(rows.parts) if part.key not in rows.carried]
        cleaned = (without_unused_rows(row, rows.parts) for row in data.get(rows.key, ()))
        data[rows.key] = [r for r in cleaned if r.get("id") or any(_is_used(r, p) for p in telling)]
    return data


@dataclass(frozen=True)
class Control:
    name: str
    blank: Blank
    value: str
    fault: Phrase | None
    focused: bool
    template = "control"


@dataclass(frozen=True)
class Row:
    path: str
    id: str
    name: str
    parts: "list[Drawn]"


@dataclass(frozen=True)
class RowList:
    path: str
    spec: Rows
    rows: list[Row]
    fault: Phrase | None
    template = "rows"

    @property
    def has_room(self) -> bool:
        return len(self.rows) < self.spec.most


@dataclass(frozen=True)
class Folded:
    spec: Fold
    parts: "list[Drawn]"
    is_open: bool
    template = "fold"


Drawn = Control | RowList | Folded


def drawn(
    data: Mapping[str, Any], parts: tuple[Part, ...], faults: Mapping[str, Phrase], path: str = ""
) -> list[Drawn]:
    def one(part: Part) -> Drawn:
        if isinstance(part, Fold):
            inner = unfolded(part.parts)
            is_wrong = any(at.startswith(path + each.key) for at in faults for each in inner)
            lists = (data.get(each.key, ()) for each in inner if isinstance(each, Rows))
            has_grown = any(row.get("is_new") for rows in lists for row in rows)
            is_used = has_grown or any(
                _is_used(data, each) for each in inner if each.key not in part.unremarkable
            )
            return Folded(part, drawn(data, part.parts, faults, path), is_wrong or is_used)
        name = path + part.key
        if isinstance(part, Rows):
            rows = [
                Row(
                    f"{name}-{place}",
                    str(row.get("id", "")),
                    str(row.get("name", "")),
                    drawn(row, part.parts, faults, f"{name}-{place}-"),
                )
                for place, row in enumerate(data.get(part.key, ()))
            ]
            return RowList(name, part, rows, faults.get(name))
        focused = (data.get("is_new") is True and part is parts[0]) or name == next(iter(faults), 0)
        return Control(name, part, _shown(data, part), faults.get(name), focused)

    return list(map(one, parts))


def label_at(path: str, parts: tuple[Part, ...]) -> str:
    """The label of the field at a path such as `outcomes-0-low`; empty for a whole list."""
    key, _place, inner = (*path.split("-", 2), "", "")[:3]
    part = next((part for part in unfolded(parts) if part.key == key), None)
    if isinstance(part, Rows):
        return label_at(inner, part.parts)
    return part.label if part else ""
