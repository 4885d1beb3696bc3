"""What a change of the rules will do, for the GM to see before it is saved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games.rules.homebrew.definition import (
    EACH_CHAPTER,
    EACH_SCENE,
    SHARED,
    Definition,
    Entry,
    Group,
    Stat,
    Track,
    in_use,
)
from games.rules.homebrew.sheets import sheet_of, spec_of
from games.rules.names import fold
from games.rules.rulebook import Sheet
from games.rules.tracks import Track as Held
from games.rules.translatable import Phrase, _

_REFILLS = {
    EACH_SCENE: _("“%(name)s” will return to %(start)s after each scene."),
    EACH_CHAPTER: _("“%(name)s” will return to %(start)s in each new chapter."),
}


def effects(old: Definition, new: Definition, sheets: Sequence[Sheet], rolls: int) -> list[Phrase]:
    found = [*_on_sheets(old, new, sheets), *_on_values(old, new, sheets)] if sheets else []
    found += _on_roles(old, new, sheets)
    for label, was, current in (
        (_("About the game"), old.about, new.about),
        (_("How to choose stats"), "" if old.preset else old.advice, new.advice),
    ):
        if _is_mostly_lost(was, current):
            found.append(Phrase(_("The text “%(name)s” is replaced."), {"name": Phrase(label)}))
    changed = [check for check in old.checks if new.check(check.id) not in (check, None)]
    # Warn the GM of each check that the new rules remove, unless the old rules were ready-made
    # ones and no character has a sheet yet.
    if sheets or not old.preset:
        gone = (check for check in old.checks if not new.check(check.id))
        found += [Phrase(_("The check “%(name)s” is removed."), {"name": c.name}) for c in gone]
    if sheets or (len(changed) > 1 and not old.preset):
        message = _("The check “%(name)s” changes. Rolls already made stay as they are.")
        found += [Phrase(message, {"name": check.name}) for check in changed]
    if sheets and old.initiative != new.initiative:
        found.append(Phrase(_("Initiative changes, from the next round that is locked.")))
    if rolls and not set(old.checks) <= set(new.checks):
        message = _("Checks under way keep the rules that they began with: %(count)s in all.")
        found.append(Phrase(message, {"count": rolls}))
    if found:
        added = (check for check in new.checks if not old.check(check.id))
        found += [Phrase(_("The check “%(name)s” is added."), {"name": c.name}) for c in added]
    return found


def _is_mostly_lost(old: str, new: str) -> bool:
    words = set(old.split())
    return 2 * len(words - set(new.split())) > len(words)


def _on_sheets(old: Definition, new: Definition, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    before = {entry.id: entry for entry in in_use(old.entries)}
    for entry in (entry for entry in new.entries if not isinstance(entry, Group)):
        was, named = before.get(entry.id), {"name": entry.name}
        if was and entry.removed:
            yield from _on_named_rolls(was.name, sheets)
            message = _(
                "“%(name)s” leaves the sheets. Its values are kept, and return if you add it again."
            )
            yield Phrase(message, named)
        elif was:
            yield from _on_change(was, entry)
        elif not entry.removed:
            yield from _on_arrival(new, entry, sheets)


def _on_named_rolls(name: str, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    message = _("%(hero)s: the roll “%(roll)s” uses “%(name)s”, and will need mending.")
    for sheet in sheets:
        for roll, formula in sheet.formulas.items():
            if fold(name) in fold(formula):
                yield Phrase(message, {"hero": sheet.name, "roll": roll, "name": name})


def _numbers(definition: Definition, sheet: Sheet) -> dict[str, Held]:
    spec = sheet_of(definition).shared if sheet.is_shared else sheet_of(definition)
    return spec.numbers(sheet.tracks) if spec else {}


def _on_arrival(new: Definition, entry: Entry, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    named, spec = {"name": entry.name}, spec_of(entry) if isinstance(entry, Stat | Track) else None
    is_derived = spec and (spec.is_derived_stat or spec.start_formula)
    if not (spec and spec.is_derived_stat) and any(
        entry.key in {**s.tracks, **s.texts} for s in sheets
    ):
        yield from _on_return(new, entry, sheets)
    elif isinstance(entry, Stat | Track) and entry.group == SHARED:
        yield Phrase(_("“%(name)s” is added to the shared sheet."), named)
    elif spec and not (is_derived or spec.formula):
        message = _("“%(name)s” is added to every sheet, at %(start)s.")
        yield Phrase(message, {**named, "start": spec.start})
    else:
        yield Phrase(_("“%(name)s” is added to every sheet."), named)


def _on_return(new: Definition, entry: Entry, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    named = {"name": entry.name}
    misfits = [
        {"hero": sheet.name, "before": stored, "after": held.value}
        for sheet in sheets
        if (stored := sheet.tracks.get(entry.key, {}).get("value")) is not None
        and (held := _numbers(new, sheet).get(entry.key))
        and held.value != stored
    ]
    if not misfits:
        yield Phrase(_("“%(name)s” returns to the sheets, with the values that it had."), named)
        return
    yield Phrase(_("“%(name)s” returns to the sheets, but its range is now narrower."), named)
    message = _(
        "%(hero)s: “%(name)s” will count as %(after)s, and not %(before)s. "
        "A wider range brings it back."
    )
    yield from (Phrase(message, named | misfit) for misfit in misfits)


def _on_change(was: Entry, entry: Entry) -> Iterator[Phrase]:
    named = {"name": entry.name}
    if was.name != entry.name:
        message = _("“%(old)s” becomes “%(name)s”, and keeps its values.")
        yield Phrase(message, named | {"old": was.name})
    if not (isinstance(was, Stat | Track) and isinstance(entry, Stat | Track)):
        return
    old, new = spec_of(was), spec_of(entry)
    if was.group != entry.group:
        yield Phrase(_("“%(name)s” moves to another group, and keeps its values."), named)
    if isinstance(was, Track) and isinstance(entry, Track) and entry.refills in _REFILLS:
        is_derived = new.start_formula or (new.formula and not new.counts_up)
        start = Phrase(_("its start")) if is_derived else new.start
        if (was.refills, old.start) != (entry.refills, new.start):
            yield Phrase(_REFILLS[entry.refills], {**named, "start": start})
    if (old.formula, old.start_formula) != (new.formula, new.start_formula):
        yield Phrase(_("“%(name)s” will be worked out in another way."), named)
    elif old.values != new.values:
        ends = {"low": new.values[0], "high": new.values[-1]}
        yield Phrase(_("“%(name)s” will run from %(low)s to %(high)s."), {**named, **ends})


def _on_values(old: Definition, new: Definition, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    message = _(
        "%(hero)s: “%(name)s” will count as %(after)s, and not %(before)s. "
        "Undoing this change brings it back."
    )
    for sheet in sheets:
        before = _numbers(old, sheet)
        # A number that a sheet has never stored is saved as it stood, before the rules change.
        stored = {key: {"value": held.value} for key, held in before.items()} | dict(sheet.tracks)
        for key, held in _numbers(new, replace(sheet, tracks=stored)).items():
            if key in before and before[key].value != held.value:
                values = {"before": before[key].value, "after": held.value}
                yield Phrase(message, {"hero": sheet.name, "name": held.spec.label, **values})


def _on_roles(old: Definition, new: Definition, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    def held(definition: Definition, sheet: Sheet) -> dict[str, str]:
        spec = sheet_of(definition)
        parts = (spec.role(sheet.role), *spec.features_of(sheet.role, sheet.picks))
        return {part.key: part.label for part in parts if part}

    lost = _("%(hero)s loses “%(name)s”. It returns if you add it again.")
    for sheet in sheets:
        before, after = held(old, sheet), held(new, sheet)
        common = {check.key for check in new.checks if not check.role}
        for key, name in (before | after).items():
            if key not in after and key not in common:
                yield Phrase(lost, {"hero": sheet.name, "name": name})
            elif key not in before:
                yield Phrase(_("%(hero)s gains “%(name)s”."), {"hero": sheet.name, "name": name})
