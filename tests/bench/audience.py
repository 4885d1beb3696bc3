"""Many open pages of one scene, in a process of their own so that they delay no timed request."""

import asyncio
import itertools
import json
import os
import sys
from contextlib import asynccontextmanager

from tests.bench.client import Client
from tests.bench.open_page import OpenPage
from tests.server import ROOT

AT_ONCE = 4  # Pages that are being opened.


class Audience:
    def __init__(self, process):
        self.process = process

    async def ask(self, order):
        self.process.stdin.write(json.dumps(order).encode() + b"\n")
        if not await self.process.stdout.readline():
            raise RuntimeError("The audience has failed.")

    async def catch_up(self, microsecond):
        """Until each page holds what was written after then, and has no more to ask or send."""
        await self.ask(microsecond)


@asynccontextmanager
async def watching(ports, scene, sessions):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", __name__, stdin=pipe, stdout=pipe, cwd=ROOT
    )
    try:
        audience = Audience(process)
        await audience.ask([ports, scene, sessions])
        yield audience
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def main():
    async def orders():
        while line := await asyncio.to_thread(sys.stdin.readline):
            yield json.loads(line)
            print(flush=True)

    async def open_each(pages):
        for page in pages:
            await page.open()

    pages = []
    async for order in orders():
        if pages:
            async with asyncio.timeout(120):
                await asyncio.gather(*(page.hold_all_after(order) for page in pages))
                await asyncio.gather(*(page.finish() for page in pages))
        else:
            ports, scene, sessions = order
            seats = zip(itertools.cycle(ports), sessions)
            pages = [OpenPage(Client(*seat), scene) for seat in seats]
            await asyncio.gather(*map(open_each, [iter(pages)] * AT_ONCE))


if __name__ == "__main__":
    os.nice(10)  # Real spectators use their own machines.
    asyncio.run(main())
