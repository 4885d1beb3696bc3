"""Parses OPENPHASE_PUSH_SERVICES, the only hosts to which Web Push messages may be sent."""

import re

from config import addresses
from config.launch import CannotStart

# The push services of Chrome-based browsers, Chromium, Firefox, Safari, and Edge on Windows.
KNOWN = (
    "fcm.googleapis.com, jmt17.google.com, *.push.services.mozilla.com, *.push.apple.com, "
    "*.notify.windows.com"
)
_SERVICE = re.compile(
    r"(?:(?P<scheme>https?)://)?"
    r"(?P<host>(?:\*\.[a-z0-9-]+\.)?[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?P<port>:[0-9]{1,5})?/?"
)


def origins(listed: str) -> list[str]:
    """Parses a list of hosts into origins like `https://*.push.apple.com`. "off" gives none."""
    items = listed.lower().replace(",", " ").split()
    return [] if items == ["off"] else [_origin(item) for item in items]


def _origin(item: str) -> str:
    found = _SERVICE.fullmatch(item)
    if not found or not ("." in found["host"] or found["host"] == "localhost"):
        raise CannotStart(
            f"OPENPHASE_PUSH_SERVICES has “{item}”: list hosts, like "
            "fcm.googleapis.com,*.push.apple.com, or set it to off."
        )
    if found["scheme"] == "http" and not addresses.is_loopback(found["host"]):
        raise CannotStart(
            f"OPENPHASE_PUSH_SERVICES has “{item}”: use https for a service on another machine."
        )
    return f"{found['scheme'] or 'https'}://{found['host']}{found['port'] or ''}"
