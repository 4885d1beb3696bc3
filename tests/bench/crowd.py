"""The server with many people connected, or busy with an export."""

import asyncio
import itertools
import random
import time

import httpx

from tests.bench.alone import OUR_POST, floor, page
from tests.bench.client import Client
from tests.bench.open_page import OpenPage
from tests.bench.table import Table
from tests.bench.timing import FLOOR, Figure, interleave
from tests.bench.usage import cpu_ms, megabytes, memory

MOST_P95 = 30  # Times the floor.
TABS = 10  # For each person, when there are only to be idle sockets.


async def live(builds, peer, seconds, rates):
    """The builds take turns at each rate, each until it first falls behind."""
    tables = {b.name: [b.Table(b.site.ports, **table) for table in b.site.tables] for b in builds}
    for table in itertools.chain(*tables.values()):
        await table.open()
    print(f"\n{len(tables['Now'])} tables of 5, for {seconds} s: from a move until all hold it\n")
    print(
        "| Build | Moves a second | Errors | Missed | Median, ms | p95, ms | p95, × floor "
        "| Server CPU | Memory |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    )
    ask_floor, keeping_up = floor(peer)[FLOOR], list(builds)
    for rate in rates:
        for build in list(keeping_up):
            floor_ms = (await interleave({FLOOR: ask_floor}, 100))[FLOOR].median
            if not await soak(build, tables[build.name], seconds, rate, floor_ms):
                keeping_up.remove(build)
                for table in tables[build.name]:
                    await table.close()
    for table in itertools.chain(*(tables[build.name] for build in keeping_up)):
        await table.close()


async def idle(site, seconds):
    """The crowd's people have ten tabs each, all in view, while one more table plays."""
    pages, start = [], time.monotonic()

    async def open_tabs(seats):
        for scene, session in seats:
            first = OpenPage(Client(site.ports[0], session), scene)
            await first.open()
            pages.append(first)
            for _ in range(TABS - 1):
                pages.append(tab := first.duplicate())
                await tab.connect()

    seats = ((table["scene"], session) for table in site.tables for session in table["sessions"])
    await asyncio.gather(*(open_tabs(seats) for _ in range(4)))
    connecting, start, cpu = time.monotonic() - start, time.monotonic(), cpu_ms(site.servers[:1])
    await asyncio.sleep(seconds)
    load = (cpu_ms(site.servers[:1]) - cpu) / 1000 / (time.monotonic() - start)
    table = Table(site.ports[:1], **site.five)
    await table.open()
    waits = []
    for _ in range(2 * seconds):
        waits.append((await table.play((await table.next_move())[1])).cards)
        await asyncio.sleep(0.2)
    figure = Figure.of(waits)
    print(
        f"\n{len(pages):,} idle sockets on one process: opened in {connecting:.0f} s, they take "
        f"{memory(site.servers[:1])} and {load:.1%} of a core. Among them a move reaches its table "
        f"in {figure.median:.0f} ms, and {figure.p95:.0f} at p95.",
        flush=True,
    )
    await asyncio.gather(table.close(), *(each.close() for each in pages))


async def soak(build, tables, seconds, rate, floor_ms):
    """Moves start on schedule, even if earlier ones have not ended. True if the server kept up."""
    site, rng, idle, moves = build.site, random.Random(rate), list(tables), []

    async def play(table):
        try:
            return (await table.play((await table.next_move())[1])).cards
        finally:
            idle.append(table)

    start, cpu = time.monotonic(), cpu_ms(site.servers)
    for number in range(seconds * rate):
        await asyncio.sleep(start + number / rate - time.monotonic())
        while not idle:
            await asyncio.sleep(0.01)
        moves.append(asyncio.create_task(play(idle.pop(rng.randrange(len(idle))))))
    results = await asyncio.gather(*moves, return_exceptions=True)
    load = (cpu_ms(site.servers) - cpu) / 1000 / (time.monotonic() - start)
    await asyncio.sleep(2)
    missed = sum([len(await table.missed_updates()) for table in tables])
    errors = [result for result in results if isinstance(result, Exception)]
    figure = Figure.of([result for result in results if result not in errors])
    print(
        f"| {build.name} | {rate} | {len(errors)} | {missed} | {figure.median:.0f} "
        f"| {figure.p95:.0f} | {figure.p95 / floor_ms:.1f} | {load:.0%} | {memory(site.servers)} |",
        *map(repr, errors[:3]),
        flush=True,
    )
    return not errors and figure.p95 < MOST_P95 * floor_ms


async def exports(site):
    server, (short, long) = site.servers[0], site.long_scenes.values()
    read = page(Client(server.port, site.reader), short, OUR_POST, 50)

    def download(path):
        with httpx.stream(
            "GET", server.url + path, cookies={"sessionid": site.gm}, trust_env=False, timeout=60
        ) as response:
            return sum(map(len, response.raise_for_status().iter_raw()))

    print(f"\nExporting {site.length:,} posts, while another player keeps opening a scene\n")
    print("| Format | Seconds | Sent, MB | Memory growth, MB | Their median, ms | p95, ms |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, path in {"HTML": f"{long}export.html", "JSON": f"{site.campaign}export.json"}.items():
        start, sizes, waits = time.monotonic(), [megabytes(server)], []
        export = asyncio.create_task(asyncio.to_thread(download, path))
        while not export.done():
            waits.append(await read())
            sizes.append(megabytes(server))
            await asyncio.sleep(0.1)
        figure = Figure.of(waits)
        print(
            f"| {name} | {time.monotonic() - start:.0f} | {export.result() / 10**6:.0f} "
            f"| {max(sizes) - sizes[0]:.0f} | {figure.median:.0f} | {figure.p95:.0f} |",
            flush=True,
        )
