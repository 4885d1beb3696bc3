"""Password checks and uploads each queue for their own thread, to keep the request pool free."""

from concurrent.futures import Executor, ThreadPoolExecutor
from typing import IO, Any

from django.urls import Resolver404, resolve

# Routes that hash a password get their own thread, as a hash takes much of a second of CPU.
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
# These check a password too, and then wait for another server or for a backup.
WAITING_ROUTES = {"admin:mail", "admin:telegram", "admin:backups"}
_SMALL_BYTES = 2**17


class SlowRequestThreads:
    def __init__(self) -> None:
        self.passwords = ThreadPoolExecutor(1, "password")
        self.uploads = ThreadPoolExecutor(1, "upload")
        self.waiting = ThreadPoolExecutor(2, "waiting")

    def choose(self, scope: dict[str, Any], body: IO[bytes]) -> Executor | None:
        if scope["method"].upper() != "POST":
            return None
        route = route_of(scope["path"])
        if route in PASSWORD_ROUTES:
            return self.passwords
        if route in WAITING_ROUTES:
            return self.waiting
        return self.uploads if _is_upload(scope, body) else None


def route_of(path: str) -> str:
    try:
        return resolve(path).view_name
    except Resolver404:
        return ""


def _is_upload(scope: dict[str, Any], body: IO[bytes]) -> bool:
    """Whether a request is large or carries a file. A form with no file chosen is multipart too."""
    kinds = (value.lower() for name, value in scope["headers"] if name == b"content-type")
    if not any(b"multipart/" in kind for kind in kinds):
        return False
    start = body.read(_SMALL_BYTES).lower()
    body.seek(0)
    return len(start) == _SMALL_BYTES or b"filename" in start.replace(b'filename=""\r\n', b"")
