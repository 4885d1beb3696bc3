import json
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from games.models import PushSubscription, User
from games.notice_channels.base import Message, NoticeChannel, ProfilePart
from games.notice_channels.web_push import devices, keys, services
from games.queries.prepared import prepared_values


@dataclass(frozen=True)
class Device:
    pk: int
    session_key: str
    # Lets the page's script check that the browser's push subscription is still the stored one.
    public_key: str
    label: str
    since: datetime


@dataclass(frozen=True)
class PushState:
    site_key: str = ""
    lacks_https: bool = False
    devices: tuple[Device, ...] = ()


@prepared_values
def _devices_of(users: tuple[int, ...]) -> QuerySet[PushSubscription, tuple[int, int]]:
    return PushSubscription.objects.filter(user__in=users).order_by("pk").values_list("user", "pk")


class WebPush(NoticeChannel):
    key, name = "push", "Web Push"
    offer = _("On this device")

    def is_on(self) -> bool:
        return bool(settings.PUSH_SERVICES)

    def reachable(self, users: Collection[User]) -> list[User]:
        reached = {user_id for user_id, _device in self.recipients(users)}
        return [user for user in users if user.pk in reached]

    def recipients(self, users: Collection[User]) -> list[tuple[int, int | None]]:
        return _devices_of(tuple(user.pk for user in users))

    def send(self, user: User, message: Message) -> None:
        device = next((row for row in devices.signed_in(user) if row.pk == message.device), None)
        if device is None or not services.hand_over(device, content(message)):
            devices.unsubscribe(user, message.device or 0)

    def profile_part(self, user: User) -> ProfilePart:
        state = PushState(lacks_https=not settings.SITE_URL.startswith("https:"))
        if self.is_on():
            listed = (
                Device(row.pk, row.session_id, row.public_key, row.label, row.created)
                for row in devices.signed_in(user)
            )
            state = PushState(keys.site_public_key(), devices=tuple(listed))
        return ProfilePart("accounts/channels/web_push.html", state)


def content(message: Message) -> bytes:
    """A push notification's JSON. Title and body are cut to fit the size limit; the link is not."""
    for most in (1000, 500, 200, 40):
        title, body = (_cut(text, most) for text in (message.subject, message.body))
        shown = {"title": title, "body": body, "link": message.link}
        encoded = json.dumps(shown, ensure_ascii=False).encode()
        if len(encoded) <= keys.MOST_BYTES:
            break
    return encoded


def _cut(text: str, most: int) -> str:
    """Truncates text by code points, as Django's Truncator does not count combining marks."""
    return text if len(text) <= most else text[: most - 1] + "…"
