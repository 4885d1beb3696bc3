from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.access.visibility import campaign_entries
from games.models import Entry, FaceCount


@dataclass(frozen=True)
class Tally:
    sides: int  # The number of sides, or `FaceCount.FUDGE`.
    counts: list[int]  # How often each face came up, starting with face 1.

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def expected(self) -> float:
        return self.total / len(self.counts)


def roll_entries(viewer: Viewer, scene: int | None, character: int | None) -> QuerySet[Entry]:
    entries = campaign_entries(viewer).filter(roll__campaign=viewer.campaign, roll__imported=False)
    entries = entries.filter(scene=scene) if scene else entries
    return entries.filter(character=character) if character else entries


def tallies(viewer: Viewer, scene: int | None, character: int | None) -> list[Tally]:
    """Count how often each die face came up, using stored totals where possible to save reads."""
    faces: dict[int, Counter[int]] = defaultdict(Counter)
    uncounted = roll_entries(viewer, scene, character)
    if not (scene or character):
        kept = FaceCount.objects.filter(campaign=viewer.campaign)
        kept = kept if viewer.is_gm else kept.filter(numbered=True)
        for sides, face, count in kept.values_list("sides", "face", "count"):
            faces[sides][face] += count
        uncounted = uncounted.none() if viewer.is_gm else uncounted.filter(roll__number=None)
    for dice, formula in uncounted.values_list("roll__dice", "roll__formula").iterator():
        for die in dice:
            faces[FaceCount.sides_of(die, formula)][die["face"]] += 1
    return [
        Tally(sides, [counts[face] for face in range(1, (sides or 3) + 1)])
        for sides, counts in sorted(faces.items())
        if sides <= FaceCount.MOST_SIDES
    ]
