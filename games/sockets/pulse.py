"""What heartbeats are answered from, read once for all sockets so that idle ones are cheap."""

import math
import time
from collections.abc import Collection

from channels.db import database_sync_to_async

from games.live import health, publish
from games.models import Campaign

FRESH_SECONDS = 5
# A short failure of Redis can go unnoticed, so a page that has heard nothing is checked this often.
DOUBT_SECONDS = 600


class Pulse:
    def __init__(self) -> None:
        self._ticks: dict[int, int] = {}
        self._ticks_read = self._layer_tried = -math.inf

    async def may_have_missed_a_message(self, since: float) -> bool:
        now = time.monotonic()
        if now - self._layer_tried >= FRESH_SECONDS:
            self._layer_tried = now
            await health.probe()
        return publish.last_failure >= since or now - since >= DOUBT_SECONDS

    async def has_changed(self, campaign: int, tick: int, watched: Collection[int]) -> bool:
        """Whether a campaign has passed this tick. `watched` are those that will be asked about."""
        if time.monotonic() - self._ticks_read >= FRESH_SECONDS:
            self._ticks_read = time.monotonic()
            rows = Campaign.objects.filter(pk__in=list(watched)).values_list("pk", "last_tick")
            self._ticks = await database_sync_to_async(lambda: dict(rows))()
        return self._ticks.get(campaign, math.inf) > tick


pulse = Pulse()
