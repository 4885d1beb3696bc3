import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from games.rules.homebrew import summary
from games.rules.homebrew.checks import Check
from games.rules.homebrew.definition import SHARED, Definition, Group, Role, from_book
from games.rules.homebrew.editor import files, forms, impact, layout, vetting
from games.rules.homebrew.editor.blanks import Part
from games.rules.homebrew.editor.check_loading import add_check, outcome_names, remove_checks
from games.rules.homebrew.editor.data import Data, Writer
from games.rules.homebrew.editor.loading import Reader
from games.rules.homebrew.presets import PRESETS, Preset
from games.rules.plain import plain
from games.rules.rulebook import Book, Page, Rulebook, Sheet, Translate, Typed
from games.rules.translatable import Phrase, _


@dataclass(frozen=True)
class Contents:
    summary: summary.Summary
    room: dict[str, bool]  # Whether another check, group or role can be added.


@dataclass(frozen=True)
class Offer:
    preset: Preset
    chosen: bool


@dataclass(frozen=True)
class Form:
    parts: list[forms.Drawn]
    is_stored: bool
    summary: "summary.CheckSummary | None" = None
    fault: Phrase | None = None  # Why a check has no odds yet.


class Editor(Rulebook):
    starting_points = PRESETS

    def starter(self, translate: Translate, key: str = "") -> Book:
        preset = next((preset for preset in PRESETS if preset.key == key), PRESETS[0])
        return plain(preset.over(Definition(), translate))

    def settings_for(self, book: Book) -> dict[str, Any]:
        return next((dict(p.settings) for p in PRESETS if p.key == book.get("preset")), {})

    def page(self, book: Book, part: str, typed: Typed | None, translate: Translate) -> Page | None:
        definition = from_book(book)
        found = re.fullmatch(r"([a-z-]*?)(?:-([0-9]{1,9}))?", part)
        kind, number = (found[1], int(found[2] or 0)) if found else (None, 0)
        entry = definition.by_id.get(number)
        entry = entry if entry and not entry.removed else None
        # If a part was removed while its form was open, submitting the form adds it as a new one.
        match kind:
            case "" if not number:
                return _contents(definition)
            case "presets" if not number:
                return _presets(definition, typed, translate)
            case "sheet" if not number:
                stored = Writer(definition, for_form=True).sheet()
                return _page("sheet", definition, layout.SHEET, stored, typed, Reader.sheet)
            case "shared" if not number:
                return _shared(definition, typed)
            case "new-group" | "group" if kind != "group" or isinstance(entry, Group) or typed:
                return _group(definition, entry if isinstance(entry, Group) else None, typed)
            case "new-role" | "role" if kind != "role" or isinstance(entry, Role) or typed:
                return _role(definition, entry if isinstance(entry, Role) else None, typed)
            case "check" if definition.check(number) or typed:
                return _check(definition, definition.check(number), {}, typed)
            case "new-check":
                role = entry.name if isinstance(entry, Role) else ""
                return _check(definition, None, _new_check(definition, role, translate), typed)
        return None

    def effects(self, old: Book, new: Book, sheets: Sequence[Sheet], rolls: int) -> list[Phrase]:
        return impact.effects(from_book(old), from_book(new), sheets, rolls)

    def as_file(self, book: Book) -> dict[str, Any]:
        return files.written(from_book(book))

    def from_file(self, book: Book, data: object) -> Book:
        return plain(files.read(from_book(book), data))


def _contents(definition: Definition) -> Page:
    whole = summary.whole(definition)
    room = {
        "check": len(definition.checks) < layout.MOST_CHECKS,
        "group": len(whole.groups) < layout.MOST_GROUPS,
        "role": len(whole.roles) < layout.MOST_ROLES,
    }
    return Page("contents", Contents(whole, room))


def _presets(definition: Definition, typed: Typed | None, translate: Translate) -> Page:
    key = typed.get("preset") if typed is not None else definition.preset
    offers = [Offer(preset, preset.key == key) for preset in PRESETS]
    chosen = next((offer.preset for offer in offers if offer.chosen), None)
    if typed is None or "edit" in typed:
        return Page("presets", offers, definition)
    if chosen is None:
        return Page("presets", offers, definition, faults={"": Phrase(_("Choose one of these."))})
    return Page("presets", offers, definition, plain(chosen.over(definition, translate)))


