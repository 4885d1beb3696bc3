import time

from channels.layers import InMemoryChannelLayer


class InProcessLayer(InMemoryChannelLayer):
    """The stock layer scans every socket on each receive, which makes a broadcast quadratic."""

    _cleaned = 0.0

    def _clean_expired(self) -> None:
        if time.monotonic() - self._cleaned > 5:
            self._cleaned = time.monotonic()
            super()._clean_expired()
