class TryLater(Exception):
    """The channel is down or busy. It may say how many seconds to leave it alone."""

    def __init__(self, reason: str, seconds: float | None = None) -> None:
        super().__init__(reason)
        self.seconds = seconds


class Undeliverable(Exception):
    """No retry will help this one message."""
