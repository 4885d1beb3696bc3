from ipaddress import ip_address
from typing import Any

from django.conf import settings


def as_forwarded(scope: dict[str, Any]) -> dict[str, Any]:
    """Takes the client's address and scheme from X-Forwarded headers that trusted proxies set."""
    if not (scope.get("client") and _is_trusted(scope["client"][0])):
        return scope

    def listed(header: bytes) -> list[str]:
        joined = b",".join(value for name, value in scope["headers"] if name == header)
        return [item.strip() for item in joined.decode("latin1").split(",") if item.strip()]

    hops = [*listed(b"x-forwarded-for"), scope["client"][0]]
    while len(hops) > 1 and _is_trusted(hops[-1]):
        hops.pop()
    scheme = "http" if scope["type"] == "http" else "ws"
    if listed(b"x-forwarded-proto")[-1:] == ["https"]:
        scheme += "s"
    return {**scope, "client": [hops[-1], 0], "scheme": scheme}


def _is_trusted(address: str) -> bool:
    try:
        return any(ip_address(address) in network for network in settings.TRUSTED_PROXIES)
    except ValueError:
        return False
