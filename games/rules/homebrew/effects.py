from collections.abc import Iterator, Sequence

from games.rules.homebrew.definition import (
    EACH_CHAPTER,
    EACH_SCENE,
    Definition,
    Entry,
    Stat,
    Track,
    in_use,
)
from games.rules.names import fold
from games.rules.rulebook import Sheet
from games.rules.translatable import Phrase, _

_REFILLS = {
    EACH_SCENE: _("“%(name)s” will return to %(start)s after each scene."),
    EACH_CHAPTER: _("“%(name)s” will return to %(start)s in each new chapter."),
}


def effects(old: Definition, new: Definition, sheets: Sequence[Sheet], rolls: int) -> list[Phrase]:
    found = list(_on_sheets(old, new, sheets)) if sheets else []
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
    for entry in new.entries:
        was, named = before.get(entry.id), {"name": entry.name}
        if was and entry.removed:
            yield from _on_named_rolls(was.name, sheets)
            message = _(
                "“%(name)s” leaves the sheets. Its values are kept, and return if you add it again."
            )
            yield Phrase(message, named)
        elif not entry.removed:
            yield from _on_entry(was, entry, sheets)


def _on_named_rolls(name: str, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    message = _("%(hero)s: the roll “%(roll)s” uses “%(name)s”, and will need mending.")
    for sheet in sheets:
        for roll, formula in sheet.formulas.items():
            if fold(name) in fold(formula):
                yield Phrase(message, {"hero": sheet.name, "roll": roll, "name": name})


def _on_return(entry: Entry, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    named = {"name": entry.name}
    misfits = [
        {"hero": sheet.name, "before": stored, "after": entry.spec.holding(stored).value}
        for sheet in sheets
        if isinstance(entry, Stat | Track)
        and (stored := sheet.numbers.get(entry.key, entry.spec.start)) not in entry.spec.values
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


def _on_entry(was: Entry | None, entry: Entry, sheets: Sequence[Sheet]) -> Iterator[Phrase]:
    named = {"name": entry.name}
    if was is None and any(entry.key in {**sheet.numbers, **sheet.texts} for sheet in sheets):
        yield from _on_return(entry, sheets)
    elif was is None and isinstance(entry, Stat | Track):
        start = {"start": entry.spec.start}
        yield Phrase(_("“%(name)s” is added to every sheet, at %(start)s."), {**named, **start})
    elif was is None:
        yield Phrase(_("“%(name)s” is added to every sheet."), named)
    elif was.name != entry.name:
        message = _("“%(old)s” becomes “%(name)s”, and keeps its values.")
        yield Phrase(message, named | {"old": was.name})
    if isinstance(was, Track) and isinstance(entry, Track) and entry.refills in _REFILLS:
        start = {"start": entry.spec.start}
        if (was.refills, was.spec.start) != (entry.refills, entry.spec.start):
            yield Phrase(_REFILLS[entry.refills], {**named, **start})
    if isinstance(was, Stat | Track) and isinstance(entry, Stat | Track):
        if was.spec.values != (values := entry.spec.values):
            ends = {"low": values[0], "high": values[-1]}
            yield Phrase(_("“%(name)s” will run from %(low)s to %(high)s."), {**named, **ends})
        for sheet in sheets:
            stored = sheet.numbers.get(entry.key, was.spec.start)
            before, after = (row.spec.holding(stored).value for row in (was, entry))
            if before != after:
                message = _(
                    "%(hero)s: “%(name)s” will count as %(after)s, and not %(before)s. "
                    "Undoing this change brings it back."
                )
                yield Phrase(
                    message, {**named, "hero": sheet.name, "before": before, "after": after}
                )
