"""What every move and event is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from games.rules.turn import Turn

BY_ORDER, BY_ABSENCE, BY_GM, BY_ITSELF = "order", "absence", "gm", "itself"
BY_DEADLINE, BY_NO_DICE = "deadline", "no_dice"
# What a player owes. Missing a move, or two turns in a row, can mark them away (S7).
MOVE, TURN, REQUEST, NARRATION = "move", "turn", "request", "narration"


@dataclass(frozen=True)
class Heroes:
    """A value that is shown as names."""

    ids: tuple[int, ...]


@dataclass(frozen=True)
class OneHero:
    """A field that holds a hero, or 0, and is shown as a name."""

    id: int


@dataclass(frozen=True)
class Worded:
    """A value that is shown as other words, which are ready for gettext."""

    value: object
    text: str


@dataclass(frozen=True)
class Input:
    """A field of a move's form: one of the `choices`, shown as they are, or else some text."""

    name: str
    label: str
    choices: tuple[str | int, ...] = ()


@dataclass(frozen=True)
class Tap:
    """A button that makes a whole move: the value that it gives one field, and how it reads."""

    value: str | int
    label: str  # Both are ready for gettext, or are `Verbatim`.
    note: str = ""
    usual: bool = False


@dataclass(frozen=True)
class Shortcut:
    """A move in one tap, for the GM's remote. Its other fields keep their starting values."""

    field: str
    taps: tuple[Tap, ...]
    values: Mapping[str, Any]
    caption: str = ""  # What the taps choose, ready for gettext.
    warning: str = ""  # With one, it takes a second tap.


@dataclass(frozen=True)
class Option:
    """A move that is open to a seat. `awaited` means that play is waiting for it."""

    seat: int
    kind: str
    target_id: int = 0
    awaited: bool = False
    moment: str = ""  # The step and phase that it belongs to.
    unlisted: bool = False  # A listed move's form, filled in another way. Only a link opens it.
    matter: int = 0  # The id of the check, roll or turn that is awaited, unless it is the step.


@dataclass(frozen=True)
class Move:
    kind: ClassVar[str]
    label: ClassVar[str]
    rule: ClassVar[str] = ""
    urgency: ClassVar[int] = 5  # Lower comes first, in the inbox and in the panel.
    prominent: ClassVar[bool] = False  # Shown even when nobody is waiting for it.
    offered: ClassVar[bool] = False  # Has a button of its own, rather than a line in a menu.
    fleeting: ClassVar[bool] = False  # The chance will pass, so its button is always on screen.
    beside: ClassVar[str] = ""  # The kind of move to which it is the alternative.
    takes_narration: ClassVar[bool] = False  # Narration that its seat owes can go in the same send.
    rewinds: ClassVar[bool] = False  # Takes rolls back, and has a `reason` for it.
    players_own: ClassVar[bool] = False  # Not even in person may the GM make it for them.
    owed_as: ClassVar[str] = MOVE

    seat: int
    target_id: int = 0
    moment: str = ""
    by: str = ""

    def run(self, turn: "Turn") -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Event:
    kind: str
    hero: int = 0
    data: Mapping[str, Any] = field(default_factory=dict)
    step_id: int = 0  # The step or check whose rewind strikes it out.
    by: str = ""
    private: bool = False  # For the hero's player and the GMs.
    concerns: tuple[int, ...] = ()  # The heroes whose players are told of it.
    shown_under: int = 0  # The step or check on whose card it is shown; 0 if it stands alone.
