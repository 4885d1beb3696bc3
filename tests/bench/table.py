"""A table of people who play for ever, and whose pages keep up as a browser's would."""

import asyncio
import itertools
import time

from games.demo.filler import post_text
from tests.bench.client import Client
from tests.bench.open_page import OpenPage
from tests.pages import Page

PLAYERS = 4
WORDS = {"goal": "Войти", "intention": "Напролом", "reason": "Ещё раз", "at_lock": ""}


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
            await (self.play(move[1]) if self.pages[0].is_open else move[1]())
        return move[1]

    async def play(self, send, since=None):
        """Milliseconds from sending a move until every open page has its HTML."""
        start = since or time.time_ns() // 1000
        async with asyncio.timeout(60):
            await asyncio.gather(send(), *(page.hold_entry_after(start) for page in self.pages))
            elapsed = (time.time_ns() // 1000 - start) / 1000
            await asyncio.gather(*(page.finish() for page in self.pages))
        return elapsed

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
