"""A GM's rules as the data that the editor's forms and the rules file hold."""

from collections.abc import Callable, Mapping
from typing import Any

from games.rules.homebrew import bands, checks, formulas
from games.rules.homebrew.checks import Check, Outcome
from games.rules.homebrew.definition import SHARED, Definition, Entry, Role, in_use
from games.rules.homebrew.editor import layout
from games.rules.homebrew.editor.blanks import Part, Rows, unfolded

Data = dict[str, Any]
_SELECTORS = {checks.ANY_STAT: layout.ANY, checks.ANY_DERIVED: layout.ANY_DERIVED}
# What a file says even at its default, as it shows a reader what the entry is.
_ALWAYS = {
    *("name", "stats", "tracks", "fields", "low", "high", "size", "refills"),
    *("reading", "dice", "die", "tone", "narrator", "by"),
}


class Writer:
    def __init__(self, definition: Definition, for_form: bool) -> None:
        self.definition, self.for_form = definition, for_form
        typed = ("formula", "size_formula", "start_formula", "initiative", "by")
        named = ("stat", "second", "against", "track", "role")
        self._as_typed: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(typed, lambda text: formulas.as_typed(definition, text)),
            **dict.fromkeys(named, lambda pk: _SELECTORS.get(pk) or definition.name_of(pk)),
            "totals": bands.listed,
        }

    def _of(self, row: object, parts: tuple[Part, ...], given: Mapping[str, Any] = {}) -> Data:
        data: Data = {}
        for part in unfolded(parts):
            value = given[part.key] if part.key in given else getattr(row, part.key)
            if isinstance(part, Rows):
                value, default = [self._row(each, part) for each in value], []
            else:
                value, default = self._as_typed.get(part.key, lambda v: v)(value), part.default
            if self.for_form or value != default or (part.key in _ALWAYS and value is not None):
                data[part.key] = value
        return data

    def _row(self, row: object, rows: Rows) -> Data:
        data = self._of(row, rows.parts)
        if self.for_form and isinstance(row, Entry | Outcome):
            data["id"] = row.id if isinstance(row, Entry) else row.name
        return data

    def _numbers(self, group: int) -> Data:
        # An archive could hide an entry from its checks by naming a group that does not exist.
        groups = (SHARED, *(each.id for each in in_use(self.definition.groups)))
        stats, tracks = in_use(self.definition.stats), in_use(self.definition.tracks)
        return {
            "stats": [s for s in stats if (s.group if s.group in groups else 0) == group],
            "tracks": [t for t in tracks if (SHARED if t.group == SHARED else 0) == group],
        }

    def sheet(self) -> Data:
        given = self._numbers(0) | {"fields": in_use(self.definition.fields)}
        return self._of(self.definition, layout.SHEET, given)

    def group(self, group: Entry) -> Data:
        return self._of(group, layout.GROUP, self._numbers(group.id))

    def shared(self) -> Data:
        given = self._numbers(SHARED) | {"name": self.definition.shared}
        return self._of(self.definition, layout.SHARED_SHEET, given)

    def role(self, role: Role) -> Data:
        talents = [talent for talent in in_use(self.definition.talents) if talent.role == role.id]
        return self._of(role, layout.of_role(self.definition), {"talents": talents})

    def check(self, check: Check) -> Data:
        return self._of(check, layout.of_check(self.definition))
