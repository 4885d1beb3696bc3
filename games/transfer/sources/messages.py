"""What a reader makes of a source. Each of its messages becomes one `Message` or one `Skipped`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple

from games.rules.refusal import Refusal
from games.rules.translatable import _

HERO, NPC, NARRATOR, NAME_ONLY = "hero", "npc", "narrator", "name"
KEPT = ""
MASKED = " » "  # In a speaker's key, it stands between an account and the name that it signs.
_NEW_PICTURE = re.compile(r"/pictures/new-\d+/")


def origin_of(key: str) -> int:
    """The hash that identifies a post when it is imported again. Stored, so it must not change."""
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True)


@dataclass(frozen=True)
class Speaker:
    key: str
    name: str
    role: str = HERO
    account: str = ""  # An id that stays the same when the speaker is renamed, if there is one.
    handle: str = ""  # The account's own name, which tells two speakers of one name apart.


class Part(NamedTuple):
    """An attachment or an embed."""

    name: str
    outcome: str  # KEPT, or the reason under which the report counts it.


@dataclass
class Text:
    body: str = ""
    hidden: str = ""  # The part of a post that only some users of the original site could read.
    # Maps a post's placeholder picture URLs to the paths of uploaded files.
    pictures: dict[str, str] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # Further reasons for a line in the report.

    def picture(self, file: str, description: str = "") -> str:
        """Registers a picture file, and returns markup with a placeholder URL for it."""
        self.parts.append(Part(description, KEPT))
        words = " ".join(description.replace("[", " ").replace("]", " ").split())[:200]
        return f"![{words}]({self._address(file)})"

    def _address(self, file: str) -> str:
        address = f"/pictures/new-{len(self.pictures)}/"
        self.pictures[address] = file
        return address

    def extend(self, rest: "Text") -> None:
        moved = {address: self._address(file) for address, file in rest.pictures.items()}
        self.body += "\n\n" + _NEW_PICTURE.sub(lambda old: moved.get(old[0], old[0]), rest.body)


class Quote(NamedTuple):
    """What a message answers: another message, or the command that a bot obeys."""

    speaker: str  # A speaker's key.
    name: str
    markup: str


@dataclass
class Message:
    key: str  # An id for the message that stays the same when its chat is exported again.
    thread: str
    position: int
    speaker: Speaker
    date: str  # The date as the source wrote it. If empty, the previous message's date is used.
    text: Text
    edited: str = ""
    # An id stored with a post so that it is never imported twice; by default, its key's hash.
    origin: int | None = None
    # How many attachments and embeds the source has. The reader counts them before reading them.
    listed: int = 0
    is_roll: bool = False
    may_be_roll: bool = False  # It is one if nearly all that its speaker sends looks like this.
    is_full: bool = False  # It is near its chat's limit of length, so the next may continue it.
    answers: int | None = None  # The position of the message to which it replies.
    quote: Quote | None = None  # Stands for the answered message if that is not in the files.


@dataclass(frozen=True)
class Thread:
    key: str
    title: str
    is_secret: bool = False
    site: str = ""  # The name of its server, group or forum.


@dataclass(frozen=True)
class Skipped:
    reason: str
    where: str


@dataclass(frozen=True)
class Remark:
    """A line for the report that is about a file, not about one of its messages."""

    reason: str
    where: str


Found = Message | Thread | Skipped | Remark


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
