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

    @property
    def bars(self) -> list[tuple[int, int, int, int]]:
        """For a chart 100 high and 20 to a face: each face, its count, its left and its top."""
        return [(face, n, face * 20 - 18, self._top(n)) for face, n in enumerate(self.counts, 1)]

    @property
    def fair_top(self) -> int:
        return self._top(self.expected)

    def _top(self, count: float) -> int:
        return 100 - round(85 * count / max(self.counts))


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
