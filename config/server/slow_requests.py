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
_SMALL_BYTES = 2**17


class SlowRequestThreads:
    def __init__(self) -> None:
        self.passwords = ThreadPoolExecutor(1, "password")
        self.uploads = ThreadPoolExecutor(1, "upload")

    def choose(self, scope: dict[str, Any], body: IO[bytes]) -> Executor | None:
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
    """Whether a request is large or carries a file. A form with no file chosen is multipart too."""
    kinds = (value.lower() for name, value in scope["headers"] if name == b"content-type")
    if not any(b"multipart/" in kind for kind in kinds):
        return False
    start = body.read(_SMALL_BYTES).lower()
    body.seek(0)
    return len(start) == _SMALL_BYTES or b"filename" in start.replace(b'filename=""\r\n', b"")
