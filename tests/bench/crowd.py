"""The server with many people connected, or busy with an export."""

import asyncio
import random
import time

import httpx

from tests.bench.alone import OUR_POST, page
from tests.bench.client import Client
from tests.bench.table import Table
from tests.bench.timing import Figure
from tests.bench.usage import cpu_ms, megabytes, memory


async def live(site, seconds, rates):
    tables = [Table(site.ports, **table) for table in site.tables]
    for table in tables:
        await table.open()
    sockets = sum(len(table.pages) for table in tables)
    print(f"\nMemory with {sockets:,} idle sockets: {memory(site.servers)}.")
    print(f"\n{len(tables)} tables of 5, for {seconds} s: from a move until its table holds it\n")
    print("| Moves a second | Errors | Missed | Median, ms | p95, ms | Server CPU | Memory |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for rate in rates:
        if not await soak(site, tables, seconds, rate):
            break
    for table in tables:
        await table.close()


async def soak(site, tables, seconds, rate):
    """Moves start on schedule, even if earlier ones have not ended. True if the server kept up."""
    rng, idle, moves = random.Random(rate), list(tables), []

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
        f"| {rate} | {len(errors)} | {missed} | {figure.median:.0f} | {figure.p95:.0f} "
        f"| {load:.0%} | {memory(site.servers)} |",
        *map(repr, errors[:3]),
        flush=True,
    )
    return not errors and figure.median < 1000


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
