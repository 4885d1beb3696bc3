"""Reads one check from a form's or a file's data."""

from dataclasses import replace
from functools import partial

from games.rules.dice import COUNT, UNDER
from games.rules.homebrew import bands, checks, formulas
from games.rules.homebrew.checks import Aid, Check, Choice, Effect, Outcome, Rewording
from games.rules.homebrew.definition import SHARED, Entry
from games.rules.homebrew.editor import layout, vetting
from games.rules.homebrew.editor.blanks import OUT_OF_RANGE, share_in, totals_in
from games.rules.homebrew.editor.loading import (
    BACKWARDS,
    MOST_REMOVED,
    TOO_MANY,
    TWICE,
    Data,
    Reader,
    Values,
    ids,
)
from games.rules.names import name_key
from games.rules.translatable import _

_CHOOSE = _("Choose one of these.")
_SELECTORS = {layout.ANY: checks.ANY_STAT, layout.ANY_DERIVED: checks.ANY_DERIVED, "": 0}


def outcome_names(data: Data) -> dict[str, str]:
    """Each outcome's name, under that name and under the one that its form was first shown with."""
    rows = data.get("outcomes")
    rows = [row for row in rows if isinstance(row, dict)] if isinstance(rows, list) else []
    names = [(str(row.get("id") or ""), " ".join(str(row.get("name")).split())) for row in rows]
    return {name: name for _old, name in names} | {old: name for old, name in names if old}


def _bare(row: Values) -> Values:
    return {name: value for name, value in row.items() if name not in ("id", "path")}


