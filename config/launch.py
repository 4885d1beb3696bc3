"""What the `openphase` command decides before the settings load. No variable can set these."""

from dataclasses import dataclass
from pathlib import Path


class CannotStart(Exception):
    """Its text is one sentence for the operator, saying what to do."""


@dataclass
class Launch:
    data_dir: Path | None = None
    host: str = "127.0.0.1"
    port: int = 8000
    serving: bool = False
    importing: bool = False
    demo: bool = False


launch = Launch()
