from collections.abc import Sequence
from dataclasses import dataclass

from games.rules import odds
from games.rules.dice import CANCELLED, CANCELLER, HIT, MISS, Pool, PoolPart
from games.rules.state import Boost, Settings, Skill

SIDES = 10
SETTINGS = ("direction", "sheets_turned", "stacking")  # All that the dice depend on.


def turned(rating: int) -> int:
    """Convert a rating between roll-under and roll-over, keeping the same number of hit faces."""
    return SIDES - rating


def hitting_faces(rating: int, settings: Settings) -> range:
    if settings.get("sheets_turned"):
        # The GM switched between roll-under and roll-over mid-conflict, which converted the
        # sheets' ratings. The conflict keeps its old rule, so convert the rating back.
        rating = turned(rating)
    return range(rating, SIDES) if settings["direction"] == "over" else range(1, rating + 1)


def read(faces: Sequence[int], rating: int, settings: Settings) -> list[str]:
    hitting = hitting_faces(rating, settings)
    marks = [CANCELLER if face == SIDES else HIT if face in hitting else MISS for face in faces]
    hits = sorted((i for i, mark in enumerate(marks) if mark == HIT), key=lambda i: -faces[i])
    for index in hits[: marks.count(CANCELLER)]:
        marks[index] = CANCELLED
    return marks


def pool(
    skill: Skill, wounds: int, failures: int, boosts: Sequence[Boost] = (), marks: int = 0
) -> Pool:
    return Pool.of(
        PoolPart("dice", skill.dice),
        *(PoolPart("talent", boost.dice, boost.name) for boost in boosts),
        PoolPart("wound", -wounds),
        PoolPart("mark", -marks),
        PoolPart("failure", -failures),
    )


def spread(dice: int, rating: int, settings: Settings) -> odds.Spread:
    return odds.successes(dice, SIDES, len(hitting_faces(rating, settings)), cancelling=1)


@dataclass(frozen=True)
class RollPlan:
    skills: tuple[Skill, ...]
    wounds: int = 0  # How many dice a hero loses to wounds and to other lasting harm.
    boosts: tuple[Boost, ...] = ()

    def pools(self, settings: Settings) -> list[int]:
        """A hero's dice count in each phase if all earlier rolls fail, ending when it is 0."""
        sizes = []
        for phase, skill in enumerate(self.skills):
            costly = self.skills[: phase if settings["stacking"] else min(phase, 1)]
            boosts = self.boosts if phase == 0 else ()
            size = pool(skill, self.wounds + (phase == 2), costly.count(skill), boosts).size
            if not size:
                break
            sizes.append(size)
        return sizes