class CheckReader:
    def __init__(self, reader: Reader, data: Data) -> None:
        self.reader, self.data, self.renamed = reader, data, outcome_names(data)
        self.ids = ids(reader.definition.entries) | _SELECTORS

    def read(self, check_id: int, path: str) -> Check:
        reader, before = self.reader, len(self.reader.faults)
        values = reader.values(self.data, layout.of_check(reader.definition, self.renamed), path)
        role = ids(reader.definition.roles).get(values["role"], 0)
        self._no_twins(values["outcomes"])
        self._no_twins(values["choices"])
        outcomes = [self._outcome(row, values["reading"]) for row in values["outcomes"]]
        values |= {name: self.ids[values[name]] for name in ("stat", "second", "against")}
        values |= {
            "role": role,
            "optional": bool(role and values["optional"]),
            "cancels": values["cancels"] if values["reading"] == COUNT else 0,
            "outcomes": tuple(sorted(outcomes, key=bands.place)),
            "choices": tuple(map(self._choice, values["choices"])),
            "help": tuple(map(self._aid, values["help"])),
        }
        check = Check(check_id or self._id_for(values["name"]), **values)
        for key, fault in vetting.dice_faults(check):
            reader.faults.setdefault(path + key, fault)
        if len(reader.faults) == before:
            for key, fault in vetting.check_faults(reader.definition, check):
                reader.faults.setdefault(path + key, fault)
        return check

    def _id_for(self, name: str) -> int:
        former = self.reader.definition.former_checks
        known = next((e.id for e in former if name_key(e.name) == name_key(name)), 0)
        return known or self.reader.next_id()

    def _no_twins(self, rows: list[Values]) -> None:
        for place, row in enumerate(rows):
            if row["name"] and any(
                name_key(r["name"]) == name_key(row["name"]) for r in rows[:place]
            ):
                self.reader.fault(f"{row['path']}name", TWICE, name=row["name"])

    def _outcome(self, row: Values, reading: str) -> Outcome:
        reader, path = self.reader, row["path"]
        read: Values = {
            "share": reader.attempt(f"{path}share", share_in, row["share"], otherwise=""),
            "totals": reader.attempt(f"{path}totals", totals_in, row["totals"], otherwise=()),
            "effects": tuple(map(self._effect, row["effects"])),
        }
        outcome = Outcome(**_bare(row) | read)
        low, high = bands.ends(outcome)
        if low > high:
            reader.fault(f"{path}high", BACKWARDS)
        if not outcome.is_band and (outcome.low, outcome.high) != (None, None):
            message = _("Leave “From” and “To” empty for a face, a total or a share.")
            reader.fault(f"{path}{'high' if outcome.low is None else 'low'}", message)
        if outcome.share and reading != UNDER:
            reader.fault(f"{path}share", _("A share is for a roll under a stat."))
        if len(outcome.lines) > layout.MOST_IN_A_LIST:
            reader.fault(f"{path}among", TOO_MANY, most=layout.MOST_IN_A_LIST)
        elif outcome.pick and not outcome.lines:
            reader.fault(f"{path}among", _("Write something first."))
        elif outcome.lines and not 0 < outcome.pick <= len(outcome.lines):
            reader.fault(f"{path}pick", OUT_OF_RANGE, low=1, high=len(outcome.lines))
        return outcome

    def _effect(self, row: Values) -> Effect:
        reader, path, kind = self.reader, row["path"], row["kind"]
        read = partial(reader.formula, dice=True, of_the_roll=True)
        effect = Effect(kind, read(f"{path}by", row["by"], reader.definition.entries) or "0")
        effect = replace(effect, reads_target=formulas.reads_target(effect.by))
        if row["by"] in ("", "0"):
            reader.fault(f"{path}by", _("Say by how much, such as 1 or -2."))
        if kind == checks.CLOCK:
            if not row["clock"]:
                reader.fault(f"{path}clock", _("Give it a name."))
            return replace(effect, clock=row["clock"])
        if kind == checks.BONUS:
            return replace(effect, on=row["on"], stat=self.ids[row["stat"]])
        if not (track := reader.definition.number(self.ids[row["track"]])):
            reader.fault(f"{path}track", _CHOOSE)
            return effect
        return replace(effect, track=track.id, on=effect.on if track.group == SHARED else row["on"])

    def _aid(self, row: Values) -> Aid:
        track, texts = self.ids[row["track"]], row.get("texts", ())
        if track and not row["change"]:
            self.reader.fault(f"{row['path']}change", _("Say by how much, such as 1 or -2."))
        for text in (text for text in texts if not text["outcome"]):
            self.reader.fault(f"{text['path']}outcome", _CHOOSE)
        reworded = tuple(Rewording(self.renamed.get(t["outcome"], ""), t["text"]) for t in texts)
        read: Values = {"track": track, "change": row["change"] if track else 0, "texts": reworded}
        return Aid(**_bare(row) | read)

    def _choice(self, row: Values) -> Choice:
        if not row["options"]:
            self.reader.fault(f"{row['path']}options", _("A choice needs an option."))
        return Choice(row["name"], row["by"], tuple(map(self._aid, row["options"])))


def add_check(reader: Reader, data: Data, check_id: int = 0, path: str = "") -> Check:
    """Add a check from form or file data, replacing the one with `check_id` if it exists."""
    check, definition = CheckReader(reader, data).read(check_id, path), reader.definition
    every = {other.id: other for other in definition.checks} | {check.id: check}
    if sum(name_key(other.name) == name_key(check.name) for other in every.values()) > 1:
        reader.fault(f"{path}name", TWICE, name=check.name)
    if len(every) > layout.MOST_CHECKS:
        reader.fault("", TOO_MANY, most=layout.MOST_CHECKS)
    former = tuple(entry for entry in definition.former_checks if entry.id != check.id)
    reader.set(checks=tuple(every.values()), former_checks=former)
    return check


def remove_checks(reader: Reader, gone: list[Check]) -> None:
    definition = reader.definition
    former = (*(Entry(check.id, check.name) for check in gone), *definition.former_checks)
    kept = tuple(check for check in definition.checks if check not in gone)
    reader.set(checks=kept, former_checks=former[:MOST_REMOVED])
