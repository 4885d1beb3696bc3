"""In-process caches. A value is kept with the clock that it rests on, and never invalidated."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from games.models import Campaign

Value = TypeVar("Value")


class Memo:
    """Least recently used, and unlike Django's cache it does not pickle. Values are read-only."""

    def __init__(self, capacity: int, weigh: Callable[[Any], int] = lambda value: 1) -> None:
        self._capacity, self._weigh, self._weight = capacity, weigh, 0
        self._items: OrderedDict[Hashable, Any] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
            return self._items.get(key)

    def put(self, key: Hashable, value: Any) -> None:
        with self._lock:
            if key in self._items:
                self._weight -= self._weigh(self._items.pop(key))
            self._items[key] = value
            self._weight += self._weigh(value)
            while self._weight > self._capacity:
                self._weight -= self._weigh(self._items.popitem(last=False)[1])

    def clear(self) -> None:
        with self._lock:
            self._items.clear()
            self._weight = 0


# Each has room for about 300 scenes in play, with five people in each.
states = Memo(2000)
recent = Memo(1000)
digests = Memo(7000)
fragments = Memo(4_000_000, len)  # Characters: about sixty pages of prose.
_turns = [threading.RLock() for _ in range(64)]


def loading(campaign: Campaign) -> AbstractContextManager[object]:
    """A move sets a whole table asking at once: one reader fills a cache and the rest wait."""
    return _turns[campaign.pk % len(_turns)]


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
    if campaign.state_changing:
        return load()
    key, wanted = (campaign.pk, name), (campaign.state_tick, revision)
    held: tuple[object, Value] | None = memo.get(key)
    if held is None or held[0] != wanted:
        with loading(campaign):
            if (held := memo.get(key)) is None or held[0] != wanted:
                value = load()
                # A load that was overtaken by a change has read the campaign again.
                memo.put(key, held := ((campaign.state_tick, revision), value))
    return held[1]


def cached_until_change(campaign: Campaign, name: Hashable, load: Callable[[], Value]) -> Value:
    """What `load` gives, remembered until anything in the campaign changes. Not for actions."""
    key = (campaign.pk, name)
    held: tuple[int, Value] | None = recent.get(key)
    if held is None or held[0] != campaign.last_tick:
        recent.put(key, held := (campaign.last_tick, load()))
    return held[1]
