"""The benchmark. docs/performance.md gives its method and its latest figures."""

import argparse
import asyncio
import os
import resource
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.bench import alone, bystanders, crowd, markup, sites
from tests.server import new_postgres

parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
parser.add_argument("--quick", action="store_true", help="small sizes, to check that it runs")
parser.add_argument(
    "--two-processes",
    action="store_true",
    help="on the PostgreSQL of TEST_POSTGRES_URL and the Redis of TEST_REDIS_URL",
)
parser.add_argument(
    "--bystanders", action="store_true", help="only what others' slow requests cost a player"
)
options = parser.parse_args()
length, tables, rounds, seconds = (2000, 10, 10, 3) if options.quick else (100_000, 200, 200, 60)
open_scenes, sign_ins, photo_size = (5, 4, (800, 600)) if options.quick else (200, 40, (8000, 6000))
if options.bystanders:
    length, tables = 1000, 0


async def measure(site, peer):
    await alone.reads(site, peer, rounds)
    await alone.writes(site, peer, rounds)
    await alone.first_load(site)
    await crowd.live(site, peer, rounds // 2, seconds, rates=(10, 20))
    await crowd.exports(site)


most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
set_up = {}
if options.two_processes:
    set_up = {
        "processes": 2,
        "DATABASE_URL": new_postgres(),
        "REDIS_URL": os.environ["TEST_REDIS_URL"],
    }
with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="openphase-bench-")))
    site = stack.enter_context(
        sites.openphase(folder / "site", length, tables, open_scenes, sign_ins, **set_up)
    )
    if not options.bystanders:
        asyncio.run(measure(site, stack.enter_context(sites.machina(folder / "peer"))))
        markup.rendering()
    asyncio.run(bystanders.measure(site, photo_size))
