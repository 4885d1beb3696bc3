"""The one interface through which the frame, and the rest of the app, reach a rule set."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from games.rules.moves import Move, Option
from games.rules.state import Orders, Play, RollAhead, Settings, Skill, Terms
from games.rules.turn import Turn

Details = dict[str, Any]
Shown = dict[str, tuple[str, object]]
"""What a move's form rests on, by the name of its field: a label, and its present value."""


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    choices: tuple[tuple[Any, str], ...]  # The first is the default.
    note: str = ""  # What changing it does, said before it is changed.


@dataclass(frozen=True)
class Sample:
    """A character to copy. Names are English, ready for gettext."""

    skills: tuple[Skill, ...]
    knowledge: tuple[str, ...]
    talent: str
    talent_text: str
    talent_cost: int = 0


@dataclass(frozen=True)
class SheetSpec:
    """What a character sheet holds. A range that is None is not on the sheet."""

    skills_label: str
    rating_label: str
    rating: range
    dice: range | None
    wind: range | None
    effort: range | None
    has_wounds: bool
    lists: tuple[str, ...]  # Free-text lists with no effect on dice.
    limits: Mapping[str, int]  # The default limits for a new character.
    starter_skills: tuple[str, ...]
    sample: Sample

    @property
    def most_wind(self) -> int:
        return self.wind[-1] if self.wind else 0


@dataclass(frozen=True)
class OddsInput:
    """A number that the odds page lets its reader turn."""

    name: str
    label: str
    values: range
    default: int


@dataclass(frozen=True)
class Chart:
    title: str
    bars: tuple[tuple[str | int, Fraction], ...]


class RuleSet(ABC):
    key: str
    name: str
    summary: str
    arc_name: str  # What a run of scenes is called.
    next_arc: str
    state_type: type
    moves: tuple[type[Move], ...]
    actions: tuple[str, ...]  # The kinds of action that its conflicts offer.
    settings: tuple[Setting, ...]
    sheet: SheetSpec
    odds_inputs: tuple[OddsInput, ...]
    lines: Mapping[str, str]  # The wording of its events.
    words: Mapping[str, Mapping[str, str]]  # The wording of values in events, by their key.
    reasons: Mapping[str, tuple[str, str]]  # The wording of a pool's terms.

    def with_defaults(self, chosen: Mapping[str, Any]) -> dict[str, Any]:
        return {s.name: chosen.get(s.name, s.choices[0][0]) for s in self.settings}

    def points(self, skill: Skill, settings: Mapping[str, Any]) -> int:
        """How much of a new character's budget the skill takes."""
        return skill.rating

    def converted(self, skill: Skill, old: Settings, new: Settings) -> Skill:
        """The skill that has the same chances under new settings."""
        return skill

    def after_conversion(self, kept: Settings) -> Settings:
        """The settings of a conflict under way, once the sheets have been converted under it."""
        return kept

    def announce_terms(self, turn: Turn) -> None:  # noqa: B027 - saying nothing more is the default.
        """Say what the frame's own line about new terms leaves out."""

    def drop_order(self, turn: Turn, hero: int, step_id: int) -> None:  # noqa: B027
        """A hero's talent will not join this roll, so whoever makes it is asked first."""

    @abstractmethod
    def rolls_ahead(self, play: Play, hero: int) -> list[RollAhead]: ...

    @abstractmethod
    def suggest_terms(self, play: Play) -> Terms: ...

    @abstractmethod
    def vet_terms(self, play: Play, terms: Terms) -> Terms:
        """Refuse bad terms, and drop those that mean nothing in this rule set."""

    @abstractmethod
    def vet_declaration(self, play: Play, hero: int, skill: str, orders: Orders) -> None: ...

    @abstractmethod
    def begin_step(self, turn: Turn) -> None:
        """The phase is locked. The rule set runs the step until it calls `finish_step`."""

    @abstractmethod
    def deciding(self, play: Play) -> set[int]:
        """The heroes for whom the locked step is waiting."""

    @abstractmethod
    def withdraw(self, turn: Turn, hero: int) -> None:
        """Take a hero out of the locked step, if they are in it."""

    @abstractmethod
    def abandon_step(self, turn: Turn) -> None:
        """Forget the locked step, unresolved."""

    @abstractmethod
    def forget(self, turn: Turn, step: int) -> None:
        """A step is being rewound: drop whatever it left owing."""

    @abstractmethod
    def depart(self, turn: Turn, hero: int) -> None:
        """The scene has ended for this hero."""

    @abstractmethod
    def options(self, play: Play) -> Iterator[Option]: ...

    @abstractmethod
    def automatic(self, play: Play) -> Iterator[Move]:
        """Moves that nobody needs to be asked about: orders, and those of the absent."""

    @abstractmethod
    def pending(self, play: Play) -> bool:
        """Whether a roll is owed, which keeps the scene from closing."""

    @abstractmethod
    def status(self, play: Play) -> Details:
        """What its `status` template shows to everyone."""

    @abstractmethod
    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> Details:
        """What the form of a move shows, such as odds for the `values` chosen so far."""

    @abstractmethod
    def shown(self, play: Play, option: Option) -> Shown:
        """What must not have changed between showing a move's form and making the move."""

    @abstractmethod
    def charts(self, inputs: Mapping[str, int], settings: Mapping[str, Any]) -> list[Chart]: ...
