"""Reads a GM's rules from a form's or a file's data, which names things instead of using ids."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from games.rules.homebrew import formulas
from games.rules.homebrew.definition import (
    SHARED,
    Definition,
    Entry,
    Field,
    Group,
    Role,
    Row,
    Start,
    Stat,
    Talent,
    Track,
    in_use,
)
from games.rules.homebrew.editor import layout
from games.rules.homebrew.editor.blanks import OUT_OF_RANGE, Part, Rows, unfolded
from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.translatable import Phrase, _

Data = Mapping[str, Any]
Values = dict[str, Any]
MOST_REMOVED = 300  # How many removed entries of each kind are kept.
TWICE = _("“%(name)s” is in the list twice.")
_TAKEN = _("“%(name)s” is taken. Stats, tracks, fields and groups cannot share a name.")
TOO_MANY = _("This list takes %(most)s at most.")
BACKWARDS = _("This is less than the number before it.")
_FORMULAS = {"stats": ("formula",), "tracks": ("size_formula", "start_formula")}


class Reader:
    """Validates form or file data into a GM's rules, collecting errors by field in `faults`.

    A form's rows carry ids, which lets the GM rename things. Otherwise what has the name of an
    earlier entry takes its id, and with that the values on the sheets.
    """

    def __init__(self, definition: Definition, by_id: bool = False) -> None:
        self.definition, self.by_id = replace(definition, preset=""), by_id
        self.faults: dict[str, Phrase] = {}
        # The entries just read, with their paths. Their formulas are still as they were typed.
        self._unsettled: dict[int, str] = {}

    def fault(self, path: str, message: str, **params: object) -> None:
        self.faults.setdefault(path, Phrase(message, params))

    def attempt(self, path: str, read: Callable[..., Any], *args: Any, otherwise: object) -> Any:
        try:
            return read(*args)
        except Refusal as refusal:
            self.faults.setdefault(path, refusal.phrase)
            return otherwise

    def set(self, **changes: Any) -> None:
        self.definition = replace(self.definition, **changes)

    def next_id(self) -> int:
        self.set(serial=self.definition.serial + 1)
        return self.definition.serial

    def rows(self, data: Data, key: str, most: int, path: str = "") -> Iterator[tuple[str, Data]]:
        rows = data.get(key) or []
        if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            self.fault(path + key, _("A list of entries belongs here."))
        elif len(rows) > most:
            self.fault(path + key, TOO_MANY, most=most)
        else:
            yield from ((f"{path}{key}-{place}-", row) for place, row in enumerate(rows))

    def values(self, data: Data, parts: tuple[Part, ...], path: str = "") -> Values:
        """Each field's value. A list's rows also have their `path` and the `id` that was sent."""
        values: Values = {}
        for part in unfolded(parts):
            if isinstance(part, Rows):
                values[part.key] = [
                    self.values(row, part.parts, at) | {"path": at, "id": row.get("id")}
                    for at, row in self.rows(data, part.key, part.most, path)
                ]
            else:
                raw, at = data.get(part.key), path + part.key
                values[part.key] = self.attempt(at, part.read, raw, otherwise=part.default)
        return values

    def _put(
        self, key: str, kind: type[Row], rows: list[Values], replaces: Callable[[Row], bool]
    ) -> list[Row]:
        """Puts `rows` in the place of the entries that `replaces` picks, which count as removed."""
        old: tuple[Row, ...] = getattr(self.definition, key)
        free = {str(e.id): e for e in old if e.id not in self._unsettled}
        claimed = [free.pop(str(row["id"]), None) if self.by_id else None for row in rows]
        entries = []
        for row, was in zip(rows, claimed, strict=True):
            new = kind(0, **{name: v for name, v in row.items() if name not in ("id", "path")})
            alike = (e for e in free.values() if _may_become(e, new, e.removed or replaces(e)))
            if was := was or min(alike, key=lambda entry: entry.removed, default=None):
                free.pop(str(was.id), None)
            entries.append(replace(new, id=was.id if was else self.next_id()))
            self._unsettled[entries[-1].id] = row["path"]
        others = [e for e in old if all(e.id != new.id for new in entries)]
        gone = [replace(e, removed=True) for e in others if e.removed or replaces(e)]
        place = next((n for n, e in enumerate(old) if not e.removed and replaces(e)), len(old))
        kept = [e for e in others if not (e.removed or replaces(e))]
        gone.sort(key=lambda entry: self.definition.by_id[entry.id].removed)
        self.set(**{key: (*kept[:place], *entries, *kept[place:], *gone[:MOST_REMOVED])})
        return entries

    def _one(self, key: str, kind: type[Row], values: Values, path: str, entry_id: int) -> Row:
        [entry] = self._put(
            key, kind, [values | {"path": path, "id": entry_id}], lambda e: e.id == entry_id
        )
        return entry

    def _numbers(self, values: Values, group: int) -> None:
        for row in values["stats"]:
            if row["low"] > row["high"]:
                self.fault(f"{row['path']}high", BACKWARDS)
            elif row["usual"] is not None and not row["low"] <= row["usual"] <= row["high"]:
                ends = {"low": row["low"], "high": row["high"]}
                self.fault(f"{row['path']}usual", OUT_OF_RANGE, **ends)
        kinds: dict[str, type[Any]] = {"stats": Stat, "tracks": Track}
        for key in sorted(kinds.keys() & values.keys()):
            rows = [row | {"group": group} for row in values[key]]
            self._put(key, kinds[key], rows, lambda entry: entry.group == group)

    def sheet(self, data: Data) -> None:
        values = self.values(data, layout.SHEET)
        self._numbers(values, 0)
        self._put("fields", Field, values["fields"], lambda _field: True)
        self.set(about=values["about"], advice=values["advice"], initiative=values["initiative"])
        self._unsettled[0] = ""

    def group(self, data: Data, group_id: int = 0, path: str = "") -> int:
        values = self.values(data, layout.GROUP, path)
        group = self._one("groups", Group, {"name": values["name"]}, path, group_id)
        self._numbers(values, group.id)
        return group.id

    def shared(self, data: Data, path: str = "") -> None:
        values = self.values(data, layout.SHARED_SHEET, path)
        self._numbers(values, SHARED)
        self.set(shared=values["name"])

    def role(self, data: Data, role_id: int = 0, path: str = "") -> int:
        values, stats = (
            self.values(data, layout.of_role(self.definition), path),
            ids(self.definition.stats),
        )
        for row in (row for row in values["starts"] if not row["stat"]):
            self.fault(f"{row['path']}stat", _("Choose one of these."))
        starts = {stats[row["stat"]]: row["value"] for row in values["starts"] if row["stat"]}
        talents = values.pop("talents")
        values["starts"] = tuple(Start(*start) for start in starts.items())
        role = self._one("roles", Role, values, path, role_id)
        rows = [row | {"role": role.id} for row in talents]
        self._no_twins(self._put("talents", Talent, rows, lambda talent: talent.role == role.id))
        return role.id

    def remove(self, key: str, which: Callable[[Any], bool]) -> None:
        self._put(key, Entry, [], which)

    def _no_twins(self, entries: Iterable[Entry]) -> None:
        seen: dict[str, type] = {}
        for entry in sorted(in_use(entries), key=lambda entry: entry.id in self._unsettled):
            if name_key(entry.name) in seen:
                message = TWICE if seen[name_key(entry.name)] is type(entry) else _TAKEN
                self.fault(f"{self._unsettled.get(entry.id, '')}name", message, name=entry.name)
            seen[name_key(entry.name)] = type(entry)

    def formula(self, path: str, typed: str, names: Iterable[Entry], **allowed: bool) -> str:
        def read() -> str:
            return formulas.stored(typed, in_use(names), **allowed)

        return self.attempt(path, read, otherwise="") if typed else ""

    def settle(self) -> None:
        """Checks names and reads formulas, which needs every stat to be known."""
        definition = self.definition
        self._no_twins(definition.entries)
        self._no_twins(definition.roles)
        limits = (("stats", layout.MOST_STATS), ("groups", layout.MOST_GROUPS))
        for key, most in (*limits, ("roles", layout.MOST_ROLES)):
            if len(in_use(getattr(definition, key))) > most:
                self.fault("stats" if key == "stats" else "", TOO_MANY, most=most)
        for key, names in _FORMULAS.items():
            self.set(**{key: tuple(self._settled(e, names) for e in getattr(definition, key))})
        if 0 in self._unsettled:
            typed = definition.initiative
            self.set(initiative=self.formula("initiative", typed, definition.entries, dice=True))
        self._unsettled = {}

    def _settled(self, entry: Stat | Track, names: tuple[str, ...]) -> Entry:
        if (path := self._unsettled.get(entry.id)) is None:
            return entry
        is_shared = entry.group == SHARED
        stats = [s for s in self.definition.stats if (s.group == SHARED) == is_shared]
        known = (*stats, *(() if is_shared else self.definition.groups))
        read: Values = {n: self.formula(path + n, getattr(entry, n), known) for n in names}
        return replace(entry, **read)


def _may_become(old: Entry, new: Entry, is_free: bool) -> bool:
    """A stat that is named in another group moves there. It cannot cross to the shared sheet."""
    if name_key(old.name) != name_key(new.name):
        return False
    if isinstance(old, Stat | Track) and isinstance(new, Stat | Track):
        return (old.group == SHARED) == (new.group == SHARED)
    return is_free


def ids(rows: Iterable[Entry]) -> dict[str, int]:
    return {row.name: row.id for row in in_use(rows)}
