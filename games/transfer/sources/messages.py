"""What every reader gives."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b

from games.rules.refusal import Refusal
from games.rules.translatable import _

HERO, NPC, NARRATOR, NAME_ONLY = "hero", "npc", "narrator", "name"


def origin_of(key: str) -> int:
    """What a post is known by when it is imported again. This is a stored format."""
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True)


@dataclass(frozen=True)
class Speaker:
    key: str
    name: str
    role: str = HERO  # The likeliest.


@dataclass
class Text:
    """In our own markup."""

    body: str = ""
    hidden: str = ""  # What only some could read at the source.
    pictures: dict[str, str] = field(default_factory=dict)  # A file for each address in the text.

    def picture(self, file: str, description: str = "") -> str:
        """The markup that shows it."""
        address = f"/pictures/new-{len(self.pictures)}/"
        self.pictures[address] = file
        words = " ".join(description.replace("[", " ").replace("]", " ").split())[:200]
        return f"![{words}]({address})"


@dataclass
class Message:
    key: str  # The same in every export that has it.
    thread: str
    position: int  # In its thread.
    speaker: Speaker
    date: str  # As `dates.read_date` takes it. With none, it follows the message before.
    text: Text
    edited: str = ""
    is_roll: bool = False
    follows: str = ""  # The key of the message that it is the rest of.
    origin: int | None = None  # By default, that of its key.


@dataclass(frozen=True)
class Thread:
    key: str
    title: str
    is_secret: bool = False


@dataclass(frozen=True)
class Skipped:
    reason: str  # One of `report.REASONS`.
    where: str


Found = Message | Thread | Skipped


def one_line(text: object, longest: int) -> str:
    printable = "".join(char if char.isprintable() else " " for char in str(text or "")[:2000])
    return " ".join(printable.split())[:longest].strip()


@contextmanager
def damaged_at(place: str) -> Iterator[None]:
    """For reading data that has every right to be of another shape than we expect."""
    try:
        yield
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise damage(place) from error


def damage(place: str) -> Refusal:
    message = _("Something is missing or of the wrong kind at: %(place)s.")
    return Refusal("damaged", message, place=place)
