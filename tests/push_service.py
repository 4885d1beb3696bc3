"""A stand-in on loopback for a push service, and for the browsers that subscribe to it.

It checks signatures and decrypts by the RFCs, without the libraries that the site sends with.
"""

import json
import secrets
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as decode
from django.utils.http import urlsafe_base64_encode as encode

CURVE = ec.SECP256R1()


def decrypt(sealed, private_key, auth_secret):
    """RFC 8291: a header with the salt and the sender's key, then one record."""
    salt, sender, record = sealed[:16], sealed[21:86], sealed[86:]
    shared = private_key.exchange(ec.ECDH(), _public_key(sender))
    context = b"WebPush: info\0" + _point(private_key) + sender
    secret = HKDF(SHA256(), 32, auth_secret, context).derive(shared)
    key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
    padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
    assert padded.endswith(b"\2")
    return padded[:-1]


def _point(private_key):
    return private_key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def _public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point)


def _signer(authorization, origin):
    """RFC 8292: the key that signed a token which is good for this service."""
    parts = dict(part.split("=") for part in authorization.removeprefix("vapid ").split(","))
    signed, _, signature = parts["t"].rpartition(".")
    raw, claims = decode(signature), json.loads(decode(signed.split(".")[1]))
    der = encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:]))
    _public_key(decode(parts["k"])).verify(der, signed.encode(), ec.ECDSA(SHA256()))
    assert claims["aud"] == origin
    assert claims["sub"].startswith("https://")
    assert time.time() < claims["exp"] <= time.time() + 24 * 3600
    return parts["k"]


class Device:
    """`answers` are (status, headers) for its next pushes, which are otherwise accepted."""

    def __init__(self, origin, site_key=None):
        self.key, self.secret = ec.generate_private_key(CURVE), secrets.token_bytes(16)
        self.path, self.site_key = f"/send/{secrets.token_urlsafe(32)}", site_key
        self.fields = {
            "endpoint": origin + self.path,
            "p256dh": encode(_point(self.key)),
            "auth": encode(self.secret),
        }
        self.answers, self.messages, self.headers, self.tries = [], [], None, 0


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server
        service.requests.append(self.path)
        sealed = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        device = service.devices[self.path]
        device.tries += 1
        status, headers = device.answers.pop(0) if device.answers else (201, {})
        if _signer(self.headers["Authorization"], service.origin) != device.site_key:
            status = 403
        elif len(sealed) > 3070:  # As for Firefox on Android.
            status = 413
        elif "TTL" not in self.headers or self.headers["Content-Encoding"] != "aes128gcm":
            status = 400
        if status == 201:
            device.headers = self.headers
            device.messages.append(json.loads(decrypt(sealed, device.key, device.secret)))
        if status:  # Otherwise it hangs up.
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if status == 201 else f"Not for {self.path}".encode())

    do_GET = do_POST  # As a followed redirect would come.

    def log_message(self, *arguments):
        pass


class PushService(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin, self.devices, self.requests = f"http://127.0.0.1:{self.server_port}", {}, []

    def new_device(self, site_key):
        device = Device(self.origin, site_key)
        self.devices[device.path] = device
        return device

    def subscribe(self, visitor):
        """Does what the settings page's script does."""
        page = visitor.page("/me/")
        form = next(form for form in page.forms if form.action == "/me/push/")
        device = self.new_device(page.source.split('data-site-key="')[1].split('"')[0])
        assert visitor.send(form, **device.fields).status_code == 302
        return device


@contextmanager
def running_service():
    with PushService() as service:
        threading.Thread(target=service.serve_forever, args=(0.02,)).start()
        try:
            yield service
        finally:
            service.shutdown()
