"""What a move costs at a table that has left much narration unwritten."""

from functools import partial

from tests.bench.table import Table
from tests.bench.targets import cpu_of
from tests.bench.timing import interleave


async def measure(site, rounds):
    tables = {count: Table(site.ports, **table) for count, table in site.owing.items()}

    async def move(table):
        _name, send = await table.next_move()
        return await cpu_of(site.servers, partial(table.play, send))

    for table in tables.values():
        await table.open()
    figures = await interleave({n: partial(move, table) for n, table in tables.items()}, rounds)
    for table in tables.values():
        await table.close()
    (few, before), (many, after) = ((count, figure.mean) for count, figure in figures.items())
    print(
        f"\nServer CPU for a move is {before:.1f} ms with {few} narrations owed, and "
        f"{after:.1f} ms with {many}: {after / before:.2f} times.",
        flush=True,
    )
