import time
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

RETRY_AFTER = 5


def _with_fallback(name: str) -> Any:
    def call(self: "RedisOrLocalCache", *args: Any, **options: Any) -> Any:
        if time.monotonic() >= RedisOrLocalCache.down_until:
            try:
                return getattr(self.shared, name)(*args, **options)
            except RedisError:
                RedisOrLocalCache.down_until = time.monotonic() + RETRY_AFTER
        return getattr(self.local, name)(*args, **options)

    return call


class RedisOrLocalCache(BaseCache):
    """Rate limits are counted in Redis, or by each process while Redis is down."""

    down_until = 0.0
    # Django makes a cache object per request, but the connection pool must outlive it.
    _shared: dict[str, RedisCache] = {}

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.shared = self._shared.setdefault(location, RedisCache(location, params))
        self.local = LocMemCache("limits", {"OPTIONS": {"MAX_ENTRIES": 20_000}})

    add, get, set, touch, delete, incr, clear = map(
        _with_fallback, ("add", "get", "set", "touch", "delete", "incr", "clear")
    )
