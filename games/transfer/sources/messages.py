from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b

from games.rules.refusal import Refusal
from games.rules.translatable import _

HERO, NPC, NARRATOR, NAME_ONLY = "hero", "npc", "narrator", "name"


def origin_of(key: str) -> int:
    """The hash that identifies a post when it is imported again. Stored, so it must not change."""
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True)


@dataclass(frozen=True)
class Speaker:
    key: str
    name: str
    role: str = HERO


@dataclass
class Text:
    body: str = ""
    hidden: str = ""  # The part of a post that only some users of the original site could read.
    # Maps a post's placeholder picture URLs to the paths of uploaded files.
    pictures: dict[str, str] = field(default_factory=dict)

    def picture(self, file: str, description: str = "") -> str:
        """Registers a picture file, and returns markup with a placeholder URL for it."""
        address = f"/pictures/new-{len(self.pictures)}/"
        self.pictures[address] = file
        words = " ".join(description.replace("[", " ").replace("]", " ").split())[:200]
        return f"![{words}]({address})"


@dataclass
class Message:
    key: str  # An id for the message that stays the same when its chat is exported again.
    thread: str
    position: int
    speaker: Speaker
    date: str  # The date as the source wrote it. If empty, the previous message's date is used.
    text: Text
    edited: str = ""
    is_roll: bool = False
    follows: str = ""
    # An id stored with a post so that it is never imported twice; by default, its key's hash.
    origin: int | None = None


@dataclass(frozen=True)
class Thread:
    key: str
    title: str
    is_secret: bool = False


@dataclass(frozen=True)
class Skipped:
    reason: str
    where: str


Found = Message | Thread | Skipped


def one_line(text: object, longest: int) -> str:
    printable = "".join(char if char.isprintable() else " " for char in str(text or "")[:2000])
    return " ".join(printable.split())[:longest].strip()


@contextmanager
def damaged_at(place: str, also: tuple[type[Exception], ...] = ()) -> Iterator[None]:
    """Turns errors from malformed import data into a message saying where it is."""
    usual = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
    try:
        yield
    except usual + also as error:
        message = _("Something is missing or of the wrong kind at: %(place)s.")
        raise Refusal("damaged", message, place=place) from error
