"""What changes on a sheet in play: numbers that go up and down, and conditions."""

from dataclasses import dataclass

from games.rules.translatable import _

DOTS, SQUARES, CROSSES, NUMBER, WORD = "dots", "squares", "crosses", "number", "word"


@dataclass(frozen=True)
class TrackSpec:
    """Defines a number on every player's sheet. A `Limit` named `key` lets the GM set its start."""

    key: str
    label: str
    values: range
    start: int = 0
    drawn_as: str = NUMBER
    shows_size: bool = False  # Show the value with its maximum, as in "3/5".
    sizes: range | None = None  # If set, each sheet has its own maximum, chosen from this range.
    size_label: str = ""
    refills: bool = False  # The track refills on a sheet's approval and with each new chapter.
    counts_up: bool = False  # Refilling resets the track to 0 instead of to its maximum.
    is_stat: bool = False  # A stat is chosen at character creation, and not shown by the name.
    retires: bool = False  # A character is retired when this track reaches 0.
    players_set: bool = False  # The character's player may change the value, not only a GM.

    @property
    def size_key(self) -> str:
        return f"max_{self.key}"

    def holding(self, value: int, size: int | None = None) -> "Track":
        """A `Track` with the value clamped to the range, which a GM may have narrowed since."""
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
    not_needed: str  # The error if the character lacks the condition. It takes %(name)s.
    news: str  # The kind of news that the player gets.


@dataclass(frozen=True)
class ConditionSpec:
    key: str
    label: str
    cure: Cure
    drawn_as: str = CROSSES
    disabling: bool = False  # The hero cannot act. Unlike other conditions, it does not stack.
    barring: bool = False  # The hero is barred from conflicts in the scene that caused it.
    tag: str = ""  # A disabling condition's badge by the name (gettext context "a character").
    part_of: str = ""  # The name of the risk that this condition belongs to.
    effect: str = ""
    passing_note: str = _("ends with the scene")

    def amount(self, count: int) -> int | bool:
        """The value for the sheet's history: a count, or a bool for a disabling condition."""
        return bool(count) if self.disabling else count


@dataclass(frozen=True)
class Condition:
    spec: ConditionSpec
    scene: int | None = None  # The id of the scene in which the hero got the condition.
    step: int = 0
    passing: bool = False  # The condition ends when its scene does.
    id: int | None = None
