"""Signing (RFC 8292) and encrypting (RFC 8291). The libraries are loaded when first needed."""

import hmac
import time
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

# Encrypted, this makes 2,800. Services must take 4,096, but Firefox on Android gets under 3,070.
MOST_BYTES = 2697
_TOKEN_SECONDS = 6 * 3600


def _site_key() -> "EllipticCurvePrivateKey":
    """It follows from the secret key, which all processes share and every backup holds."""
    from cryptography.hazmat.primitives.asymmetric import ec

    seed = hmac.digest(settings.SECRET_KEY.encode(), b"openphase.web-push", "sha256")
    # Dropping a bit keeps the number below the curve's order.
    return ec.derive_private_key(1 + (int.from_bytes(seed) >> 1), ec.SECP256R1())


def site_public_key() -> str:
    """A browser subscribes with it, and its service then takes pushes from this site alone."""
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    point = _site_key().public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


def authorization(origin: str) -> str:
    """The same for hours, as services ask. A token lasts two periods: they allow a day at most."""
    return _signed(origin, (int(time.time()) // _TOKEN_SECONDS + 2) * _TOKEN_SECONDS)


@lru_cache(maxsize=64)
def _signed(origin: str, expires: int) -> str:
    from py_vapid import Vapid02

    claims = {"aud": origin, "exp": expires, "sub": f"https://{urlsplit(settings.SITE_URL).netloc}"}
    # Its strict check refuses a site that has a port.
    return str(Vapid02(_site_key(), {"no-strict": True}).sign(claims)["Authorization"])


def encrypt(content: bytes, public_key: str, auth_secret: str) -> bytes:
    import http_ece
    from cryptography.hazmat.primitives.asymmetric import ec

    sealed = http_ece.encrypt(
        content,
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=urlsafe_base64_decode(public_key),
        auth_secret=urlsafe_base64_decode(auth_secret),
    )
    return bytes(sealed)


def browser_keys(public_key: str, auth_secret: str) -> tuple[str, str]:
    """A browser's two keys as they are stored, or `ValueError` if they cannot be used."""
    from cryptography.hazmat.primitives.asymmetric import ec

    point, secret = urlsafe_base64_decode(public_key), urlsafe_base64_decode(auth_secret)
    if (len(point), len(secret)) != (65, 16):
        raise ValueError("a key has the wrong length")
    ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
    return urlsafe_base64_encode(point), urlsafe_base64_encode(secret)
