import asyncio
import os
import secrets

import pytest
from channels.layers import get_channel_layer

from games.live import health
from tests.server import free_port


@pytest.fixture
def use_redis(settings):
    pytest.importorskip("channels_redis")

    def use(url):
        prefix = secrets.token_hex(8)
        settings.CHANNEL_LAYERS = {
            "default": {
                "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
                "CONFIG": {"hosts": [url], "prefix": prefix},
            }
        }
        return prefix

    return use


async def three_checks(monkeypatch):
    """As in a server: from other threads, on a loop that outlasts them."""
    monkeypatch.setattr("games.live.publish._server_loop", asyncio.get_running_loop())
    return [await asyncio.to_thread(health.layer_works) for _ in range(3)]


@pytest.mark.skipif("TEST_REDIS_URL" not in os.environ, reason="TEST_REDIS_URL is not set")
def test_a_health_check_leaves_no_subscription(use_redis, monkeypatch):
    from redis import Redis

    prefix = use_redis(url := os.environ["TEST_REDIS_URL"])

    async def subscriptions_left():
        assert await three_checks(monkeypatch) == [True] * 3
        await asyncio.sleep(0.1)
        with Redis.from_url(url) as redis:
            return redis.pubsub_channels(f"{prefix}*")

    assert asyncio.run(subscriptions_left()) == []


def test_a_health_check_leaves_no_queue_while_redis_is_down(use_redis, monkeypatch):
    use_redis(f"redis://127.0.0.1:{free_port()}")

    async def queues_left():
        assert await three_checks(monkeypatch) == [False] * 3
        return dict(get_channel_layer().channels)

    assert asyncio.run(queues_left()) == {}
