"""In-process caches. A value is kept with the tick that it rests on, and never invalidated.

Threads share the values, so each must be deeply immutable. The test suite asserts that, and loads
every hit again to compare it: see tests/caches.py.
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
    """A move sets a whole table asking at once: one reader fills a cache and the rest wait."""
    return _load_locks[campaign.pk % len(_load_locks)]


class Memo:
    """A least-recently-used cache that threads can share. Unlike Django's, it does not pickle."""

    def __init__(self, capacity: int, weigh: Callable[[Any], int] | None = None) -> None:
        self.items, self._lock = LRUCache[Hashable, Any](capacity, weigh), threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self.items.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        with self._lock, suppress(ValueError):  # A value that outweighs the cache is not kept.
            self.items[key] = value

    def value(
        self, campaign: Campaign, name: Hashable, load: Callable[[], Value], revision: int | None
    ) -> Value:
        """It rests on `state_tick` and the revision or, with no revision, on `last_tick`."""

        def stamp() -> object:
            return campaign.last_tick if revision is None else (campaign.state_tick, revision)

        key = (campaign.pk, name)
        held: tuple[object, Value] | None = self.get(key)
        if held is None or held[0] != stamp():
            with nullcontext() if revision is None else _loading(campaign):
                if (held := self.get(key)) is None or held[0] != stamp():
                    value = load()
                    # A load that was overtaken by a change has read the campaign again.
                    self.put(key, held := (stamp(), value))
        return held[1]

    def html(
        self,
        campaign: Campaign,
        keys: Mapping[int, Hashable],
        render: Callable[[list[int]], Mapping[int, str]],
    ) -> dict[int, str]:
        """The HTML for each id in `keys`. `render` is given the ids of those that are not held."""
        found = {pk: self.get(key) for pk, key in keys.items()}
        if None in found.values():
            with _loading(campaign):
                found = {pk: self.get(key) for pk, key in keys.items()}
                for pk, html in render([pk for pk in found if found[pk] is None]).items():
                    self.put(keys[pk], html)
                    found[pk] = html
        return {pk: html or "" for pk, html in found.items()}


# Each has room for about 300 scenes in play, with five people in each.
states = Memo(2000)
recent = Memo(1000)
digests = Memo(7000)
fragments = Memo(4_000_000, len)  # Characters: about sixty pages of prose.


def cached_state(
    campaign: Campaign,
    name: Hashable,
    load: Callable[[], Value],
    revision: int = 0,
    memo: Memo = states,
) -> Value:
    """What `load` gives, remembered across posts, and across moves that change no sheet.

    What rests on a scene's play must give its snapshot's `revision`.
    """
    return load() if campaign.state_changing else memo.value(campaign, name, load, revision)


def cached_rows(campaign: Campaign, scene: Scene, model: type[Row]) -> tuple[Row, ...]:
    """A scene's rows of one model, frozen, and remembered as by `cached_state`."""

    def load() -> tuple[Row, ...]:
        return tuple(row.freeze() for row in model._default_manager.filter(scene=scene.pk))

    return cached_state(campaign, (model.__name__, scene.pk), load)


def cached_until_change(campaign: Campaign, name: Hashable, load: Callable[[], Value]) -> Value:
    """What `load` gives, remembered until anything in the campaign changes. Not for actions."""
    return recent.value(campaign, name, load, revision=None)