def _page(
    template: str,
    definition: Definition,
    parts: tuple[Part, ...],
    stored: Data | None,
    typed: Typed | None,
    save: Callable[[Reader, Data], object],
    remove: Callable[[Reader], None] | None = None,
    blank: Data | None = None,
) -> Page:
    """One form of the editor. `save` may return the id of the part, to show it afterwards."""
    data = (
        (stored or blank or {})
        if typed is None
        else forms.nested(typed, parts, typed.get("edit", ""))
    )
    reader, draft, saved = Reader(definition, by_id=True), None, None
    if typed is not None and "edit" not in typed:
        if remove and "delete" in typed:
            remove(reader)
        else:
            saved = save(reader, data := forms.without_unused_rows(data, parts))
            reader.settle()
        if not reader.faults and (fault := vetting.whole_fault(reader.definition)):
            reader.faults[""] = fault
        draft = None if reader.faults else plain(reader.definition)
    view = Form(forms.drawn(data, parts, reader.faults), stored is not None)
    return Page(template, view, stored, draft, reader.faults, f"part-{saved}" if saved else "")


def _shared(definition: Definition, typed: Typed | None) -> Page:
    def remove(reader: Reader) -> None:
        for key in ("stats", "tracks"):
            reader.remove(key, lambda entry: entry.group == SHARED)
        reader.set(shared="")

    stored = Writer(definition, for_form=True).shared() if definition.shared else None
    blank: Data = {"tracks": [{}]}
    return _page(
        "shared", definition, layout.SHARED_SHEET, stored, typed, Reader.shared, remove, blank
    )


def _group(definition: Definition, group: Group | None, typed: Typed | None) -> Page:
    def save(reader: Reader, data: Data) -> int:
        return reader.group(data, group.id if group else 0)

    def remove(reader: Reader) -> None:
        reader.remove("groups", lambda entry: entry == group)
        reader.remove("stats", lambda stat: bool(group and stat.group == group.id))

    stored = Writer(definition, for_form=True).group(group) if group else None
    return _page("group", definition, layout.GROUP, stored, typed, save, remove, {"stats": [{}]})


def _role(definition: Definition, role: Role | None, typed: Typed | None) -> Page:
    role_id = role.id if role else -1

    def save(reader: Reader, data: Data) -> int:
        return reader.role(data, role_id)

    def remove(reader: Reader) -> None:
        reader.remove("roles", lambda entry: entry == role)
        reader.remove("talents", lambda talent: talent.role == role_id)
        remove_checks(reader, [check for check in definition.checks if check.role == role_id])

    stored = Writer(definition, for_form=True).role(role) if role else None
    return _page("role", definition, layout.of_role(definition), stored, typed, save, remove)


def _new_check(definition: Definition, role: str, translate: Translate) -> Data:
    """A game's checks are mostly alike, so a new check starts as a copy of the first one."""
    model = definition if definition.checks else PRESETS[0].over(Definition(), translate)
    data = Writer(model, for_form=True).check(model.checks[0])
    return data | {"name": "", "text": "", "role": role, "optional": False}


def _check(definition: Definition, check: Check | None, blank: Data, typed: Typed | None) -> Page:
    def save(reader: Reader, data: Data) -> int:
        return add_check(reader, data, check.id if check else 0).id

    def remove(reader: Reader) -> None:
        remove_checks(reader, [check] if check else [])

    stored = Writer(definition, for_form=True).check(check) if check else None
    data = stored or blank
    if typed is not None:
        data = forms.nested(typed, layout.of_check(definition), typed.get("edit", ""))
    parts = layout.of_check(definition, outcome_names(data))
    page = _page("check", definition, parts, stored, typed, save, remove, blank)
    assert isinstance(page.view, Form)
    odds, fault = _outlook(definition, forms.without_unused_rows(data, parts))
    return replace(page, view=replace(page.view, summary=odds, fault=fault))


def _outlook(
    definition: Definition, data: Data
) -> tuple[summary.CheckSummary | None, Phrase | None]:
    """The odds of a check that is still being written, and may lack names."""
    outcomes = [
        row | {"name": row.get("name") or str(place)}
        for place, row in enumerate(data["outcomes"], start=1)
    ]
    reader = Reader(replace(definition, checks=()))
    check = add_check(reader, data | {"name": "1", "outcomes": outcomes})
    if not reader.faults:
        return summary.summary(definition, check), None
    path, fault = next(iter(reader.faults.items()))
    if label := forms.label_at(path, layout.of_check(definition)):
        return None, Phrase(_("%(field)s: %(fault)s"), {"field": Phrase(label), "fault": fault})
    return None, fault
