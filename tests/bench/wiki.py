"""A campaign's wiki, and one many times its size, each on a site of its own."""

import json
import random
import statistics
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import cycle

from tests.bench.usage import cpu_ms
from tests.server import OPENPHASE, ROOT, Remote, Server, clean_environment

WARM_UP = 3
PASSWORD = "a benchmark's password"
_FILL = """
import json
from django.contrib.auth.hashers import make_password
from tests.large_wiki import add_wiki
print(json.dumps(add_wiki("wiki", {size}, make_password({password!r}))))
"""


def _filled(home, size):
    script = _FILL.format(size=size, password=PASSWORD)
    for words in (["migrate"], ["shell", "--no-imports", "--command", script]):
        command = [*OPENPHASE, *words, "--data-dir", home]
        said = subprocess.check_output(command, cwd=ROOT, env=clean_environment())
    return json.loads(said)


def _pages(wiki, is_gm):
    home = wiki["campaign"]
    of_gms = {"World, to reorder": f"{home}world/?arrange", "a page's form": f"{wiki['page']}edit/"}
    return {
        "World": f"{home}world/",
        "a page": wiki["page"],
        "a subpage": wiki["subpage"],
        "the page that all link to": wiki["capital"],
        "search, a word on one page": f"{home}?q=единорога",
        "search, a verb on no page": f"{home}?q=бежать",
        "search, a word on most pages": f"{home}?q=рекой",
        "search, two such words": f"{home}?q=река+паром",
        "search, a word in every title": f"{home}?q=деревня",
        "following a link": f"{home}named/?name=Столицу",
        "completing a link": f"{home}names/?find=9",
        **(of_gms if is_gm else {}),
    }


def _cases(server, wiki):
    gm, player = (Remote(server.url).sign_in(wiki[role], PASSWORD) for role in ("gm", "player"))
    for role, visitor in (("GM", gm), ("Player", player)):
        for page, path in _pages(wiki, visitor is gm).items():
            yield f"{role}: {page}", lambda v=visitor, p=path: v.get(p)
    form = gm.page(f"{wiki['campaign']}world/?arrange").form("move_page")
    form.action, directions = f"{wiki['page']}order/", cycle("10")

    def reorder():
        return gm.send(form, key=f"{random.getrandbits(64):016x}", up=next(directions))

    yield "GM: one Reorder", reorder


def measure(folder, sizes, rounds):
    """`sizes` are two numbers of pages, the smaller first."""
    with ExitStack() as stack:
        cases, servers = {}, {}
        for size in sizes:
            server = servers[size] = Server(folder / f"wiki{size}", "serve", program=OPENPHASE)
            stack.callback(server.kill)
            wiki = _filled(server.folder, size)
            cases |= {(name, size): case for name, case in _cases(server.start(), wiki)}
        times, cpu, lengths, rng = defaultdict(list), defaultdict(list), {}, random.Random(0)
        for _ in range(WARM_UP + rounds):
            for key in rng.sample(list(cases), len(cases)):
                used, began = cpu_ms([servers[key[1]]]), time.perf_counter()
                answer = cases[key]()
                times[key].append(1000 * (time.perf_counter() - began))
                cpu[key].append(cpu_ms([servers[key[1]]]) - used)
                assert answer.status_code < 400, (key, answer.status_code)
                lengths[key] = len(answer.content) or 1
    small, large = sizes
    print(f"\nWikis of {small} and {large} pages\n")
    print(f"| Page | {small}, ms | {large}, ms | × time | × CPU | × bytes |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in dict.fromkeys(name for name, _size in cases):
        before, after, cpu_before, cpu_after = (
            statistics.median(taken[name, size][WARM_UP:])
            for taken in (times, cpu)
            for size in sizes
        )
        print(
            f"| {name} | {before:.1f} | {after:.1f} | {after / before:.2f} "
            f"| {cpu_after / cpu_before:.2f} | {lengths[name, large] / lengths[name, small]:.2f} |"
        )
