"""Rules that a GM writes. A rule set's `Rulebook` gives the pages on which they are edited."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from games.rules.translatable import Phrase

RULEBOOK = "rulebook"  # Its name among a campaign's settings.
LARGEST_FILE = 1024 * 1024

Book = dict[str, Any]
"""As it is stored: plain data, which only its rule set reads."""
Translate = Callable[[str], str]
"""Into the language of play, as what a rule set suggests becomes the GM's own text."""
Typed = Mapping[str, str]


@dataclass(frozen=True)
class Page:
    template: str  # Its name, in the rule set's folder `rulebook/`.
    view: object
    rests_on: object = None  # What its form edits, as it now stands.
    draft: Book | None = None  # What saving would give, if what was typed has no faults.
    faults: Mapping[str, Phrase] = field(default_factory=dict)  # By field; "" is the whole form.


@dataclass(frozen=True)
class Sheet:
    """What a character has stored, whether or not the rules now have a place for it."""

    name: str
    numbers: Mapping[str, int]
    texts: Mapping[str, str]
    formulas: Mapping[str, str]  # Its named rolls.


class Rulebook(ABC):
    first_part: str  # The page at which a new campaign opens.

    @abstractmethod
    def starter(self, translate: Translate) -> Book:
        """What a new campaign has."""

    @abstractmethod
    def page(self, book: Book, part: str, typed: Typed | None, translate: Translate) -> Page | None:
        """The part "" is the whole book. A form that has `edit` is only to be shown again."""

    @abstractmethod
    def effects(self, old: Book, new: Book, sheets: Sequence[Sheet], rolls: int) -> list[Phrase]:
        """What the GM must see before a change. `rolls` are the checks that are under way."""

    @abstractmethod
    def as_file(self, book: Book) -> dict[str, Any]:
        """Ready for JSON."""

    @abstractmethod
    def from_file(self, book: Book, data: object) -> Book:
        """The file's rules in the place of `book`, or a Refusal. `data` is any parsed JSON."""
