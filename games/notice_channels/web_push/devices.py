from django.contrib.auth import HASH_SESSION_KEY
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from games.models import PushSubscription, User
from games.notice_channels.web_push import keys, services
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_DEVICES = 10
MOST_ENDPOINT = 2000
# User-Agent substring -> browser name. Order matters: Edge's User-Agent also says Chrome.
_BROWSERS = {
    "Edg": "Edge",
    "YaBrowser": "Yandex",
    "OPR": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "CrOS": "ChromeOS",
    "Linux": "Linux",
}


def signed_in(user: User) -> list[PushSubscription]:
    """The user's push subscriptions, except those whose login session is no longer valid."""
    rows = PushSubscription.objects.filter(user=user, session__expire_date__gt=timezone.now())
    current = user.get_session_auth_hash()
    return [
        row
        for row in rows.select_related("session").order_by("pk")
        if constant_time_compare(row.session.get_decoded().get(HASH_SESSION_KEY, ""), current)
    ]


def drop_signed_out(user: User) -> list[PushSubscription]:
    remaining = signed_in(user)
    PushSubscription.objects.filter(user=user).exclude(pk__in=[r.pk for r in remaining]).delete()
    return remaining


def subscribe(
    user: User, session_key: str, endpoint: str, public_key: str, auth_secret: str, user_agent: str
) -> None:
    if len(endpoint) > MOST_ENDPOINT or not services.listed_origin(endpoint):
        raise Refusal(
            "unknown_push_service",
            _(
                "This site does not send to this browser's push service. Try another browser, or "
                "ask the site's owner to add the service."
            ),
        )
    try:
        public_key, auth_secret = keys.browser_keys(public_key, auth_secret)
    except ValueError:
        raise Refusal(
            "bad_push_keys", _("The browser gave keys that cannot be used. Try again.")
        ) from None
    with transaction.atomic():
        # Lock the user's row, so that parallel requests cannot exceed the limit on devices.
        User.objects.select_for_update().get(pk=user.pk)
        # A browser's subscription belongs to whichever user last turned push on in it.
        PushSubscription.objects.filter(Q(session=session_key) | Q(endpoint=endpoint)).delete()
        if len(drop_signed_out(user)) >= MOST_DEVICES:
            raise Refusal(
                "too_many_devices",
                _("Push can be on for %(most)s devices at most. Turn one off first."),
                most=MOST_DEVICES,
            )
        PushSubscription.objects.create(
            user=user,
            session_id=session_key,
            endpoint=endpoint,
            public_key=public_key,
            auth_secret=auth_secret,
            label=_label(user_agent),
        )


def unsubscribe(user: User, device: int) -> None:
    PushSubscription.objects.filter(user=user, pk=device).delete()


def _label(user_agent: str) -> str:
    names = (
        next((name for word, name in table.items() if word in user_agent), "")
        for table in (_BROWSERS, _SYSTEMS)
    )
    return ", ".join(filter(None, names))
