"""The figures that have a target, each as a multiple of the floor, for one build or two."""

import asyncio
import itertools
import time
from collections import Counter
from contextlib import AsyncExitStack
from functools import partial
from types import SimpleNamespace

from games.demo.filler import post_text
from tests.bench.alone import OUR_POST, floor, page
from tests.bench.client import Client
from tests.bench.table import microsecond
from tests.bench.timing import FLOOR, WARM_UP, Figure, interleave
from tests.bench.usage import cpu_ms, megabytes
from tests.server import OPENPHASE

NEWEST, UNCACHED, INBOX, ROLLING, EIGHT_PAGES = 1.3, 3, 2.5, 3, 5
MOVE_CPU, PROSE_CPU, AUDIENCE_CPU, ROLLERS_WAIT = 4.5, 3, 25, 5
MEGABYTES = 200
QUIET = 0.01  # A server that has used no CPU for this many seconds has finished.


def row(name, shown, value, target=None):
    judged = "" if target is None else "met" if value <= target else "**missed**"
    print(f"| {name} | {' | '.join(shown)} | {'' if target is None else target} | {judged} |")


def timed_row(name, each_builds_ms, floor_ms, target=None):
    """An earlier build that lacks the feature has None."""
    shown = ["" if ms is None else f"{ms:.1f} ms, {ms / floor_ms:.2f}" for ms in each_builds_ms]
    row(name, shown, each_builds_ms[0] / floor_ms, target)


async def with_cpu(servers, work):
    """What the work returns, and the CPU time that the servers took for it and for what follows."""
    before = cpu_ms(servers)
    result, used = await work(), before
    while (now := cpu_ms(servers)) - used > 0.1:
        used = now
        await asyncio.sleep(QUIET)
    return result, now - before


async def cpu_of(servers, work):
    return (await with_cpu(servers, work))[1]


async def compare(builds, floor_case, cases_of, rounds):
    """The floor's figure, and every build's for each case that `cases_of` a build gives."""
    cases = {FLOOR: floor_case}
    for build in builds:
        cases |= {(name, build.name): case for name, case in (await cases_of(build)).items()}
    figures = await interleave(cases, rounds)
    of_floor, by_name = figures.pop(FLOOR), {}
    for (name, _build), figure in figures.items():
        by_name.setdefault(name, []).append(figure)
    return of_floor, by_name


