"""Web Push signing (RFC 8292) and encryption (RFC 8291). Libraries are imported on first use."""

import hmac
import time
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

# The largest push message, which is 2,800 bytes once encrypted. The Web Push standard allows 4,096,
# but Firefox on Android accepts under 3,070.
MOST_BYTES = 2697
_TOKEN_SECONDS = 6 * 3600


def _site_key() -> "EllipticCurvePrivateKey":
    """Derives the push signing key from SECRET_KEY, which all processes and backups share."""
    from cryptography.hazmat.primitives.asymmetric import ec

    seed = hmac.digest(settings.SECRET_KEY.encode(), b"openphase.web-push", "sha256")
    # Dropping one bit of the seed keeps the private key below the elliptic curve's order.
    return ec.derive_private_key(1 + (int.from_bytes(seed) >> 1), ec.SECP256R1())


def site_public_key() -> str:
    """Browsers subscribe with this key, so their push service accepts pushes only from us."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = _site_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def authorization(origin: str) -> str:
    """The Authorization header for a push service.

    Its token is reused for 6 hours, as services ask, and expires within 12 (their limit is 24).
    """
    return _signed(origin, (int(time.time()) // _TOKEN_SECONDS + 2) * _TOKEN_SECONDS)


@lru_cache(maxsize=64)
def _signed(origin: str, expires: int) -> str:
    from py_vapid import Vapid02

    claims = {"aud": origin, "exp": expires, "sub": f"https://{urlsplit(settings.SITE_URL).netloc}"}
    # Turn off py_vapid's strict mode, as it refuses a site URL that has a port.
    return Vapid02(_site_key(), {"no-strict": True}).sign(claims)["Authorization"]


def encrypt(content: bytes, public_key: str, auth_secret: str) -> bytes:
    import http_ece
    from cryptography.hazmat.primitives.asymmetric import ec

    return http_ece.encrypt(
        content,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=urlsafe_base64_decode(public_key),
        auth_secret=urlsafe_base64_decode(auth_secret),
    )


def browser_keys(public_key: str, auth_secret: str) -> tuple[str, str]:
    """Returns a browser's two push keys in their stored form. Raises ValueError if invalid."""
    from cryptography.hazmat.primitives.asymmetric import ec

    point, secret = urlsafe_base64_decode(public_key), urlsafe_base64_decode(auth_secret)
    if (len(point), len(secret)) != (65, 16):
        raise ValueError("a key has the wrong length")
    ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    return urlsafe_base64_encode(point), urlsafe_base64_encode(secret)
