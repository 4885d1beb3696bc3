from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from games.rules.notation.amounts import LARGEST_AMOUNT, amount
from games.rules.notation.formula import Formula
from games.rules.translatable import _

DOTS, SQUARES, CROSSES, NUMBER, WORD = "dots", "squares", "crosses", "number", "word"
# The key under which an NPC stores a derived stat, or a track's size, that the GM has set by hand.
OWN = "own"


@dataclass(frozen=True)
class TrackSpec:
    """Defines a number on every hero's sheet, such as hit points or a stat."""

    key: str
    label: str
    values: range
    start: int = 0
    drawn_as: str = NUMBER
    shows_size: bool = False
    # If set, the range from which each hero's maximum for this counter is chosen.
    sizes: range | None = None
    size_label: str = ""
    refills: bool = False  # Whether this number resets on a sheet's approval and each new chapter.
    counts_up: bool = False  # Whether a reset sets this counter to its start, not its maximum.
    # Whether a sheet's number is a stat: chosen at creation, and not shown beside the hero's name.
    is_stat: bool = False
    retires: bool = False
    players_set: bool = False
    group: str = ""  # The key of the group that a stat stands in.
    formula: Formula | None = None  # Works out a stat's value, or a counter's size, from stats.
    start_formula: Formula | None = None

    @property
    def is_derived_stat(self) -> bool:
        return self.is_stat and self.formula is not None

    @property
    def own_key(self) -> str:
        return f"{OWN}_{self.key}"

    @property
    def size_key(self) -> str:
        return f"max_{self.key}"

    def holding(self, value: int, size: int | None = None) -> "Track":
        """Clamps a sheet's stored number to its range, which a GM may have narrowed since."""
        size = size if self.sizes and size is not None else self.values[-1]
        return Track(self, max(self.values[0], min(value, size)), size)

    def read(self, stored: Mapping[str, int], stats: Mapping[str, int]) -> "Track":
        """The number on one sheet, from what is stored for it and the stats that it follows."""
        derived = stored.get(OWN, amount(self.formula, stats) if self.formula else None)
        if self.is_derived_stat:
            return self.holding(derived or 0)
        spec = self
        if not self.is_stat and (derived is not None or self.start_formula):
            size = self.values[-1] if derived is None else max(1, min(derived, LARGEST_AMOUNT))
            start = amount(self.start_formula, stats) if self.start_formula else 0
            start = max(0, min(start, size)) if self.counts_up else size
            spec = replace(self, values=range(size + 1), start=start)
        return spec.holding(stored.get("value", spec.start), stored.get("size"))


@dataclass(frozen=True)
class Track:
    spec: TrackSpec
    value: int
    size: int

    def set_to(self, value: int) -> "Track":
        return self.spec.holding(value, self.size)

    def refilled(self) -> "Track":
        return self.set_to(self.spec.start if self.spec.counts_up else self.size)

    def __str__(self) -> str:
        return f"{self.value}/{self.size}" if self.spec.shows_size else str(self.value)


def stored_with(
    stored: Mapping[str, Mapping[str, int]], changed: Iterable[Track]
) -> dict[str, dict[str, int]]:
    """A sheet's stored numbers, with these values. A derived stat has none to store."""
    written = {key: dict(each) for key, each in stored.items()}
    for track in (track for track in changed if not track.spec.is_derived_stat):
        size = {"size": track.size} if track.spec.sizes else {}
        written.setdefault(track.spec.key, {}).update(value=track.value, **size)
    return written


@dataclass(frozen=True, order=True)
class Bonus:
    """What an earlier roll left on a sheet for the next one: dice for a pool, or else a number."""

    source: str
    amount: int
    stat: str = ""  # If set, the bonus waits for a roll of the stat with this key.


@dataclass(frozen=True)
class Cure:
    """A GM's command that removes one condition. Several kinds of condition may share a cure."""

    command: str
    label: str
    not_needed: str  # The error for curing a condition that the character, %(name)s, lacks.
    news: str


@dataclass(frozen=True)
class ConditionSpec:
    key: str
    label: str
    cure: Cure
    drawn_as: str = CROSSES
    # Whether this condition stops a hero from acting. Such a one never stacks.
    disabling: bool = False
    # If true, a hero who gets this condition in a scene can join no more conflicts there.
    barring: bool = False
    # The badge for a hero whom this condition disables. Its gettext context is "a character".
    tag: str = ""
    part_of: str = ""
    effect: str = ""
    passing_note: str = _("ends with the scene")

    def amount(self, count: int) -> int | bool:
        return bool(count) if self.disabling else count


@dataclass(frozen=True)
class Condition:
    spec: ConditionSpec
    scene: int | None = None
    step: int = 0
    passing: bool = False
    id: int | None = None
