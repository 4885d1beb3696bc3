from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Pulse
from games.notify import clock


@pytest.fixture
def hours_pass(monkeypatch):
    """Moves the clock, with the site up all the while unless `down`."""
    real_now, ahead = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real_now() + ahead[0])

    def advance(hours, down=False):
        clock.tick()
        ahead[0] += timedelta(hours=hours)
        if not down:
            Pulse.objects.filter(name="heartbeat").update(at=timezone.now())
        clock.tick()

    return advance
