from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, ClassVar

from django.conf import settings
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from games.models import GroupChat, User
from games.models.site import site


@dataclass(frozen=True)
class Message:
    """A notice as plain text in the recipient's language, holding only what they may see."""

    subject: str
    body: str
    link: str
    device: int | None = None


def trial_message() -> Message:
    subject = _("A test from %(site)s") % {"site": site().name}
    return Message(subject, _("Notices reach you here."), settings.SITE_URL)


@dataclass(frozen=True)
class ProfilePart:
    """A channel's part of a person's settings page. The template gets `state` and `form`."""

    template: str
    state: object = None
    # If true, this HTML goes inside the settings page's <form>, so it must not contain its own.
    in_form: bool = False


class TryLater(Exception):
    """The channel is down or busy. `seconds`, if given, is how long to wait before retrying.

    With `alone`, only this message waits, and the channel goes on with the others.
    """

    def __init__(self, reason: str, seconds: float | None = None, *, alone: bool = False) -> None:
        super().__init__(reason)
        self.seconds, self.alone = seconds, alone


class Undeliverable(Exception):
    """This message failed permanently and must not be retried."""


class SiteRefused(Undeliverable):
    """The service blames the message or its sender, so the next will probably fail too."""


class TrialFailed(Exception):
    """Settings that the owner typed do not work. `detail` is the service's own answer."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, detail


class NoticeChannel(ABC):
    """One way to reach people. Subclass it, and list it in `registry.py`.

    The notice queue picks recipients, writes the text, skips stale notices, and retries.
    """

    key: ClassVar[str]
    """The channel's id. Queued notices store it, so never change it. Ten characters at most."""

    name: ClassVar[StrOrPromise] = ""
    """The channel's name as shown to the site's owner."""

    offer: ClassVar[StrOrPromise] = ""
    """The button by which an awaited player picks this channel. With none, it is not offered."""

    profile_fields: ClassVar[tuple[str, ...]] = ()
    """Fields of `User` for the settings page's form to save. `profile_part` shows them."""

    @abstractmethod
    def is_on(self) -> bool:
        """Whether this channel is configured on the site. If not, nothing is queued for it."""

    @abstractmethod
    def reachable(self, users: Collection[User]) -> list[User]:
        """Returns the users who have turned this channel on and given it an address.

        Runs under the campaign's lock, so it may make one query and no network call. It is
        called again before sending.
        """

    def recipients(self, users: Collection[User]) -> list[tuple[int, int | None]]:
        """Returns a (user id, device id or None) pair for each notice to queue.

        Override it if a user can have several devices: each gets its own notice and retries.
        It runs under the campaign's lock, so it may make one query and no network call.
        """
        return [(user.pk, None) for user in self.reachable(users)]

    @abstractmethod
    def send(self, user: User, message: Message) -> None:
        """Return once the message is accepted, or raise `TryLater` or `Undeliverable`.

        It runs on the channel's own thread, in the reader's language, and may take up to a minute.
        Delete a dead address here. Exception messages are logged, so keep secrets out of them.
        """

    def send_letter(self, letter: dict[str, Any]) -> None:
        """Sends a ready-made message that this channel queued itself, such as a password reset."""
        raise Undeliverable(f"{self.key} sends no letters")

    def duties(self) -> dict[str, Callable[[], None]]:
        """The channel's background jobs by name. Each is called repeatedly on its own thread."""
        return {}

    def profile_part(self, user: User) -> ProfilePart | None:
        """The channel's section of the settings page. Called even when the channel is off."""
        return None

    def fields_when_picked(self) -> dict[str, Any]:
        """The fields of `User` to set when a player presses `offer`."""
        return {}

    def part_when_picked(self, user: User) -> ProfilePart | None:
        """What that player is shown next, to finish turning the channel on."""
        return self.profile_part(user)


class ChatGone(Undeliverable):
    """The chat was deleted or our access to it was revoked. Never send to it again."""


class ChatService(ABC):
    """A group chat service, such as Discord. Its messages use the same queue as users' notices."""

    key: ClassVar[str]
    """The service's id. Like `NoticeChannel.key`, and must differ from every channel's key."""

    name: ClassVar[str]

    @abstractmethod
    def is_on(self) -> bool:
        """Whether this chat service is configured on the site."""

    @abstractmethod
    def send(self, chat: GroupChat, text: str, link: str) -> float:
        """Like `NoticeChannel.send`, but may also raise `ChatGone`. `text` must ping nobody.

        Returns how many seconds the service has asked us to wait before the chat's next message.
        """

    def read_address(self, typed: str) -> str:
        """Returns the chat address to store for what a GM has pasted, or raises Refusal.

        A service that connects chats through `link_for` needs no pasted address, and returns "".
        """
        return ""

    def link_for(self, chat: GroupChat) -> str:
        """A link to the chat service, where a GM picks a group to connect to the campaign."""
        return ""

    def command_for(self, chat: GroupChat) -> str:
        """A bot command that a GM posts in a group chat's subforum to have notices sent there."""
        return ""


def without_mentions(text: str) -> str:
    return text.replace("@", "@\N{ZERO WIDTH SPACE}")


def cut_to_fit(text: str, most_units: int) -> str:
    """Truncates to `most_units` UTF-16 code units, in case a service counts length that way."""
    return text.encode("utf-16-le")[: most_units * 2].decode("utf-16-le", "ignore")
