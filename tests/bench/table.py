"""A table of people who play for ever, and whose pages keep up as a browser's would."""

import asyncio
import itertools
import re
import time

from games.demo.filler import post_text
from tests.bench.client import Client
from tests.pages import Page

PLAYERS = 4
LIVE = ("HX-Request: true", "Accept-Encoding: gzip")
WORDS = {"goal": "Войти", "intention": "Напролом", "reason": "Ещё раз", "at_lock": ""}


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


class Table:
    def __init__(self, ports, scene, sessions):
        """With several ports, the people are spread over them."""
        seats = list(zip(itertools.cycle(ports), sessions))
        self.scene, self.people = scene, [Client(*seat) for seat in seats]
        self.pages = [OpenPage(Client(*seat), scene) for seat in seats]
        gm, *players = range(PLAYERS + 1)
        self._script = itertools.cycle(
            [(player, name) for name in ("declare", "roll") for player in players]
            + [(gm, "post"), (gm, "rewind")]
        )

    async def next_move(self):
        """Its name, and a function that sends it. A step won early leaves rolls unmade."""
        for seat, name in self._script:
            person, tab = self.people[seat], self.pages[seat]
            if name == "post":
                return name, lambda person=person: person.post(self.scene, post_text(1))
            if not tab.is_open:
                await tab.update()
            page = Page(tab.html.decode())
            if page.has_form(name):
                form = page.form(name)
                fields = {**form.fields, **WORDS}
                return name, lambda p=person, f=form, v=fields: p.request(f.action, v, 302)
        raise AssertionError("the script never ends")

    async def next_roll(self):
        while (move := await self.next_move())[0] != "roll":
            await (self.until_all_hold(move[1]) if self.pages[0].is_open else move[1]())
        return move[1]

    async def until_all_hold(self, send):
        """Milliseconds from sending a move until every open page has its HTML."""
        start = time.time_ns() // 1000
        async with asyncio.timeout(30):
            await asyncio.gather(send(), *(page.hold_entry_after(start) for page in self.pages))
        return (time.time_ns() // 1000 - start) / 1000

    async def missed_updates(self):
        fresh = OpenPage(self.people[0], self.scene)
        await fresh.update()
        return sum(len(fresh.entries - page.entries) for page in self.pages)

    async def open(self):
        await asyncio.gather(*(page.open() for page in self.pages))

    async def close(self):
        for page in self.pages:
            await page.close()
        for person in self.people:
            person.close()
