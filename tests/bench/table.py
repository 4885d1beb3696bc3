"""A table of people who play for ever, each in an open page."""

import asyncio
import itertools
import time
from dataclasses import dataclass
from functools import partial

from games.demo.filler import post_text
from tests.bench.client import Client
from tests.bench.open_page import OpenPage

PLAYERS = 4
TYPED = {
    "declare": {"goal": "Войти", "at_lock": ""},
    "roll": {},
    "post": {"body": post_text(1)},
    "rewind": {"reason": "Ещё раз"},
}
_sittings = itertools.count()


@dataclass
class Waits:
    """Milliseconds from the sending of a move."""

    answer: float
    entry: float  # Until every page holds what it wrote.
    cards: float  # Until every page's own cards are up to date too.


def microsecond():
    return time.time_ns() // 1000


class Table:
    def __init__(self, ports, scene, sessions):
        """With several ports, the people are spread over them."""
        self.scene = scene
        self.pages = [
            OpenPage(Client(*seat), scene) for seat in zip(itertools.cycle(ports), sessions)
        ]
        # An earlier Table may have left declarations here, and one repeated exactly writes nothing.
        anew = {**TYPED["declare"], "intention": f"Напролом {next(_sittings)}"}
        self._typed = {**TYPED, "declare": anew}
        gm, *players = self.pages[: PLAYERS + 1]
        self._script = itertools.cycle(
            [(player, name) for name in ("declare", "roll") for player in players]
            + [(gm, "post"), (gm, "rewind")]
        )

    async def next_move(self):
        """Its name, and a function that sends it. A step won early leaves rolls unmade."""
        for page, name in itertools.islice(self._script, 100):
            if not page.is_live:
                await page.load()
            if not page.form(name):
                await page.open_card(name)
            if form := page.form(name):
                return name, partial(page.submit, form, **self._typed[name])
        raise RuntimeError(f"Nobody in {self.scene} has a move.")

    async def next_roll(self):
        while (move := await self.next_move())[0] != "roll":
            await (self.play(move[1]) if self.pages[0].is_live else move[1]())
        return move[1]

    async def play(self, send):
        """Returns once no page has anything more to ask or send."""
        start = microsecond()

        async def time_of(*waits):
            await asyncio.gather(*waits)
            return (microsecond() - start) / 1000

        async with asyncio.timeout(60):
            answer, entry, cards = await asyncio.gather(
                send(),
                time_of(*(page.hold_entry_after(start) for page in self.pages)),
                time_of(*(page.hold_all_after(start) for page in self.pages)),
            )
            await asyncio.gather(*(page.finish() for page in self.pages))
        return Waits(answer.ms, entry, cards)

    async def missed_updates(self):
        """Entries and regions that a page lacks, and would have if it were loaded afresh."""
        missed = []
        for page in self.pages:
            fresh = OpenPage(Client(page.client.port, page.client.session), self.scene)
            await fresh.load()
            fresh.client.close()
            missed += fresh.entries.keys() - page.entries.keys()
            del fresh.held["inbox-count"]  # Loading a page reads its news.
            missed += fresh.held.items() - page.held.items()
        return missed

    async def open(self):
        await asyncio.gather(*(page.open() for page in self.pages))

    async def close(self):
        for page in self.pages:
            await page.close()
