"""The benchmark. docs/performance.md gives its method and its latest figures."""

import argparse
import asyncio
import os
import resource
import tempfile
from pathlib import Path

from tests.bench import alone, crowd, markup, sites
from tests.server import new_postgres

parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
parser.add_argument("--quick", action="store_true", help="small sizes, to check that it runs")
parser.add_argument(
    "--two-processes",
    action="store_true",
    help="on the PostgreSQL of TEST_POSTGRES_URL and the Redis of TEST_REDIS_URL",
)
options = parser.parse_args()
length, tables, rounds, seconds = (2000, 10, 10, 3) if options.quick else (100_000, 200, 200, 60)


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
with (
    tempfile.TemporaryDirectory(prefix="openphase-bench-") as folder,
    sites.machina(Path(folder) / "peer") as peer,
    sites.openphase(Path(folder) / "site", length, tables, **set_up) as site,
):
    asyncio.run(measure(site, peer))
markup.rendering()
