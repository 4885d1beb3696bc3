"""The figures that have a target, each as a multiple of the floor."""

import asyncio
import time

from tests.bench import audience
from tests.bench.alone import OUR_POST, floor, page
from tests.bench.client import Client
from tests.bench.table import Table
from tests.bench.timing import FLOOR, WARM_UP, Figure, interleave
from tests.bench.usage import cpu_ms, megabytes

NEWEST, UNCACHED, EIGHT_PAGES = 1.8, 3.5, 5
TABLE_CPU, AUDIENCE_CPU, ROLLERS_WAIT = 5, 40, 5
MEGABYTES = 200
AFTERMATH = 0.01  # Seconds for a server to clear up after its last answer.


def verdict(value, target):
    return "met" if value <= target else "**missed**"


def row(name, ms, floor_ms, target):
    ratio = ms / floor_ms
    figures = f"{ms:.1f} | {floor_ms:.1f} | {ratio:.2f}"
    print(f"| {name} | {figures} | {target} | {verdict(ratio, target)} |", flush=True)


async def with_cpu(servers, work):
    """What the work returns, and the CPU time that the servers took for it."""
    before = cpu_ms(servers)
    result = await work()
    await asyncio.sleep(AFTERMATH)
    return result, cpu_ms(servers) - before


async def measure(site, peer, rounds):
    print("\nTargets\n\n| Case | ms | Floor, ms | × floor | Target | |\n|---|--:|--:|--:|--:|---|")
    await pages(site, peer, rounds)
    await table_of_five(site, peer, rounds // 2)
    watched = Table(site.ports, **site.watched)
    async with audience.watching(site.ports, watched.scene, site.spectators) as spectators:
        await eight_pages(site, peer, rounds // 2)
        await watched_roll(site, peer, max(2, rounds // 10), watched, spectators)
        most = max(map(megabytes, site.servers))
    name = f"Memory of a process, with {len(site.spectators):,} sockets"
    print(f"| {name} | | | {most:.0f} MB | {MEGABYTES} MB | {verdict(most, MEGABYTES)} |")


async def pages(site, peer, rounds):
    reader = Client(site.ports[0], site.reader)
    short, long = site.long_scenes.values()
    # Each starts a page that shares no post with another, or with the newest.
    unseen = site.seqs_of(long)[:-100:50]
    assert len(unseen) >= WARM_UP + rounds
    for path in (short, long):  # Or it would open at the first unread.
        await reader.request(f"{path}read/", {"seq": site.seqs_of(path)[-1]}, 204)

    def scene(path):
        return page(reader, path, OUR_POST, 50)

    cases = {
        "Newest page, 1,000 posts": (scene(short), NEWEST),
        f"Newest page, {site.length:,} posts": (scene(long), NEWEST),
        "A page that is not in the cache": (
            scene(lambda: f"{long}?from={unseen.pop(0)}"),
            UNCACHED,
        ),
    }
    figures = await interleave(floor(peer) | {name: cases[name][0] for name in cases}, rounds)
    for name, (_case, target) in cases.items():
        row(name, figures[name].median, figures[FLOOR].median, target)
    for path in (short, long):
        assert f'id="e{site.seqs_of(path)[-1]}"'.encode() in (await reader.request(path)).body


async def table_of_five(site, peer, rounds):
    """The mean, since the script's moves differ."""
    table, ask_floor = Table(site.ports, **site.five), floor(peer)[FLOOR]
    await table.open()

    async def floor_cpu():
        return (await with_cpu([peer], ask_floor))[1]

    async def move_cpu():
        _name, send = await table.next_move()
        return (await with_cpu(site.servers, lambda: table.play(send)))[1]

    figures = await interleave({FLOOR: floor_cpu, "move": move_cpu}, rounds)
    await table.close()
    name = "Server CPU for a move at a table of five"
    row(name, figures["move"].mean, figures[FLOOR].mean, TABLE_CPU)


async def eight_pages(site, peer, rounds):
    table = Table(site.ports, **site.eight)
    await table.open()

    async def roll():
        return await table.play(await table.next_roll())

    figures = await interleave(floor(peer) | {"roll": roll}, rounds)
    await table.close()
    name = "From a roll's POST until 8 pages hold it"
    row(name, figures["roll"].median, figures[FLOOR].median, EIGHT_PAGES)


async def watched_roll(site, peer, rounds, table, spectators):
    ask_floor, rolls, floors = floor(peer)[FLOOR], [], []
    await table.open()

    async def play(send):
        """The mover's wait for their answer."""
        start, answer = time.time_ns() // 1000, asyncio.ensure_future(send())
        await table.play(lambda: answer, since=start)
        await spectators.catch_up(start)
        return answer.result().ms

    while len(rolls) <= rounds:  # The first is for warming up.
        name, send = await table.next_move()
        sample = await with_cpu(site.servers, lambda send=send: play(send))
        if name == "roll":
            rolls.append(sample)
            floors += [await with_cpu([peer], ask_floor) for _ in range(5)]
    await table.close()
    wait, cpu = map(Figure.of, zip(*rolls[1:], strict=True))
    floor_wait, floor_cpu = map(Figure.of, zip(*floors[5:], strict=True))
    count = f"{len(site.spectators):,}"
    name = f"Server CPU for a roll that {count} spectators watch"
    row(name, cpu.mean, floor_cpu.mean, AUDIENCE_CPU)
    row(f"The roller's own wait, among those {count}", wait.median, floor_wait.median, ROLLERS_WAIT)
