"""The base classes for moves, options and events, and the value types that their forms use."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from games.rules.turn import Turn

BY_ORDER, BY_ABSENCE, BY_GM, BY_ITSELF = "order", "absence", "gm", "itself"
BY_DEADLINE, BY_NO_DICE = "deadline", "no_dice"
# What a player can owe. Missing a move, or two turns in a row, can mark the player away.
MOVE, TURN, REQUEST, NARRATION = "move", "turn", "request", "narration"


@dataclass(frozen=True)
class Heroes:
    """Hero ids that are displayed as the heroes' names."""

    ids: tuple[int, ...]


@dataclass(frozen=True)
class OneHero:
    """A hero's id, or 0 for nobody, that is displayed as the hero's name."""

    id: int


@dataclass(frozen=True)
class Worded:
    """A value that is displayed as `text`, which is passed through gettext."""

    value: object
    text: str


@dataclass(frozen=True)
class Input:
    """A field of a move's form: a choice among untranslated `choices`, or else a text box."""

    name: str
    label: str
    choices: tuple[str | int, ...] = ()


@dataclass(frozen=True)
class Tap:
    """A button that makes a move in one tap, by sending `value` in the shortcut's field."""

    value: str | int
    label: str  # `label` and `note` go through gettext, unless they are `Verbatim`.
    note: str = ""
    usual: bool = False


@dataclass(frozen=True)
class Shortcut:
    """A move as buttons on the GM's remote. Each sets `field`; the rest come from `values`."""

    field: str
    taps: tuple[Tap, ...]
    values: Mapping[str, Any]
    caption: str = ""  # An untranslated heading that says what the buttons choose.
    warning: str = ""  # If set, this warning is shown and a second tap must confirm the move.


@dataclass(frozen=True)
class Option:
    """A move that is open to a seat. `awaited` means that play is waiting for it."""

    seat: int
    kind: str
    target_id: int = 0
    awaited: bool = False
    moment: str = ""  # A token for the step and phase, used to refuse a stale form.
    unlisted: bool = False  # A prefilled variant of a listed move, which only a link opens.
    matter: int = 0  # The id of the awaited check, roll or turn; 0 means the current step.


@dataclass(frozen=True)
class Move:
    kind: ClassVar[str]
    label: ClassVar[str]
    rule: ClassVar[str] = ""
    urgency: ClassVar[int] = 5  # Moves with a lower number come first in the inbox and the dock.
    prominent: ClassVar[bool] = False  # Show the move's card even when nobody awaits it.
    offered: ClassVar[bool] = False  # The move gets its own button, not a line in a menu.
    fleeting: ClassVar[bool] = False  # Open only briefly, so its button is always on screen.
    beside: ClassVar[str] = ""  # The kind of move that this one is shown beside, as an alternative.
    takes_narration: ClassVar[bool] = False  # The form can also send narration that is owed.
    rewinds: ClassVar[bool] = False  # The move undoes rolls, and has a `reason` field.
    players_own: ClassVar[bool] = False  # The GM may not make it for a player, even in person.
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
    step_id: int = 0  # The id of the step or check whose rewind strikes this event out.
    by: str = ""
    private: bool = False  # Only the hero's player and the GMs see the event.
    concerns: tuple[int, ...] = ()  # The heroes whose players get news of the event.
    shown_under: int = 0  # The id of the step block that shows the event; 0 if it stands alone.
