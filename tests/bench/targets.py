"""The figures that have a target, each as a multiple of the floor."""

import asyncio
from functools import partial

from tests.bench import audience
from tests.bench.alone import OUR_POST, floor, page
from tests.bench.client import Client
from tests.bench.table import Table, microsecond
from tests.bench.timing import FLOOR, WARM_UP, Figure, interleave
from tests.bench.usage import cpu_ms, megabytes

NEWEST, UNCACHED, EIGHT_PAGES = 1.8, 3.5, 5
TABLE_CPU, AUDIENCE_CPU, ROLLERS_WAIT = 5, 40, 5
MEGABYTES = 200
AFTERMATH = 0.01  # Seconds for a server to clear up after its last answer.


def verdict(value, target):
    return "met" if value <= target else "**missed**"


def row(name, ms, floor_ms, target=None):
    ratio = ms / floor_ms
    judged = f"{target} | {verdict(ratio, target)}" if target else "|"
    print(f"| {name} | {ms:.1f} | {floor_ms:.1f} | {ratio:.2f} | {judged} |", flush=True)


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
    """Means, since the script's moves differ."""
    table = Table(site.ports, **site.five)
    await table.open()
    player = table.pages[1]

    async def cpu_of(work, servers=site.servers):
        return (await with_cpu(servers, work))[1]

    async def move():
        _name, send = await table.next_move()
        return await cpu_of(partial(table.play, send))

    async def poll():
        await player.catch_up()  # So that the next finds nothing new.
        return await cpu_of(player.catch_up)

    cases = {
        FLOOR: partial(cpu_of, floor(peer)[FLOOR], [peer]),
        "move": move,
        "poll": poll,
        "mark": partial(cpu_of, player.save_read_mark),
    }
    figures = await interleave(cases, rounds)
    assert not (missed := await table.missed_updates()), missed
    await table.close()
    floor_cpu = figures[FLOOR].mean
    row("Server CPU for a move at a table of five", figures["move"].mean, floor_cpu, TABLE_CPU)
    row("… for a poll that finds nothing new", figures["poll"].mean, floor_cpu)
    row("… for a read mark", figures["mark"].mean, floor_cpu)


async def eight_pages(site, peer, rounds):
    table, until_cards = Table(site.ports, **site.eight), []
    await table.open()

    async def roll():
        waits = await table.play(await table.next_roll())
        until_cards.append(waits.cards)
        return waits.entry

    figures = await interleave(floor(peer) | {"roll": roll}, rounds)
    await table.close()
    floor_ms, cards = figures[FLOOR].median, Figure.of(until_cards[WARM_UP:]).median
    row("From a roll's POST until 8 pages hold it", figures["roll"].median, floor_ms, EIGHT_PAGES)
    row("… and until each has its own new cards too", cards, floor_ms)


async def watched_roll(site, peer, rounds, table, spectators):
    ask_floor, rolls, floors = floor(peer)[FLOOR], [], []
    await table.open()

    async def play(send):
        start = microsecond()
        waits = await table.play(send)
        await spectators.catch_up(start)
        return waits.answer

    while len(rolls) <= rounds:  # The first is for warming up.
        name, send = await table.next_move()
        sample = await with_cpu(site.servers, partial(play, send))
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
