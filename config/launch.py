"""Options that the `openphase` command sets before the settings load. No env variable sets them."""

from dataclasses import dataclass
from pathlib import Path


class CannotStart(Exception):
    """An error whose message is one sentence that tells the operator what to do."""

    exit_status = 1

    def __init__(self, message: str, kind: str = "other") -> None:
        super().__init__(message)
        self.kind = kind  # Lets a page pick a message in its reader's language.

    @classmethod
    def without_database(cls, error: Exception) -> "CannotStart":
        return cls(
            f"Cannot open the database ({str(error).splitlines()[0]}): "
            "check DATABASE_URL and that its server is running, or restore a backup."
        )


class UpgradeFailed(CannotStart):
    exit_status = 78  # Exit code EX_CONFIG tells systemd not to restart the server.


@dataclass
class Launch:
    data_dir: Path | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    serving: bool = False
    importing: bool = False
    demo: bool = False


launch = Launch()
