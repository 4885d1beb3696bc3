"""Converts a GM's rules to and from form or file data, which names stats instead of using ids."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from games.rules.dice import COUNT, SUM, UNDER
from games.rules.homebrew import bands, blanks
from games.rules.homebrew.blanks import ANY, MOST_ROWS, OUT_OF_RANGE, Blank
from games.rules.homebrew.definition import (
    ANY_STAT,
    FUDGE,
    NO_STAT,
    Check,
    Definition,
    Entry,
    Field,
    Outcome,
    Stat,
    Track,
    in_use,
)
from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.translatable import Phrase, _

Data = Mapping[str, Any]
MOST_PIPS = 120  # The limit on dice × sides when dice are added up, to keep odds fast.
MOST_REMOVED = 50  # How many removed stats, tracks or fields are kept, of each kind.
_KINDS: dict[str, type[Entry]] = {"stats": Stat, "tracks": Track, "fields": Field}
_TWICE = _("“%(name)s” is in the list twice.")


class Reader:
    """Validates form or file data into a GM's rules, collecting errors by field in `faults`."""

    def __init__(self, definition: Definition) -> None:
        self.definition = replace(definition, preset="")
        self.faults: dict[str, Phrase] = {}

    def _fault(self, path: str, message: str, **params: object) -> None:
        self.faults.setdefault(path, Phrase(message, params))

    def _next_id(self) -> int:
        self.definition = replace(self.definition, serial=self.definition.serial + 1)
        return self.definition.serial

    def _values(self, data: Data, wanted: Iterable[Blank], path: str) -> dict[str, Any]:
        values = {}
        for blank in wanted:
            try:
                values[blank.key] = blank.read(data.get(blank.key))
            except Refusal as refusal:
                self.faults.setdefault(path + blank.key, refusal.phrase)
                values[blank.key] = blank.default
        return values

    def _rows(self, data: Data, key: str, path: str = "") -> Iterator[tuple[str, Data]]:
        rows = data.get(key) or []
        if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            self._fault(path + key, _("A list of entries belongs here."))
        elif len(rows) > MOST_ROWS[key]:
            self._fault(path + key, _("This list takes %(most)s at most."), most=MOST_ROWS[key])
        else:
            yield from ((f"{path}{key}-{place}-", row) for place, row in enumerate(rows))

    def whole(self, data: Data) -> None:
        """Replace all of the GM's rules. An item with the same name as an old one keeps its id."""
        known = {name_key(check.name): check.id for check in self.definition.checks}
        self.definition = replace(self.definition, checks=())
        self.sheet(data)
        for path, row in self._rows(data, "checks"):
            self.check(row, known.pop(name_key(str(row.get("name"))), 0), path)

    def sheet(self, data: Data, by_id: bool = False) -> None:
        """Load a sheet's stats, tracks and fields. Matching them by id lets the GM rename them."""
        names: set[str] = set()
        entries: dict[str, Any] = {key: self._entries(data, key, by_id, names) for key in _KINDS}
        preface = self._values(data, blanks.PREFACE, "")
        self.definition = replace(self.definition, **entries, **preface)
        for check in () if self.faults else self.definition.checks:
            if fault := self._missing_from(check) or next(self._band_faults(check), None):
                self._fault("", _("In “%(name)s”: %(fault)s"), name=check.name, fault=fault)

    def _entries(self, data: Data, key: str, by_id: bool, names: set[str]) -> tuple[Entry, ...]:
        rows = list(self._rows(data, key))
        unclaimed: dict[str, Entry] = {str(row.id): row for row in getattr(self.definition, key)}
        claimed = [unclaimed.pop(row.get("id", ""), None) if by_id else None for _at, row in rows]
        by_name = {name_key(row.name): row for row in reversed(unclaimed.values())}
        entries = []
        for (path, row), old in zip(rows, claimed, strict=True):
            values = self._values(row, blanks.ENTRIES[key], path)
            if (name := name_key(values["name"])) in names:
                self._fault(f"{path}name", _TWICE, name=values["name"])
            if values.get("low", 0) > values.get("high", 0):
                self._fault(f"{path}high", _("This is less than the number before it."))
            names.add(name)
            old = old or by_name.pop(name, None)
            entries.append(_KINDS[key](old.id if old else self._next_id(), **values))
        kept = {entry.id for entry in entries}
        gone = [replace(row, removed=True) for row in unclaimed.values() if row.id not in kept]
        return (*entries, *gone[:MOST_REMOVED])

    def _missing_from(self, check: Check) -> Phrase | None:
        needed = {check.stat, *(outcome.track for outcome in check.outcomes)}
        for entry in self.definition.entries:
            if entry.removed and entry.id in needed:
                return Phrase(
                    _("It uses “%(name)s”. Change the check first."), {"name": entry.name}
                )
        if check.reading == UNDER and not self.definition.stats_for(check):
            return Phrase(_("A roll under a stat needs a stat."))
        return None

    def _band_faults(self, check: Check) -> Iterator[Phrase]:
        return bands.faults(check, self.definition.stats_for(check))

    def check(self, data: Data, check_id: int = 0, path: str = "") -> Check:
        """Add a check from form or file data, replacing the one with `check_id` if it exists."""
        before = len(self.faults)
        values = self._values(data, blanks.of_check(self.definition), path)
        stats = {ANY: ANY_STAT, "": NO_STAT} | _ids(self.definition.stats)
        outcomes = [self._outcome(row, at) for at, row in self._rows(data, "outcomes", path)]
        values |= {
            "stat": stats[values["stat"]],
            "outcomes": tuple(sorted(outcomes, key=bands.ends)),
        }
        check = Check(check_id or self._next_id(), **values)
        self.vet_dice(check, path)
        if len(self.faults) == before:
            if fault := self._missing_from(check):
                self.faults[f"{path}stat"] = fault
            elif fault := next(self._band_faults(check), None):
                self.faults[f"{path}outcomes"] = fault
        checks = {other.id: other for other in self.definition.checks} | {check.id: check}
        if sum(name_key(other.name) == name_key(check.name) for other in checks.values()) > 1:
            self._fault(f"{path}name", _TWICE, name=check.name)
        if len(checks) > MOST_ROWS["checks"]:
            self._fault("", _("This list takes %(most)s at most."), most=MOST_ROWS["checks"])
        self.definition = replace(self.definition, checks=tuple(checks.values()))
        return check

    def vet_dice(self, check: Check, path: str) -> None:
        most = min(10, MOST_PIPS // check.sides)
        if not check.is_pool and not 1 <= check.dice <= most:
            self._fault(f"{path}dice", OUT_OF_RANGE, low=1, high=most)
        if check.die == FUDGE and check.reading != SUM:
            self._fault(f"{path}die", _("Fudge dice can only be added up."))
        elif check.reading == COUNT and check.hit > check.sides:
            self._fault(f"{path}hit", OUT_OF_RANGE, low=2, high=check.sides)

    def _outcome(self, data: Data, path: str) -> Outcome:
        values = self._values(data, blanks.of_outcome(self.definition), path)
        track = _ids(self.definition.tracks).get(values["track"], 0)
        values |= {"track": track, "change": values["change"] if track else 0}
        outcome = Outcome(**values)
        low, high = bands.ends(outcome)
        if low > high:
            self._fault(f"{path}high", _("This is less than the number before it."))
        if track and not outcome.change:
            self._fault(f"{path}change", _("Say by how much, such as 1 or -2."))
        return outcome


def has_sane_dice(check: Check) -> bool:
    reader = Reader(Definition())
    if check.die in blanks.DICE:
        reader.vet_dice(check, "")
    return check.die in blanks.DICE and bool(check.outcomes) and not reader.faults


def _ids(rows: Sequence[Entry]) -> dict[str, int]:
    return {row.name: row.id for row in in_use(rows)}


def _picked(row: object, wanted: Iterable[Blank]) -> dict[str, Any]:
    return {blank.key: getattr(row, blank.key) for blank in wanted}


def sheet_data(definition: Definition, with_ids: bool = False) -> dict[str, Any]:
    return _picked(definition, blanks.PREFACE) | {
        key: [
            _picked(row, wanted) | ({"id": row.id} if with_ids else {})
            for row in in_use(getattr(definition, key))
        ]
        for key, wanted in blanks.ENTRIES.items()
    }


def check_data(definition: Definition, check: Check) -> dict[str, Any]:
    names = {ANY_STAT: ANY, 0: ""} | {entry.id: entry.name for entry in definition.entries}
    outcomes = [
        _picked(outcome, blanks.of_outcome(definition)) | {"track": names[outcome.track]}
        for outcome in check.outcomes
    ]
    named = {"stat": names[check.stat], "outcomes": outcomes}
    return _picked(check, blanks.of_check(definition)) | named
