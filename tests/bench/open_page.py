"""A scene's page, which keeps up as static/js does."""

import asyncio
import re

LIVE = ("HX-Request: true",)


class OpenPage:
    def __init__(self, client, scene):
        self.client, self.scene, self.cursor, self.entries = client, scene, 0, set()
        self.html, self.is_open = b"", False
        self._nudged, self._updated = asyncio.Event(), asyncio.Event()

    async def open(self):
        self._socket = await self.client.socket(self.scene)
        await self.update()
        self.client.close()
        self.is_open = True
        self.tasks = [asyncio.create_task(job) for job in (self._listen(), self._follow())]

    async def close(self):
        for task in self.tasks:
            if task.done():
                raise RuntimeError(f"A page of {self.scene} went dead: {task.exception()!r}")
            task.cancel()
        self.client.close()
        await self._socket.close()

    async def _listen(self):
        async for _ in self._socket:
            self._nudged.set()

    async def _follow(self):
        while await self._nudged.wait():
            self._nudged.clear()
            await self.update()
            self._updated.set()

    async def update(self):
        more = True
        while more:
            path = f"{self.scene}update/?since={self.cursor}&open=rewind-0-0"
            self.html = html = (await self.client.request(path, headers=LIVE)).body
            self.cursor = int(re.search(rb'data-cursor="(\d+)"', html)[1])
            self.entries.update(re.findall(rb'<article id="(e\d+)"', html))
            more = b"data-incomplete" in html

    async def hold_entry_after(self, microsecond):
        """An entry's cursor is the time at which it was written."""
        while self.cursor < microsecond:
            self._updated.clear()
            await self._updated.wait()

    async def finish(self):
        while self._nudged.is_set():
            await asyncio.sleep(0.001)
