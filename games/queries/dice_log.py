from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.access.visibility import campaign_entries
from games.models import Entry, Roll

MOST_SIDES_CHARTED = 20


@dataclass(frozen=True)
class Tally:
    sides: int
    counts: list[int]  # For each face, from 1.

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        return self.total / self.sides


def roll_entries(viewer: Viewer, scene: int | None, character: int | None) -> QuerySet[Entry]:
    entries = campaign_entries(viewer).filter(roll__campaign=viewer.campaign)
    entries = entries.filter(scene=scene) if scene else entries
    return entries.filter(character=character) if character else entries


def tallies(entries: QuerySet[Entry]) -> list[Tally]:
    faces: dict[int, Counter[int]] = defaultdict(Counter)
    for dice in Roll.objects.filter(entry__in=entries).values_list("dice", flat=True).iterator():
        for die in dice:
            faces[die["sides"]][die["face"]] += 1
    return [
        Tally(sides, [counts[face] for face in range(1, sides + 1)])
        for sides, counts in sorted(faces.items())
        if sides <= MOST_SIDES_CHARTED
    ]
