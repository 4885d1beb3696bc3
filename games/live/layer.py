"""The channel layer of a site that runs as one process, written to Channels' specification.

Channels' own in-memory layer scans every socket on each receive, which makes a broadcast quadratic.
"""

import itertools
import time
from asyncio import Queue, QueueFull
from collections import defaultdict
from contextlib import suppress
from typing import Any

from channels.exceptions import ChannelFull
from channels.layers import BaseChannelLayer

Message = dict[str, Any]


class InProcessLayer(BaseChannelLayer):
    """All members of a group receive the same message object, so none may mutate it.

    A channel has one reader, which must call `group_discard`: group membership never expires.
    """

    extensions = ["groups", "flush"]

    def __init__(self, expiry: int = 60, capacity: int = 100) -> None:
        super().__init__(expiry, capacity)
        self._numbers = itertools.count()
        self._groups: dict[str, set[str]] = {}
        self._queues: dict[str, Queue[Message]] = defaultdict(lambda: Queue(self.capacity))
        # Maps each channel with unread messages to when they began waiting, oldest first.
        self._unread_since: dict[str, float] = {}

    async def new_channel(self) -> str:
        return f"local!{next(self._numbers)}"

    async def send(self, channel: str, message: Message) -> None:
        self._drop_unread()
        self._put(channel, message)

    async def receive(self, channel: str) -> Message:
        queue = self._queues[channel]
        try:
            return await queue.get()
        finally:
            self._unread_since.pop(channel, None)
            if queue.empty():
                self._queues.pop(channel, None)
            else:
                self._unread_since[channel] = time.monotonic()

    async def group_add(self, group: str, channel: str) -> None:
        # Reject the group names that the Redis channel layer would, so both layers behave alike.
        self.require_valid_group_name(group)
        self._groups.setdefault(group, set()).add(channel)

    async def group_discard(self, group: str, channel: str) -> None:
        members = self._groups.get(group, set())
        members.discard(channel)
        if not members:
            self._groups.pop(group, None)

    async def group_send(self, group: str, message: Message) -> None:
        self._drop_unread()
        for channel in self._groups.get(group, ()):
            with suppress(ChannelFull):
                self._put(channel, message)

    async def flush(self) -> None:
        self._groups, self._unread_since = {}, {}
        self._queues.clear()

    def _put(self, channel: str, message: Message) -> None:
        try:
            self._queues[channel].put_nowait(message)
        except QueueFull:
            raise ChannelFull(channel) from None
        self._unread_since.setdefault(channel, time.monotonic())

    def _drop_unread(self) -> None:
        """Deletes queues left unread for `expiry` seconds, whose readers have presumably gone."""
        deadline = time.monotonic() - self.expiry
        expired = itertools.takewhile(lambda item: item[1] < deadline, self._unread_since.items())
        for channel, _since in list(expired):
            del self._unread_since[channel]
            self._queues.pop(channel, None)
