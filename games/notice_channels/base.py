from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, ClassVar

from django_stubs_ext import StrOrPromise

from games.models import GroupChat, User


@dataclass(frozen=True)
class Message:
    """Plain text in its reader's language, holding only what they may see."""

    subject: str
    body: str
    link: str
    device: int | None = None  # As `NoticeChannel.recipients` gave it.


@dataclass(frozen=True)
class ProfilePart:
    """A channel's part of a person's settings page. The template gets `state` and `form`."""

    template: str
    state: object = None
    in_form: bool = False  # Otherwise it comes after the page's form, and may have its own.


class TryLater(Exception):
    """The channel is down or busy. It may say how many seconds to leave it alone.

    With `alone`, only this message waits, and the channel goes on with the others.
    """

    def __init__(self, reason: str, seconds: float | None = None, *, alone: bool = False) -> None:
        super().__init__(reason)
        self.seconds, self.alone = seconds, alone


class Undeliverable(Exception):
    """No retry will help this one message."""


class NoticeChannel(ABC):
    """One way to reach people. Subclass it, and list it in `registry.py`.

    The queue decides who is told of what, words it, skips what is no longer news, and retries.
    """

    key: ClassVar[str]
    """Stored with each queued notice, so it never changes. Ten characters at most."""

    name: ClassVar[StrOrPromise] = ""
    """For the owner's page."""

    profile_fields: ClassVar[tuple[str, ...]] = ()
    """Fields of `User` for the settings page's form to save. `profile_part` shows them."""

    @abstractmethod
    def is_on(self) -> bool:
        """Whether this site is set up for it. If not, nothing is queued for it."""

    @abstractmethod
    def reachable(self, users: Collection[User]) -> list[User]:
        """Those who have chosen this channel and given it an address.

        It is asked under the campaign's lock, so it may make one query and no other call. It is
        asked again before sending.
        """

    def recipients(self, users: Collection[User]) -> list[tuple[int, int | None]]:
        """A user's id and a device's, for each notice to queue, under the terms of `reachable`.

        Override it if a person has several devices: each is then sent to, and retried, by itself.
        """
        return [(user.pk, None) for user in self.reachable(users)]

    @abstractmethod
    def send(self, user: User, message: Message) -> None:
        """Return once the message is accepted, or raise `TryLater` or `Undeliverable`.

        It runs on the channel's own thread, in the reader's language, and may take up to a minute.
        If an address proves dead, forget it here. The reasons are logged: keep secrets out of them.
        """

    def send_letter(self, letter: dict[str, Any]) -> None:
        """As `send`, for a `Notice.letter` that the channel itself has worded and queued."""
        raise Undeliverable(f"{self.key} sends no letters")

    def duties(self) -> dict[str, Callable[[], None]]:
        """Other work, by name. Each is called again and again on a thread of its own."""
        return {}

    def profile_part(self, user: User) -> ProfilePart | None:
        """Asked even if the channel is off, so that it can say so."""
        return None


class ChatGone(Undeliverable):
    """The chat, or our place in it, is no more. Nothing may be sent to it again."""


class ChatService(ABC):
    """One kind of group chat. Its lines go through the same queue as notices to people."""

    key: ClassVar[str]
    """As a `NoticeChannel`'s, and unlike any of theirs."""

    name: ClassVar[str]

    @abstractmethod
    def is_on(self) -> bool:
        """Whether this site is set up for it."""

    @abstractmethod
    def send(self, chat: GroupChat, text: str, link: str) -> float:
        """As `NoticeChannel.send`, and it may raise `ChatGone`. `text` must ping nobody.

        Gives the seconds for which the service has asked that this chat be left alone.
        """

    def read_address(self, typed: str) -> str:
        """The address to store for what a GM has pasted, or a Refusal.

        A service whose chats link themselves takes none, and has a `link_for` instead.
        """
        return ""

    def link_for(self, chat: GroupChat) -> str:
        """Where a GM goes to choose the chat, while it has no address."""
        return ""

    def command_for(self, chat: GroupChat) -> str:
        """What a GM sends in one of the group's topics, to have our messages come there."""
        return ""


def without_mentions(text: str) -> str:
    return text.replace("@", "@\N{ZERO WIDTH SPACE}")


def cut_to_fit(text: str, most_units: int) -> str:
    """Within a limit even if it is counted in UTF-16 units."""
    return text.encode("utf-16-le")[: most_units * 2].decode("utf-16-le", "ignore")
