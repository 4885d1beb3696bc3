"""Sends messages to push services (RFC 8030), but only to those that the site's owner listed."""

import math
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http.client import HTTPException

from django.conf import settings
from django.core.cache import cache
from django.utils import timezone

from games.models import PushSubscription
from games.notice_channels.base import TryLater, Undeliverable
from games.notice_channels.http import post
from games.notice_channels.web_push import keys

TIMEOUT = 10
KEPT_SECONDS = 24 * 3600  # How long a service holds a push for a device that is off.
REST_AFTER_SILENCE, LONGEST_REST = 60, 24 * 3600
_THROTTLED = 406  # Microsoft's push service sends this status in place of 429.
_BUSY = (_THROTTLED, 408, 429)
# Microsoft's push service explains an error in these headers, and sends no body.
_MICROSOFTS_REASONS = ("X-WNS-Status", "X-WNS-Error-Description")
# Accepts only simple push URLs, so the HTTP client cannot see another host than the one we check.
_ENDPOINT = re.compile(r"(https?://[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})*(?::[0-9]{1,5})?)/[!-~]*")


def listed_origin(endpoint: str) -> str | None:
    """The origin of a browser-supplied push URL, or None unless PUSH_SERVICES allows it."""
    if found := _ENDPOINT.fullmatch(endpoint):
        for service in settings.PUSH_SERVICES:
            if re.fullmatch(re.escape(service).replace(r"\*", "[a-z0-9.-]+"), found[1]):
                return found[1]
    return None


def hand_over(device: PushSubscription, content: bytes) -> bool:
    """Sends one push. False if the subscription has ended. A failing service delays no others."""
    origin = listed_origin(device.endpoint)
    if origin is None:
        raise Undeliverable("a device's service is no longer in OPENPHASE_PUSH_SERVICES")
    service_rest, device_rest = f"push-rest:{origin}", f"push-rest:{device.pk}"
    until = max(cache.get(service_rest, 0), cache.get(device_rest, 0))
    if (left := until - timezone.now().timestamp()) > 0:
        raise TryLater(f"{origin} is being left alone for now", left, alone=True)
    try:
        status, retry_after, words = _post(origin, device, content)
    except (OSError, HTTPException) as error:
        # Pause an unreachable push service, or each notice queued for it would wait to time out.
        _rest(service_rest, REST_AFTER_SILENCE)
        cause = getattr(error, "reason", None) or type(error).__name__
        raise TryLater(f"{origin} cannot be reached ({cause})", alone=True) from None
    if 200 <= status < 300:
        return True
    if status in (404, 410):
        return False
    reason = f"{origin} answered {status} {words}".strip()
    if status not in _BUSY and status < 500:
        raise Undeliverable(reason)
    if seconds := _seconds(retry_after):
        _rest(device_rest, seconds)
    raise TryLater(reason, seconds, alone=True)


def _post(origin: str, device: PushSubscription, content: bytes) -> tuple[int, str, str]:
    """Returns the response's status, its Retry-After header and the start of any error text."""
    answer = post(
        device.endpoint,
        keys.encrypt(content, device.public_key, device.auth_secret),
        {
            "Authorization": keys.authorization(origin),
            "Content-Encoding": "aes128gcm",
            "Content-Type": "application/octet-stream",
            "TTL": str(KEPT_SECONDS),
            # Without high urgency, a sleeping phone may get the push hours late.
            "Urgency": "high",
        },
        TIMEOUT,
    )
    with answer:
        body = answer.read(4096).decode(errors="replace") if answer.status >= 300 else ""
    said = (*(answer.headers.get(name, "") for name in _MICROSOFTS_REASONS), body)
    # The error text is logged and may repeat the device's secret URL, so mask long tokens.
    words = re.sub(r"[\w%:+=-]{32,}", "…", " ".join(" ".join(said).split()))[:200]
    # Microsoft's push service reports throttling in a header, with status 200.
    throttled = answer.headers.get("X-WNS-Status") == "channelthrottled"
    return _THROTTLED if throttled else answer.status, answer.headers.get("Retry-After", ""), words


def _seconds(retry_after: str) -> float | None:
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if retry_after.isdigit():
            seconds = float(retry_after)
        else:
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    return min(seconds, LONGEST_REST) if seconds > 0 else None


def _rest(name: str, seconds: float) -> None:
    cache.set(name, timezone.now().timestamp() + seconds, math.ceil(seconds))
