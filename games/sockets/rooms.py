"""A room is all the sockets of one scene in this process. It handles each change once for them.

The channel layer says only that something changed. Each process renders its own frames and checks
access, so neither a lost message nor a shared Redis can leak content to a page.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from typing import Any

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from games.live import publish
from games.models import Scene
from games.presentation.scene.update import Position
from games.queries.memo import Memo
from games.sockets import frames
from games.sockets.pulse import pulse
from games.sockets.pushes import Page, prepare

logger = logging.getLogger(__name__)
FORBIDDEN, FAILED = 4403, 4500
AT_ONCE = 50  # Frames that are made, or sent, before other work gets a turn.
GATHER_SECONDS = 0.001  # A push waits this long, so that one action's messages go out together.


_rooms: dict[int, "Room"] = {}
_rooms_by_campaign: Counter[int] = Counter()


def enter(scene: Scene, page: Page) -> "Room":
    if scene.pk not in _rooms:
        _rooms[scene.pk] = Room(scene)
        _rooms_by_campaign[scene.campaign_id] += 1
        Memo.rooms = len(_rooms)
    room = _rooms[scene.pk]
    room.pages.add(page)
    return room


class Room:
    def __init__(self, scene: Scene) -> None:
        self.scene_id, self.campaign_id = scene.pk, scene.campaign_id
        self.pages: set[Page] = set()
        self.listening = asyncio.Event()
        self._feed = frames.Feed(scene.last_public)
        self._work = asyncio.Event()
        self._changed_for_all = False
        self._behind: set[Page] = set()  # Those that may lack something of their own.
        self._task = asyncio.create_task(self._run())

    def leave(self, page: Page) -> None:
        self.pages.discard(page)
        self._behind.discard(page)
        if not self.pages:
            self._forget()
            self._task.cancel()

    async def bring_up_to_date(self, page: Page) -> None:
        if page.position:
            self._behind.add(page)
            self._work.set()
        else:
            await page.tell(frames.CHANGED)

    async def heartbeat(self, page: Page, said: Position) -> None:
        # A page may show earlier entries by the time a frame comes, so it picks what it needs.
        said = replace(said, first=None, after=None)
        if said != page.position:
            page.position = said
        elif not (
            # Opened cards change with their drafts. If only a new tick brought them, their reader
            # would learn when something secret had happened.
            said.wants_cards
            or await pulse.has_changed(self.campaign_id, page.tick, _rooms_by_campaign)
            or await pulse.may_have_missed_a_message(page.up_to_date_at)
        ):
            return
        await self.bring_up_to_date(page)

    def _forget(self) -> None:
        if _rooms.get(self.scene_id) is self:
            del _rooms[self.scene_id]
            Memo.rooms = len(_rooms)
            _rooms_by_campaign[self.campaign_id] -= 1
            if not _rooms_by_campaign[self.campaign_id]:
                del _rooms_by_campaign[self.campaign_id]

    async def _run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen())
                tasks.create_task(self._push_in_turn())
        except Exception:
            logger.warning("Scene %s cannot be pushed.", self.scene_id, exc_info=True)
            # After a failed push, closing the sockets makes their pages reconnect and catch up.
            self._forget()
            self.listening.set()
            for page in list(self.pages):
                await page.shut_out(FAILED)

    async def _listen(self) -> None:
        layer, group = get_channel_layer(), publish.campaign_group(self.campaign_id)
        channel = await layer.new_channel()
        await layer.group_add(group, channel)
        self.listening.set()
        try:
            while True:
                await self._hear(await layer.receive(channel))
        finally:
            await layer.group_discard(group, channel)

    async def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] == publish.RECHECK:
            self._work.set()
        elif message["scenes"] is None or self.scene_id in message["scenes"]:
            if (users := message["users"]) is None:
                self._changed_for_all = True
                self._work.set()
            else:
                for page in [page for page in self.pages if page.user and page.user.pk in users]:
                    await self.bring_up_to_date(page)

    async def _push_in_turn(self) -> None:
        """Pushes one update at a time. Changes that arrive meanwhile are combined in the next."""
        while await self._work.wait():
            await asyncio.sleep(GATHER_SECONDS)
            self._work.clear()
            for_all, self._changed_for_all = self._changed_for_all, False
            behind = set(islice(self._behind, AT_ONCE))
            self._behind -= behind
            await self._push(for_all, behind)
            if self._behind:
                self._work.set()

    async def _push(self, for_all: bool, behind: set[Page]) -> None:
        started, positions = time.monotonic(), {page: page.position for page in self.pages}
        make = database_sync_to_async(prepare)
        push = await make(self.scene_id, self._feed, positions, for_all, behind)
        for page in push.refused:
            await page.shut_out(FORBIDDEN)
        self._behind |= push.put_off
        for page, (text, position) in push.own.items():
            # A page that has said more meanwhile is about to get a frame that fits it.
            if page.position is positions[page]:
                page.position, page.tick, page.up_to_date_at = position, push.tick, started
                if text:
                    await page.tell(text)
        await _send(push.shared)


async def _send(messages: Iterable[tuple[Page, str]]) -> None:
    for sent, (page, text) in enumerate(messages, 1):
        await page.tell(text)
        if sent % AT_ONCE == 0:
            await asyncio.sleep(0)
