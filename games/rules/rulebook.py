"""Rules that a GM writes. A rule set's `Rulebook` gives the pages on which they are edited."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from games.rules.translatable import Phrase

RULEBOOK = "rulebook"
LARGEST_FILE = 1024 * 1024

Book = dict[str, Any]
"""A stored rulebook: JSON-ready data that only its rule set interprets."""
Translate = Callable[[str], str]
"""Translates a rule set's suggested text into the campaign's language, to store as the GM's."""
Typed = Mapping[str, str]


@dataclass(frozen=True)
class Page:
    template: str
    view: object
    # The stored rules that an editor page covers, compared on saving to detect concurrent edits.
    rests_on: object = None
    draft: Book | None = None
    # Errors by field name. The key "" is for the whole form.
    faults: Mapping[str, Phrase] = field(default_factory=dict)
    anchor: str = ""  # The place on the page of contents to return to, once this is saved.


@dataclass(frozen=True)
class Sheet:
    """A sheet's stored values, including any that the current rules no longer define."""

    name: str
    tracks: Mapping[str, Mapping[str, int]]
    texts: Mapping[str, str]
    formulas: Mapping[str, str]
    role: str = ""
    picks: Sequence[str] = ()
    is_shared: bool = False


class StartingPoint(Protocol):
    @property
    def key(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def summary(self) -> str: ...


class Rulebook(ABC):
    starting_points: Sequence[StartingPoint]

    @abstractmethod
    def starter(self, translate: Translate, key: str = "") -> Book:
        """The editable rules of this starting point, or else of the first."""

    @abstractmethod
    def settings_for(self, book: Book) -> dict[str, Any]:
        """The other settings that come with a starting point, if `book` is one as it stands."""

    @abstractmethod
    def page(self, book: Book, part: str, typed: Typed | None, translate: Translate) -> Page | None:
        """Build a page of the rules editor. Input with an "edit" key only redraws the form."""

    @abstractmethod
    def effects(self, old: Book, new: Book, sheets: Sequence[Sheet], rolls: int) -> list[Phrase]:
        """Warnings for a GM who changes the rules. `rolls` counts the checks yet to be rolled."""

    @abstractmethod
    def as_file(self, book: Book) -> dict[str, Any]:
        """A GM's rules as JSON-ready data, for a downloadable rules file."""

    @abstractmethod
    def from_file(self, book: Book, data: object) -> Book:
        """Build a rulebook from a rules file's untrusted JSON, or raise a Refusal."""
