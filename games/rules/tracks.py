from dataclasses import dataclass

from games.rules.translatable import _

DOTS, SQUARES, CROSSES, NUMBER, WORD = "dots", "squares", "crosses", "number", "word"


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
    counts_up: bool = False  # Whether resetting a sheet's counter sets it to 0, not its maximum.
    # Whether a sheet's number is a stat: chosen at creation, and not shown beside the hero's name.
    is_stat: bool = False
    retires: bool = False
    players_set: bool = False

    @property
    def size_key(self) -> str:
        return f"max_{self.key}"

    def holding(self, value: int, size: int | None = None) -> "Track":
        """Clamps a sheet's stored number to its range, which a GM may have narrowed since."""
        size = size if self.sizes and size is not None else self.values[-1]
        return Track(self, max(self.values[0], min(value, size)), size)


@dataclass(frozen=True)
class Track:
    spec: TrackSpec
    value: int
    size: int

    def set_to(self, value: int) -> "Track":
        return self.spec.holding(value, self.size)

    def refilled(self) -> "Track":
        return self.set_to(0 if self.spec.counts_up else self.size)

    def __str__(self) -> str:
        return f"{self.value}/{self.size}" if self.spec.shows_size else str(self.value)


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
