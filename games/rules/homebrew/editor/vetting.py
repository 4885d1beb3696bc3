"""What makes a GM's rules unplayable as a whole, though each field is in order."""

from collections.abc import Iterator
from graphlib import CycleError

from games.rules.dice import COUNT, HIGHEST, SUM, UNDER
from games.rules.homebrew import bands, formulas
from games.rules.homebrew.checks import FUDGE, NOBODY, ROLLER, TARGET, TONES, Check
from games.rules.homebrew.definition import SHARED, Definition, Stat, in_use
from games.rules.homebrew.editor.blanks import OUT_OF_RANGE, share_in
from games.rules.homebrew.editor.layout import DICE, READINGS
from games.rules.homebrew.sheets import derivations, ratings_of
from games.rules.homebrew.state import Pending
from games.rules.translatable import Phrase, _

MOST_PIPS = 120  # The limit on dice × sides when dice are added up, to keep odds fast.
Fault = tuple[str, Phrase]  # A field's key, and what is wrong with it.


def dice_faults(check: Check) -> Iterator[Fault]:
    most = min(10, MOST_PIPS // check.sides)
    if not check.is_pool and not 1 <= check.dice <= most:
        yield "dice", Phrase(OUT_OF_RANGE, {"low": 1, "high": most})
    if check.die == FUDGE and (check.reading != SUM or check.explodes):
        yield "die", Phrase(_("Fudge dice can only be added up."))
    elif check.reading == COUNT and check.hit > check.sides:
        yield "hit", Phrase(OUT_OF_RANGE, {"low": 2, "high": check.sides})
    if check.cancels and check.cancels >= check.hit:
        yield "cancels", Phrase(OUT_OF_RANGE, {"low": 0, "high": check.hit - 1})
    if check.reading == HIGHEST and check.critical and check.explodes:
        yield "explodes", Phrase(_("Top faces can be a critical or be rolled again, but not both."))
    if check.against and check.opposed:
        yield "opposed", Phrase(_("A target can roll or set the difficulty, but not both."))


def check_faults(definition: Definition, check: Check) -> Iterator[Fault]:
    if check.reading == UNDER and not definition.offered(check.stat):
        yield "stat", Phrase(_("A roll under a stat needs a stat."))
    for fault in bands.faults(check, ratings_of(definition, check)):
        yield "outcomes", fault


def _uses(definition: Definition) -> Iterator[tuple[str, list[int]]]:
    """Each part of the rules by name, with the ids of the other parts that it needs."""
    for stat in in_use(definition.stats):
        yield stat.name, formulas.ids_used(stat.formula)
    for track in in_use(definition.tracks):
        yield track.name, formulas.ids_used(f"{track.size_formula} {track.start_formula}")
    for role in in_use(definition.roles):
        yield role.name, [start.stat for start in role.starts]
    yield "", formulas.ids_used(definition.initiative)
    for check in definition.checks:
        used = [check.stat, check.second, check.against, check.role]
        used += [aid.track for aid in check.aids]
        for effect in check.effects:
            used += [effect.track, effect.stat, *formulas.ids_used(effect.by)]
        yield check.name, used


def _in(name: str, fault: Phrase) -> Phrase:
    where = name or Phrase(_("Initiative"))
    return Phrase(_("In “%(name)s”: %(fault)s"), {"name": where, "fault": fault})


def _circle(definition: Definition) -> list[str]:
    try:
        derivations(definition).prepare()
    except CycleError as circle:
        names = {stat.key: stat.name for stat in definition.stats}
        return [names[key] for key in reversed(circle.args[1])]
    return []


def sheet_fault(definition: Definition) -> Phrase | None:
    for name, used in _uses(definition):
        for entry in filter(None, map(definition.by_id.get, used)):
            if entry.removed:
                message = _("It uses “%(name)s”. Change that first.")
                return _in(name, Phrase(message, {"name": entry.name}))
    if circle := _circle(definition):
        message = _("These stats are derived from each other in a circle: %(names)s.")
        return Phrase(message, {"names": " → ".join(circle)})
    for role in in_use(definition.roles):
        for start in role.starts:
            stat = definition.by_id[start.stat]
            assert isinstance(stat, Stat)
            if stat.formula or stat.group == SHARED or not stat.low <= start.value <= stat.high:
                message = _("“%(name)s” cannot start at %(value)s.")
                return _in(role.name, Phrase(message, {"name": stat.name, "value": start.value}))
    return None


def whole_fault(definition: Definition) -> Phrase | None:
    of_checks = (
        _in(c.name, f) for c in definition.checks for _at, f in check_faults(definition, c)
    )
    return sheet_fault(definition) or next(of_checks, None)


def vet_stored(pending: Pending) -> None:
    """Raise ValueError for a check from another site that could not be rolled."""
    for attempt in filter(None, (pending.attempt, pending.rival)):
        check = attempt.check
        is_sound = (
            check.die in DICE
            and check.reading in dict(READINGS)
            and check.opposed in ("", ROLLER, TARGET, NOBODY)
            and bool(check.opposed) == bool(pending.rival)
            and check.bands
            and abs(attempt.advantage) <= 1
            and len(pending.attempt.chosen) == len(pending.attempt.check.choices)
            and not any(dice_faults(check))
            and all(-1 <= place < len(choice.options) for choice, place in attempt.places)
            and all(o.tone in TONES and o.share == share_in(o.share) for o in check.outcomes)
            and all(0 <= o.pick <= len(o.lines) for o in check.outcomes)
            and all(formulas.parsed(effect.by) for effect in check.effects)
        )
        if not is_sound:
            raise ValueError(check.name)
