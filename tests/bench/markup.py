"""Rendering time against length, for prose and for what a parser finds hardest."""

import timeit
from contextlib import suppress
from functools import partial

from games.demo.filler import post_text
from games.markup import prose
from games.rules.refusal import Refusal

UNITS = (
    *("[", "*a ", "**a*", "[b", "[a](", "[url=", "[/i]", "@", "[[", "![", "||", "[code]", "[*]"),
    *("www.", "http://a.b,", "> a\n", "- a\n", "|a|b|\n", "# a\n", "`"),
)
PATTERNS = {"Prose": post_text(0) + "\n\n"} | {f"`{unit!r}` repeated": unit for unit in UNITS}


def _anew(render, text):
    prose._outcome.cache_clear()
    with suppress(Refusal):
        render(text)


def rendering(repeats):
    print("\nRendering, ms for 12,500 and for 50,000 characters\n")
    print("| Text | Post | | Page | |\n|---|--:|--:|--:|--:|")
    for name, unit in PATTERNS.items():
        runs = (
            partial(_anew, render, (unit * length)[:length])
            for render in (prose.render, prose.render_page)
            for length in (12_500, 50_000)
        )
        best = (min(timeit.repeat(run, number=1, repeat=repeats)) for run in runs)
        print(f"| {name} |", *(f"{seconds * 1000:.0f} |" for seconds in best), flush=True)
