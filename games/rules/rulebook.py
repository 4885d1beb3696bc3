"""Rules that a GM writes. A rule set's `Rulebook` gives the pages on which they are edited."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from games.rules.translatable import Phrase

RULEBOOK = "rulebook"  # The key of the rulebook in a campaign's settings.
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
    # The stored rules that this page edits, used to detect a concurrent edit.
    rests_on: object = None
    draft: Book | None = None  # The rulebook to save, if the submitted form has no errors.
    # Errors by field name. The key "" is for the whole form.
    faults: Mapping[str, Phrase] = field(default_factory=dict)


@dataclass(frozen=True)
class Sheet:
    """A character's stored values, including any that the current rules no longer define."""

    name: str
    numbers: Mapping[str, int]
    texts: Mapping[str, str]
    formulas: Mapping[str, str]  # The character's named rolls: formulas by name.


class Rulebook(ABC):
    first_part: str  # The rules editor's page that the GM is sent to after creating a campaign.

    @abstractmethod
    def starter(self, translate: Translate) -> Book:
        """The editable rules that a new campaign starts with."""

    @abstractmethod
    def page(self, book: Book, part: str, typed: Typed | None, translate: Translate) -> Page | None:
        """Build a page of the rules editor ("" is its index). Input with "edit" is not saved."""

    @abstractmethod
    def effects(self, old: Book, new: Book, sheets: Sequence[Sheet], rolls: int) -> list[Phrase]:
        """Warnings to show the GM before a change. `rolls` is the number of checks under way."""

    @abstractmethod
    def as_file(self, book: Book) -> dict[str, Any]:
        """The rulebook in its file format, as JSON-ready data."""

    @abstractmethod
    def from_file(self, book: Book, data: object) -> Book:
        """Replace `book` with a file's rules, or raise a Refusal. `data` is any parsed JSON."""
