"""A room is all the sockets of one scene in this process. It handles each change once for them.

The channel layer says only that something changed. Each process renders its own frames and checks
access, so neither a lost message nor a shared Redis can leak content to a page.
"""

import asyncio
import logging
from collections.abc import Iterable
from typing import Any, Protocol

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer

from games.live import publish
from games.models import Scene, User
from games.sockets import frames

logger = logging.getLogger(__name__)
FORBIDDEN, FAILED = 4403, 4500
SENDS_AT_ONCE = 50
GATHER_SECONDS = 0.001  # A push waits this long, so that one action's messages go out together.


class Page(Protocol):
    user: User | None
    language: str

    async def tell(self, text: str) -> None: ...
    async def shut_out(self, code: int) -> None: ...


_rooms: dict[int, "Room"] = {}


def enter(scene: Scene, page: Page) -> "Room":
    if scene.pk not in _rooms:
        _rooms[scene.pk] = Room(scene)
    room = _rooms[scene.pk]
    room.pages.add(page)
    return room


class Room:
    def __init__(self, scene: Scene) -> None:
        self.scene_id, self.group = scene.pk, publish.campaign_group(scene.campaign_id)
        self.pages: set[Page] = set()
        self.listening = asyncio.Event()
        self._feed = frames.Feed(scene.last_public)
        self._work = asyncio.Event()
        self._changed_for_all = False
        self._inboxes: set[Page] = set()
        self._task = asyncio.create_task(self._run())

    def leave(self, page: Page) -> None:
        self.pages.discard(page)
        if not self.pages:
            self._forget()
            self._task.cancel()

    def inbox_changed(self, page: Page) -> None:
        self._inboxes.add(page)
        self._work.set()

    def _forget(self) -> None:
        if _rooms.get(self.scene_id) is self:
            del _rooms[self.scene_id]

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
        layer = get_channel_layer()
        channel = await layer.new_channel()
        await layer.group_add(self.group, channel)
        self.listening.set()
        try:
            while True:
                await self._hear(await layer.receive(channel))
        finally:
            await layer.group_discard(self.group, channel)

    async def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] == publish.RECHECK:
            self._work.set()
        elif message["scenes"] is None or self.scene_id in message["scenes"]:
            if (users := message["users"]) is None:
                self._changed_for_all = True
                self._work.set()
            else:
                for page in [page for page in self.pages if page.user and page.user.pk in users]:
                    await page.tell(frames.CHANGED)

    async def _push_in_turn(self) -> None:
        """Pushes one update at a time. Changes that arrive meanwhile are combined in the next."""
        while await self._work.wait():
            await asyncio.sleep(GATHER_SECONDS)
            self._work.clear()
            for_all, self._changed_for_all = self._changed_for_all, False
            await self._push(for_all)

    async def _push(self, for_all: bool) -> None:
        pages = list(self.pages)
        audience, by_language = await self._read({page.language for page in pages if for_all})
        playing: list[Page] = []
        watching: list[Page] = []
        for page in pages:
            if not audience.admits(page.user):
                await page.shut_out(FORBIDDEN)
            elif page.user and page.user.pk in audience.participants:
                playing.append(page)
            else:
                watching.append(page)
        inboxes, self._inboxes = self._inboxes & {*playing, *watching}, self._inboxes - {*pages}
        due = [(page, by_language[page.language]) for page in playing + watching if for_all]
        # A scene's update is pushed to its players and a few spectators first. Other spectators
        # wait until the players have also been sent their private updates.
        first = len(playing) + SENDS_AT_ONCE
        await _send(due[:first])
        if audience.scene and (concerned := inboxes.union(playing if for_all else ())):
            await _send(await _own_digests(audience.scene, concerned))
        await _send(due[first:])

    @database_sync_to_async
    def _read(self, languages: set[str]) -> tuple[frames.Audience, dict[str, str]]:
        audience = frames.audience(self.scene_id)
        if not (audience.scene and languages):
            return audience, {}
        by_language = self._feed.next_frames(audience.scene, languages)
        # Recheck access, or a reader who was just removed could be sent posts written since.
        return audience if audience.is_current() else frames.audience(self.scene_id), by_language


@database_sync_to_async
def _own_digests(scene: Scene, pages: Iterable[Page]) -> list[tuple[Page, str]]:
    return [(p, frames.own_digests(scene, p.user, p.language)) for p in pages if p.user]


async def _send(messages: Iterable[tuple[Page, str]]) -> None:
    for sent, (page, text) in enumerate(messages, 1):
        await page.tell(text)
        if sent % SENDS_AT_ONCE == 0:
            await asyncio.sleep(0)  # Let the event loop serve requests between batches.
