"""Every page of a world, and of one many times its size, each on a site of its own."""

import random
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack

from tests.large import pages
from tests.server import OPENPHASE, Remote, Server

WARM_UP = 3


def _cases(server, size):
    world, password = server.demo["worlds"][str(size)], server.demo["password"]
    for role, name in (("GM", world["gm"]), ("Player", world["players"][0])):
        visitor = Remote(server.url).sign_in(name, password)
        for page, path in pages(world, visitor, role == "GM").items():
            yield f"{role}: {page}", lambda v=visitor, p=path: v.get(p)
        # In a thread, so that the scene's own page stays as it is.
        form = visitor.page(_thread(visitor, world)).form("post")

        def post(visitor=visitor, form=form):
            return visitor.send(form, key=f"{random.getrandbits(64):016x}", body="Onward.")

        yield f"{role}: posting", post


def _thread(visitor, world):
    source = visitor.get(f"{world['campaign']}talk/").text
    return "/s/" + source.partition('href="/s/')[2].partition('"')[0]


def measure(folder, sizes, rounds):
    with ExitStack() as stack:
        cases = {}
        for size in sizes:
            home = folder / f"world{size}"
            filler = Server(home, "demo", "--world", str(size), program=OPENPHASE)
            stack.callback(filler.kill)
            filler.start(1800).kill()
            server = Server(home, "serve", program=OPENPHASE)
            stack.callback(server.kill)
            cases |= {(name, size): case for name, case in _cases(server.start(), size)}
        times, lengths, rng = defaultdict(list), {}, random.Random(0)
        for _ in range(WARM_UP + rounds):
            for key in rng.sample(list(cases), len(cases)):
                began = time.perf_counter()
                answer = cases[key]()
                times[key].append(1000 * (time.perf_counter() - began))
                assert answer.status_code < 400, (key, answer.status_code)
                lengths[key] = len(answer.content) or 1
    small, large = sizes
    print(f"\nWorlds of {small} and {large}\n")
    print(f"| Page | {small}, ms | {large}, ms | × time | {large}, KB | × bytes |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in dict.fromkeys(name for name, _size in cases):
        before, after = (statistics.median(times[name, size][WARM_UP:]) for size in sizes)
        grown, size = lengths[name, large] / lengths[name, small], lengths[name, large] / 1000
        print(
            f"| {name} | {before:.1f} | {after:.1f} | {after / before:.2f} "
            f"| {size:.0f} | {grown:.2f} |"
        )