async def measure(builds, peer, rounds):
    names = " | ".join(f"{build.name}, × floor" for build in builds)
    print(f"\nTargets\n\n| Case | {names} | Target | |\n|---|{'--:|' * len(builds)}--:|---|")
    await requests(builds, peer, rounds)
    await table_of_five(builds, peer, rounds // 2)
    async with AsyncExitStack() as stack:
        spectators = {}
        for build in builds:
            site = build.site
            watching = build.audience.watching(site.ports, site.watched["scene"], site.spectators)
            spectators[build.name] = await stack.enter_async_context(watching)
        await eight_pages(builds, peer, rounds // 2)
        await watched_roll(builds, peer, max(2, rounds // 10), spectators)
        most = [max(map(megabytes, build.site.servers)) for build in builds]
    name = f"Memory of a process with {len(site.spectators):,} sockets, MB"
    row(name, [f"{each:.0f}" for each in most], most[0], MEGABYTES)


async def requests(builds, peer, rounds):
    targets = {}

    async def cases_of(build):
        site = build.site
        reader, table = Client(site.ports[0], site.reader), build.Table(site.ports[:1], **site.four)
        short, long = site.long_scenes.values()
        # Each starts a page that shares no post with another, or with the newest.
        unseen = site.seqs_of(long)[:-100:50]
        assert len(unseen) >= WARM_UP + rounds
        for path in (short, long):  # Or it would open at the first unread.
            await reader.request(f"{path}read/", {"seq": (last := site.seqs_of(path)[-1])}, 204)
            assert f'id="e{last}"'.encode() in (await reader.request(path)).body

        def scene(path):
            return page(reader, path, OUR_POST, 50)

        async def roll():
            return (await (await table.next_roll())()).ms

        inbox = page(Client(site.ports[0], site.busy), "/inbox/", b"#now", 20)
        cases = {
            "Newest page, 1,000 posts": (scene(short), NEWEST),
            f"Newest page, {site.length:,} posts": (scene(long), NEWEST),
            "A page that is not in the cache": (
                scene(lambda: f"{long}?from={unseen.pop(0)}"),
                UNCACHED,
            ),
            "Inbox with 20 campaigns": (inbox, INBOX),
            "Rolling": (roll, ROLLING),
        }
        targets.update({name: target for name, (_case, target) in cases.items()})
        return {name: case for name, (case, _target) in cases.items()}

    of_floor, figures = await compare(builds, floor(peer)[FLOOR], cases_of, rounds)
    for name, each in figures.items():
        timed_row(name, [figure.median for figure in each], of_floor.median, targets[name])


def _count_requests(table, counts, name):
    def counting(request):
        return lambda *args: counts.update([name]) or request(*args)

    for each in table.pages:
        each.client.request = counting(each.client.request)


async def table_of_five(builds, peer, rounds):
    """Means, since the script's moves differ."""
    tables, sent, besides = [], Counter(), Counter()

    async def cases_of(build):
        site, texts = build.site, map(post_text, itertools.count())
        table, talkers = (build.Table(site.ports, **each) for each in (site.five, site.tables[0]))
        for each in (table, talkers):
            await each.open()
            tables.append(each)
        await (gm := talkers.pages[0]).open_card("call_off")  # So that they take turns in prose.
        await talkers.play(partial(gm.submit, gm.form("call_off"), reason="Довольно"))
        _count_requests(table, sent, build.name)
        writers, readers = (itertools.cycle(talkers.pages) for _ in range(2))

        async def move():
            _name, send = await table.next_move()
            before = sent[build.name]
            used = await cpu_of(site.servers, partial(table.play, send))
            besides[build.name] += sent[build.name] - before - 1
            return used

        def post():
            writer = next(writers)
            send = partial(writer.submit, writer.form("post"), body=next(texts))
            return cpu_of(site.servers, partial(talkers.play, send))

        def react():
            reader = next(readers)
            latest = max(seq for seq, kind in reader.entries.items() if kind == "post")
            address = f"{talkers.scene}e/{latest}/react/"
            form = SimpleNamespace(name="post", action=address, fields={"reaction": "fire"})
            return cpu_of(site.servers, partial(talkers.play, partial(reader.submit, form)))

        async def idle():
            player = table.pages[1]
            minutely = getattr(player, "heartbeat", player.catch_up)  # An earlier page polls.
            await minutely()  # So that the next finds nothing new.
            await asyncio.sleep(QUIET)
            return await cpu_of(site.servers, minutely)

        cases = {"move": move, "post": post, "idle": idle}
        if b'id="reactions"' in (await gm.client.request(talkers.scene)).body:
            cases["react"] = react
        return cases

    floor_cpu = partial(cpu_of, [peer], floor(peer)[FLOOR])
    of_floor, figures = await compare(builds, floor_cpu, cases_of, rounds)
    for table in tables:
        assert not (missed := await table.missed_updates()), missed
        await table.close()
    for case, name, target in (
        ("move", "Server CPU for a move at a table of five", MOVE_CPU),
        ("post", "… for a prose post there", PROSE_CPU),
        ("react", "… for a reaction there", PROSE_CPU),
        ("idle", "… for an idle page's minute", None),
    ):
        means = [figure.mean for figure in figures[case]]
        timed_row(name, means + [None] * (len(builds) - len(means)), of_floor.mean, target)
    counts = [besides[build.name] / (WARM_UP + rounds) for build in builds]
    row("Other HTTP requests for each move", [f"{n:.2f}" for n in counts], counts[0], 0)


async def eight_pages(builds, peer, rounds):
    tables = []

    async def cases_of(build):
        tables.append(table := build.Table(build.site.ports, **build.site.eight))
        await table.open()

        async def roll():
            return (await table.play(await table.next_roll())).cards

        return {"roll": roll}

    of_floor, figures = await compare(builds, floor(peer)[FLOOR], cases_of, rounds)
    for table in tables:
        await table.close()
    name = "From a roll's POST until 8 pages hold it and their own cards"
    timed_row(name, [figure.median for figure in figures["roll"]], of_floor.median, EIGHT_PAGES)


async def watched_roll(builds, peer, rounds, spectators):
    ask_floor, floors = floor(peer)[FLOOR], []
    tables = {build.name: build.Table(build.site.ports, **build.site.watched) for build in builds}
    rolls = {name: [] for name in tables}

    async def play(name, send):
        start = microsecond()
        waits = await tables[name].play(send)
        await spectators[name].catch_up(start)
        return waits.answer

    for table in tables.values():
        await table.open()
    while min(map(len, rolls.values())) <= rounds:  # The first is for warming up.
        for build in builds:
            move, send = await tables[build.name].next_move()
            sample = await with_cpu(build.site.servers, partial(play, build.name, send))
            if move == "roll":
                rolls[build.name].append(sample)
                floors += [await with_cpu([peer], ask_floor) for _ in range(5)]
    for table in tables.values():
        await table.close()
    floor_wait, floor_cpu = map(Figure.of, zip(*floors[5:], strict=True))
    waits = [Figure.of([wait for wait, _cpu in each[1:]]).median for each in rolls.values()]
    cpus = [Figure.of([cpu for _wait, cpu in each[1:]]).mean for each in rolls.values()]
    count = f"{len(builds[0].site.spectators):,}"
    name = f"Server CPU for a roll that {count} spectators watch"
    timed_row(name, cpus, floor_cpu.mean, AUDIENCE_CPU)
    timed_row(f"The roller's own wait, among those {count}", waits, floor_wait.median, ROLLERS_WAIT)


def first_starts(builds, folder, rounds):
    seconds = {build.name: [] for build in builds}
    for number, build in enumerate(builds * rounds):
        demo = build.Server(folder / f"demo{number}", "demo", program=OPENPHASE)
        start = time.monotonic()
        try:
            demo.start()
            seconds[build.name].append(time.monotonic() - start)
        finally:
            demo.kill()
    medians = [Figure.of(each).median for each in seconds.values()]
    row("The demo's first start, s", [f"{each:.1f}" for each in medians], medians[0])
