"""Rendering time against length, for prose and for what a parser finds hardest."""

import timeit

from games.demo.filler import post_text
from games.markup import prose

PATTERNS = {"Prose": post_text(0) + "\n\n"} | {
    f"`{unit}` repeated": unit for unit in ("[", "*a ", "**a*", "[b", "[a](", "[url=", "[/i]", "@")
}


def rendering():
    print("\nRendering a post\n\n| Text | 12,500 characters, ms | 50,000 characters, ms |")
    print("|---|--:|--:|")
    for name, unit in PATTERNS.items():
        texts = ((unit * length)[:length] for length in (12_500, 50_000))
        best = (min(timeit.repeat(lambda t=t: prose.render(t), number=1, repeat=3)) for t in texts)
        print(f"| {name} |", *(f"{seconds * 1000:.0f} |" for seconds in best), flush=True)
