"""In-process caches. Each value is stored with the campaign's tick, and reloaded if that changed.

Threads share the values, so each must be deeply immutable. tests/caches.py asserts that, and
reloads every cache hit to compare it.
"""

import math
import threading
from collections.abc import Callable, Hashable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from cachetools import LRUCache
from django.db.models import QuerySet

from games.models import Campaign, Scene
from games.models.freezable import Freezable
from games.queries.prepared import prepared

Value = TypeVar("Value")
Row = TypeVar("Row", bound=Freezable)
_load_locks = [threading.RLock() for _ in range(64)]


def _loading(campaign: Campaign) -> AbstractContextManager[object]:
    """A lock so that, when all players reload after a move, only one request fills the cache."""
    return _load_locks[campaign.pk % len(_load_locks)]


class Memo:
    """A least-recently-used cache that threads can share. Unlike Django's, it does not pickle."""

    rooms = 0  # How many scenes have a page open on this process.

    def __init__(
        self, least: int, for_each_room: int, weigh: Callable[[Any], int] | None = None
    ) -> None:
        self._least, self._for_each_room = least, for_each_room
        self.items, self._lock = LRUCache[Hashable, Any](math.inf, weigh), threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self.items.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        capacity = self._least + self._for_each_room * Memo.rooms
        with self._lock:
            if self.items.getsizeof(value) <= capacity:
                self.items[key] = value
            while self.items.currsize > capacity:
                self.items.popitem()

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


# What is added for each room holds a table of five at play.
states = Memo(1000, 8)
recent = Memo(500, 4)
digests = Memo(2000, 50)
# HTML is sized in characters. Regions change with every move, and would crowd out the posts, which
# have room for about fifty pages.
regions_html = Memo(1_000_000, 10_000, len)
entries_html = Memo(3_000_000, 5000, len)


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


@prepared
def _rows_in(scene: int, model: type[Row]) -> QuerySet[Any]:
    return model._default_manager.filter(scene=scene)


def cached_rows(campaign: Campaign, scene: Scene, model: type[Row]) -> tuple[Row, ...]:

    def load() -> tuple[Row, ...]:
        return tuple(row.freeze() for row in _rows_in(scene.pk, model))

    return cached_state(campaign, (model.__name__, scene.pk), load)


def cached_until_change(campaign: Campaign, name: Hashable, load: Callable[[], Value]) -> Value:
    """Cache `load()` until the campaign changes at all. Not for use while changing a campaign."""
    return recent.value(campaign, name, load, revision=None)
