"""The benchmark. docs/performance.md gives its method and its latest figures."""

import argparse
import asyncio
import os
import resource
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tests.bench import (
    alone,
    bystanders,
    crowd,
    imports,
    markup,
    owed,
    sites,
    targets,
    wiki,
    worlds,
)
from tests.bench.builds import build
from tests.bench.sizes import FULL, QUICK
from tests.server import new_postgres

parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
parser.add_argument("--quick", action="store_true", help="small sizes, to check that it runs")
parser.add_argument(
    "--two-processes",
    action="store_true",
    help="on the PostgreSQL of TEST_POSTGRES_URL and the Redis of TEST_REDIS_URL",
)
parser.add_argument(
    "--beside", metavar="COMMIT", help="run the targets and the crowd on that commit too, in turns"
)
only = parser.add_mutually_exclusive_group()
only.add_argument("--targets", action="store_true", help="only the figures that have a target")
only.add_argument(
    "--bystanders", action="store_true", help="only what others' slow requests cost a player"
)
only.add_argument("--crowd", action="store_true", help="only many tables at play")
only.add_argument("--idle", action="store_true", help="only many sockets at rest")
only.add_argument("--worlds", action="store_true", help="only how pages grow with a campaign")
only.add_argument("--imports", action="store_true", help="only the import of a long chat")
options = parser.parse_args()
sizes = QUICK if options.quick else FULL
sections = ("targets", "crowd", "idle", "bystanders", "worlds", "imports")
everything = not any(getattr(options, section) for section in sections)
if options.targets:
    sizes = replace(sizes, tables=1, open_scenes=0, sign_ins=0)
if options.crowd or options.idle:
    sizes = replace(sizes, posts=1000, inbox_campaigns=0, spectators=0, open_scenes=0, sign_ins=0)
if options.bystanders or options.imports:
    sizes = replace(sizes, posts=1000, tables=0, inbox_campaigns=0, spectators=0)


async def the_rest(site, peer):
    await alone.reads(site, peer, sizes.rounds)
    await alone.writes(site, peer, sizes.rounds)
    await alone.first_load(site)
    await crowd.exports(site)


most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def set_up():
    if not options.two_processes:
        return {}
    redis = os.environ["TEST_REDIS_URL"]
    return {"processes": 2, "DATABASE_URL": new_postgres(), "REDIS_URL": redis}


with ExitStack() as stack:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="openphase-bench-")))
    if options.worlds or (everything and not options.two_processes):
        worlds.measure(folder, sizes.worlds, sizes.world_rounds)
        wiki.measure(folder, sizes.wikis, sizes.world_rounds)
    if options.worlds:
        raise SystemExit
    commits = [None, options.beside] if options.beside else [None]
    builds = [
        stack.enter_context(build(folder / f"build{number}", sizes, commit, **set_up()))
        for number, commit in enumerate(commits)
    ]
    site = builds[0].site
    if options.targets or options.crowd or everything:
        peer = stack.enter_context(sites.peer(folder / "peer", with_forum=everything))
    if options.targets or everything:
        asyncio.run(targets.measure(builds, peer, sizes.rounds))
        targets.first_starts(builds, folder, sizes.starts)
        asyncio.run(owed.measure(site, sizes.rounds // 4))
    if options.crowd or everything:
        for each in builds:
            each.site.restart()
        asyncio.run(crowd.live(builds, peer, sizes.seconds, sizes.rates))
    if options.idle or everything:
        site.restart()
        asyncio.run(crowd.idle(site, sizes.seconds))
    if everything:
        site.restart()
        asyncio.run(the_rest(site, peer))
        markup.rendering(sizes.renderings)
    if options.bystanders or everything:
        site.restart()
        asyncio.run(bystanders.measure(site, sizes.photo))
    if options.imports or everything:
        site.restart()
        asyncio.run(imports.measure(site, sizes.imported_posts))
