"""An authenticator app, from RFC 6238."""

import base64
import re
import time

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP

from tests.cast import PASSWORD


def code(secret, ahead=0):
    app = TOTP(base64.b32decode(secret), 6, SHA1(), 30, enforce_key_length=False)
    return app.generate(time.time() + ahead).decode()


def turn_on(person):
    """Gives the secret."""
    person.submit("/accounts/reauthenticate/", password=PASSWORD)
    address = "/accounts/2fa/totp/activate/"
    page = person.page(address)
    secret = re.search(r'id="secret">(\w+)', page.source)[1]
    assert person.send(page.form(), address, code=code(secret)).status_code == 302
    return secret
