import socket
from ipaddress import ip_address

import ifaddr

LOOPBACK = ["localhost", "127.0.0.1", "[::1]"]
EVERYWHERE = ("0.0.0.0", "::")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, with the likeliest home network first."""
    found = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    usable = [ip for ip in found if not (is_loopback(ip) or ip_address(ip).is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))


def names_for(host: str) -> list[str]:
    """The host names that a server bound to `host` accepts. The first is used in links."""
    if host not in EVERYWHERE:
        return [in_url(host), *LOOPBACK]
    name = socket.gethostname().lower()
    return [*network_addresses(), *LOOPBACK, name, f"{name}.local"]
