from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

if TYPE_CHECKING:
    from games.rules.turn import Turn

BY_ORDER, BY_ABSENCE, BY_GM, BY_ITSELF = "order", "absence", "gm", "itself"
BY_DEADLINE, BY_NO_DICE, BY_NO_HOPE = "deadline", "no_dice", "no_hope"
# What a player can owe. A player may be marked as away after missing the deadline of one
# move, or of two turns to post in a row.
MOVE, TURN, REQUEST, NARRATION = "move", "turn", "request", "narration"


@dataclass(frozen=True)
class Heroes:
    """Marks a tuple of ids as heroes' ids, so that pages show the heroes' names."""

    ids: tuple[int, ...]


@dataclass(frozen=True)
class OneHero:
    """A hero's id, or 0 for nobody, that is displayed as the hero's name."""

    id: int


@dataclass(frozen=True)
class Worded:
    """Pairs a raw value with the text to display for it, which is translated when shown."""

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
    label: str  # The button's label and note are translated when shown, unless marked `Verbatim`.
    note: str = ""
    usual: bool = False


@dataclass(frozen=True)
class Shortcut:
    """A move as a row of one-tap buttons: each sets `field`, and `values` fills in the others."""

    field: str
    taps: tuple[Tap, ...]
    values: Mapping[str, Any]
    caption: str = ""  # The untranslated heading for the row of buttons.
    warning: str = ""  # If set, this warning is shown and a second tap must confirm the move.


@dataclass(frozen=True)
class Option:
    """A move that is open to a seat. `awaited` means that play is waiting for it."""

    seat: int
    kind: str
    target_id: int = 0
    awaited: bool = False
    moment: str = ""  # A token for the step and phase, used to refuse a stale form.
    # If true, the scene's page omits this move's form unless the page's URL names it.
    unlisted: bool = False
    # The id of the check, roll or turn that the move is owed for; 0 means the current step.
    matter: int = 0


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Move:
    """Every subclass is made a frozen dataclass, whose fields are those of the move's form."""

    kind: ClassVar[str]
    label: ClassVar[str]
    rule: ClassVar[str] = ""
    urgency: ClassVar[int] = 5  # Moves with a lower number come first in the inbox and the dock.
    prominent: ClassVar[bool] = False  # Show the move's card even when nobody awaits it.
    # If true, the move gets its own button in the dock, rather than a line in a menu.
    offered: ClassVar[bool] = False
    # If true, the move is open only briefly, so its button is kept on screen.
    fleeting: ClassVar[bool] = False
    # Names another kind of move. This move's card is shown beside that one's, as an alternative.
    beside: ClassVar[str] = ""
    # If true, the move's form also has a box for narration that the seat owes.
    takes_narration: ClassVar[bool] = False
    # If true, that narration tells of the move, and so comes after it.
    is_narrated: ClassVar[bool] = False
    # If true, the move leads to a roll by the rules, so the composer offers it before free dice.
    brings_dice: ClassVar[bool] = False
    # If true, the move undoes rolls, and must have a `reason` field.
    rewinds: ClassVar[bool] = False
    # If true, the GM may not make this move for a player, even in a game played in person.
    players_own: ClassVar[bool] = False
    owed_as: ClassVar[str] = MOVE

    seat: int
    target_id: int = 0
    moment: str = ""
    by: str = ""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)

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
