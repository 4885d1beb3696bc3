import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from games.rules.homebrew import blanks, effects, files, forms, summary
from games.rules.homebrew.definition import Check, Definition, from_book
from games.rules.homebrew.loading import Reader, check_data, sheet_data
from games.rules.homebrew.presets import PRESETS, Preset
from games.rules.plain import plain
from games.rules.rulebook import Book, Page, Rulebook, Sheet, Translate, Typed
from games.rules.translatable import Phrase, _

_REFINEMENTS = ("critical", "difficulty", "advantage", "modifier")


@dataclass(frozen=True)
class Contents:
    summary: summary.Summary
    has_room: bool


@dataclass(frozen=True)
class Offer:
    preset: Preset
    chosen: bool


@dataclass(frozen=True)
class SheetForm:
    preface: dict[str, forms.Control]
    lists: dict[str, forms.RowList]


@dataclass(frozen=True)
class CheckForm:
    id: int
    controls: dict[str, forms.Control]
    outcomes: forms.RowList
    summary: summary.CheckSummary | None
    fault: Phrase | None

    @property
    def basics(self) -> list[forms.Control]:
        return [control for key, control in self.controls.items() if key not in _REFINEMENTS]

    @property
    def refinements(self) -> list[forms.Control]:
        return [self.controls[key] for key in _REFINEMENTS]

    @property
    def refinements_are_wrong(self) -> bool:
        return any(control.fault for control in self.refinements)


class Editor(Rulebook):
    starting_points = PRESETS

    def starter(self, translate: Translate, key: str = "") -> Book:
        preset = next((preset for preset in PRESETS if preset.key == key), PRESETS[0])
        return plain(preset.over(Definition(), translate))

    def page(self, book: Book, part: str, typed: Typed | None, translate: Translate) -> Page | None:
        definition = from_book(book)
        match part:
            case "":
                has_room = len(definition.checks) < blanks.MOST_ROWS["checks"]
                return Page("contents", Contents(summary.whole(definition), has_room))
            case "presets":
                return _presets(definition, typed, translate)
            case "sheet":
                return _sheet(definition, typed)
            case "new-check":
                return _check(definition, None, typed, translate)
        found = re.fullmatch(r"check-([0-9]{1,9})", part)
        check = definition.check(int(found[1])) if found else None
        # If a check was removed while its form was open, submitting the form adds it as a new one.
        return _check(definition, check, typed, translate) if check or (found and typed) else None

    def effects(self, old: Book, new: Book, sheets: Sequence[Sheet], rolls: int) -> list[Phrase]:
        return effects.effects(from_book(old), from_book(new), sheets, rolls)

    def as_file(self, book: Book) -> dict[str, Any]:
        return files.written(from_book(book))

    def from_file(self, book: Book, data: object) -> Book:
        return plain(files.read(from_book(book), data))


def _presets(definition: Definition, typed: Typed | None, translate: Translate) -> Page:
    key = typed.get("preset") if typed is not None else definition.preset
    offers = [Offer(preset, preset.key == key) for preset in PRESETS]
    chosen = next((offer.preset for offer in offers if offer.chosen), None)
    if typed is None or "edit" in typed:
        return Page("presets", offers, definition)
    if chosen is None:
        return Page("presets", offers, definition, faults={"": Phrase(_("Choose one of these."))})
    return Page("presets", offers, definition, plain(chosen.over(definition, translate)))


def _sheet(definition: Definition, typed: Typed | None) -> Page:
    stored, reader = sheet_data(definition, with_ids=True), Reader(definition)
    data = stored if typed is None else forms.nested(typed)
    if saving := typed is not None and "edit" not in typed:
        forms.without_unused_rows(data, blanks.ENTRIES)
        reader.sheet(data, by_id=True)
    form = forms.Form(data, reader.faults)
    lists = {key: form.rows(key, wanted) for key, wanted in blanks.ENTRIES.items()}
    draft = plain(reader.definition) if saving and not reader.faults else None
    view = SheetForm(form.controls(blanks.PREFACE), lists)
    return Page("sheet", view, stored, draft, reader.faults)


def _new_check(definition: Definition, translate: Translate) -> dict[str, Any]:
    """A game's checks are mostly alike, so a new check starts as a copy of the first one."""
    model = definition if definition.checks else PRESETS[0].over(Definition(), translate)
    return check_data(model, model.checks[0]) | {"name": "", "text": ""}


def _check(
    definition: Definition, check: Check | None, typed: Typed | None, translate: Translate
) -> Page:
    stored = check_data(definition, check) if check else None
    data = forms.nested(typed) if typed is not None else stored or _new_check(definition, translate)
    check_id, of_outcome = check.id if check else 0, blanks.of_outcome(definition)
    saving = typed is not None and "edit" not in typed
    used = dict(data)
    forms.without_unused_rows(used, {"outcomes": of_outcome})
    reader = Reader(definition)
    reader.check(used, check_id)
    form = forms.Form(used if saving else data, reader.faults if saving else {})
    view = CheckForm(
        check_id,
        form.controls(blanks.of_check(definition)),
        form.rows("outcomes", of_outcome),
        *_outlook(definition, used),
    )
    if saving and "delete" in data:
        others = tuple(other for other in definition.checks if other.id != check_id)
        return Page("check", view, check, plain(replace(definition, checks=others, preset="")))
    draft = plain(reader.definition) if saving and not reader.faults else None
    return Page("check", view, check, draft, form.faults)


def _outlook(
    definition: Definition, data: dict[str, Any]
) -> tuple[summary.CheckSummary | None, Phrase | None]:
    outcomes = [
        row | {"name": row.get("name") or str(place)}
        for place, row in enumerate(data["outcomes"], start=1)
    ]
    reader = Reader(replace(definition, checks=()))
    check = reader.check(data | {"name": "1", "outcomes": outcomes})
    if fault := next(iter(reader.faults.items()), None):
        return None, _labelled(definition, *fault)
    return summary.summary(definition, check), None


def _labelled(definition: Definition, path: str, fault: Phrase) -> Phrase:
    for blank in (*blanks.of_check(definition), *blanks.of_outcome(definition)):
        if blank.key == path.rpartition("-")[2]:
            return Phrase(_("%(field)s: %(fault)s"), {"field": Phrase(blank.label), "fault": fault})
    return fault
