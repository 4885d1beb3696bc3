"""What changes on a sheet in play: numbers that go up and down, and conditions."""

from dataclasses import dataclass

from games.rules.translatable import _

DOTS, SQUARES, CROSSES, NUMBER, WORD = "dots", "squares", "crosses", "number", "word"


@dataclass(frozen=True)
class TrackSpec:
    """A number on every player's sheet. A limit named as its key lets the GM set its start."""

    key: str
    label: str
    values: range
    start: int = 0
    drawn_as: str = NUMBER
    shows_size: bool = False  # As in "3/5".
    sizes: range | None = None  # Each sheet has its own size, in the field `max_<key>`.
    size_label: str = ""
    refills: bool = False  # On approval, and when a new run of scenes begins.
    counts_up: bool = False  # It refills to nothing, and not to its size.
    is_stat: bool = False  # Chosen as the character is made, and not shown beside their name.
    retires: bool = False  # A character with none of it left is retired.
    players_set: bool = False  # Its player may change it, and not only a GM.

    @property
    def size_key(self) -> str:
        return f"max_{self.key}"

    def holding(self, value: int, size: int | None = None) -> "Track":
        """A value is read within the range, which a GM may have narrowed since it was stored."""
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
    """Taking one condition away. Several conditions may share one."""

    command: str
    label: str
    not_needed: str  # The refusal, with %(name)s.
    news: str  # The kind of news that the player gets.


@dataclass(frozen=True)
class ConditionSpec:
    key: str
    label: str
    cure: Cure
    drawn_as: str = CROSSES
    disabling: bool = False  # Whoever has it cannot act. It is had once, and others add up.
    barring: bool = False  # It keeps them out of the conflicts of the scene where it was taken.
    tag: str = ""  # For one that disables, beside the name. Its context is "a character".
    part_of: str = ""  # The risk that it came of.
    effect: str = ""
    passing_note: str = _("ends with the scene")

    def amount(self, count: int) -> int | bool:
        """As the sheet's record says it."""
        return bool(count) if self.disabling else count


@dataclass(frozen=True)
class Condition:
    spec: ConditionSpec
    scene: int | None = None  # Where it was taken.
    step: int = 0
    passing: bool = False  # It ends with that scene.
    id: int | None = None
