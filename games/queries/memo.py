"""In-process caches. Each value is stored with the campaign's tick, and reloaded if that changed.

Threads share the values, so each must be deeply immutable. tests/caches.py asserts that, and
reloads every cache hit to compare it.
"""

import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, TypeVar

from cachetools import LRUCache

from games.models import Campaign, Scene
from games.models.freezable import Freezable

Value = TypeVar("Value")
Row = TypeVar("Row", bound=Freezable)
_load_locks = [threading.RLock() for _ in range(64)]


def _loading(campaign: Campaign) -> AbstractContextManager[object]:
    """A lock so that, when all players reload after a move, only one request fills the cache."""
    return _load_locks[campaign.pk % len(_load_locks)]


class Memo:
    """A least-recently-used cache that threads can share. Unlike Django's, it does not pickle."""

    def __init__(self, capacity: int, weigh: Callable[[Any], int] | None = None) -> None:
        self.items, self._lock = LRUCache[Hashable, Any](capacity, weigh), threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self.items.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        # The cache raises ValueError for a value larger than itself, which is then left uncached.
        with self._lock, suppress(ValueError):
            self.items[key] = value

    def value(
        self, campaign: Campaign, name: Hashable, load: Callable[[], Value], revision: int | None
    ) -> Value:
        """Cache a value until the campaign's `state_tick` or the given `revision` changes.

        If `revision` is None, any change to the campaign expires the value, even a new post.
        """

        def stamp() -> object:
            return campaign.last_tick if revision is None else (campaign.state_tick, revision)

        key = (campaign.pk, name)
        held: tuple[object, Value] | None = self.get(key)
        if held is None or held[0] != stamp():
            with nullcontext() if revision is None else _loading(campaign):
                if (held := self.get(key)) is None or held[0] != stamp():
                    value = load()
                    # Compute the cache entry's version after loading, because loading may
                    # refresh the campaign to a newer tick.
                    self.put(key, held := (stamp(), value))
        return held[1]

    def html(
        self,
        campaign: Campaign,
        keys: Mapping[int, Hashable],
        render: Callable[[list[int]], Mapping[int, str]],
    ) -> dict[int, str]:
        found = {pk: self.get(key) for pk, key in keys.items()}
        if None in found.values():
            with _loading(campaign):
                found = {pk: self.get(key) for pk, key in keys.items()}
                for pk, html in render([pk for pk in found if found[pk] is None]).items():
                    self.put(keys[pk], html)
                    found[pk] = html
        return {pk: html or "" for pk, html in found.items()}


# These in-process caches are sized for about 300 active scenes of five people.
states = Memo(2000)
recent = Memo(1000)
digests = Memo(7000)
# The cache of rendered HTML is sized in characters, and holds about sixty pages of posts.
fragments = Memo(4_000_000, len)


def cached_state(
    campaign: Campaign,
    name: Hashable,
    load: Callable[[], Value],
    revision: int = 0,
    memo: Memo = states,
) -> Value:
    """Cache a value for a campaign. Posts, and moves that change no sheet, do not expire it.

    If the value depends on a scene's working state, pass that state's hash as `revision`.
    """
    return load() if campaign.state_changing else memo.value(campaign, name, load, revision)


def cached_rows(campaign: Campaign, scene: Scene, model: type[Row]) -> tuple[Row, ...]:

    def load() -> tuple[Row, ...]:
        return tuple(row.freeze() for row in model._default_manager.filter(scene=scene.pk))

    return cached_state(campaign, (model.__name__, scene.pk), load)


def cached_until_change(campaign: Campaign, name: Hashable, load: Callable[[], Value]) -> Value:
    """Cache `load()` until the campaign changes at all. Not for use while changing a campaign."""
    return recent.value(campaign, name, load, revision=None)
