"""Beats are the short animations of rolls and events that the shared screen plays in turn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from games.models import Entry
from games.presentation.people import Person
from games.presentation.scene.entries import EntryView, EventView, RollView
from games.rules.frame.steps import CONFLICT_ENDS, ROUND_END, STEP_ENDS
from games.rules.ruleset import RuleSet


@dataclass(frozen=True)
class Beat:
    kind: str  # Which animation to play: "roll", "momentous", "harm", "step" or "conflict".
    tone: str
    entries: list[EntryView]
    faces: list[Person]

    @property
    def crowded(self) -> bool:
        first = self.entries[0]
        return len(first.throw.dice) > 10 if isinstance(first, RollView) else len(self.entries) > 4


def _kind_and_tone(rules: RuleSet, entry: Entry) -> tuple[str, str] | None:
    if entry.kind == Entry.Kind.ROLL:
        momentous = entry.roll.occasion in rules.momentous_rolls
        return "momentous" if momentous else "roll", entry.roll.verdict
    event = entry.data.get("event")
    if event in rules.harms:
        return "harm", "lost"
    if event in (*STEP_ENDS, ROUND_END):
        return "step", STEP_ENDS.get(event, "")
    return ("conflict", CONFLICT_ENDS[event]) if event in CONFLICT_ENDS else None


def worth_playing(rules: RuleSet, entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if not entry.struck and _kind_and_tone(rules, entry)]


def beats(
    rules: RuleSet,
    entries: Sequence[Entry],
    views: Mapping[int, EntryView],
    people: Mapping[int, Person],
) -> list[Beat]:
    played: list[Beat] = []
    for entry in entries:
        view, found = views[entry.seq], _kind_and_tone(rules, entry)
        assert found is not None
        assert isinstance(view, RollView | EventView)
        kind, tone = found
        heroes = entry.data.get("heroes", ()) if tone == "taken" else [entry.character_id or 0]
        beat = Beat(kind, tone, [view], [people[pk] for pk in heroes if pk in people])
        if played and (played[-1].kind, kind) == ("harm", "harm"):
            last = played.pop()
            faces = list(dict.fromkeys(last.faces + beat.faces))
            beat = Beat(kind, tone, [*last.entries, view], faces)
        elif played and (played[-1].kind, kind) == ("step", "conflict"):
            beat.entries.extend(played.pop().entries)
        played.append(beat)
    return played
