"""Requests that are slow by nature queue for a thread of their kind, and leave the others free."""

from concurrent.futures import Executor, ThreadPoolExecutor
from typing import IO, Any

from django.urls import Resolver404, resolve

# Each hashes a password, which keeps a core busy for a good part of a second.
PASSWORD_ROUTES = {
    "account_login",
    "account_signup",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
    "account_reset_password_from_key",
    "delete_account",
    "setup",
    "admin:games_user_add",
    "admin:auth_user_password_change",
}
# Django parses this much in a moment, however it is cut into parts.
_SMALL_BYTES = 2**17


class SlowRequestThreads:
    def __init__(self) -> None:
        self.passwords = ThreadPoolExecutor(1, "password")
        self.uploads = ThreadPoolExecutor(1, "upload")

    def choose(self, scope: dict[str, Any], body: IO[bytes]) -> Executor | None:
        """None for an ordinary request."""
        if scope["method"].upper() != "POST":
            return None
        if takes_password(scope["path"]):
            return self.passwords
        return self.uploads if _is_upload(scope, body) else None


def takes_password(path: str) -> bool:
    try:
        return resolve(path).view_name in PASSWORD_ROUTES
    except Resolver404:
        return False


def _is_upload(scope: dict[str, Any], body: IO[bytes]) -> bool:
    """A form with a file field is multipart even when no file is chosen, and then it is quick."""
    kinds = (value.lower() for name, value in scope["headers"] if name == b"content-type")
    if not any(b"multipart/" in kind for kind in kinds):
        return False
    start = body.read(_SMALL_BYTES).lower()
    body.seek(0)
    return len(start) == _SMALL_BYTES or b"filename" in start.replace(b'filename=""\r\n', b"")
