import math
import random
import statistics
from dataclasses import dataclass

WARM_UP = 20
FLOOR = "Floor"


@dataclass
class Figure:
    median: float
    p95: float
    mean: float

    @classmethod
    def of(cls, samples):
        p95 = sorted(samples)[math.ceil(0.95 * len(samples)) - 1]
        return cls(statistics.median(samples), p95, statistics.mean(samples))


async def interleave(cases, rounds, warm_up=WARM_UP):
    """Each round runs every case once, shuffled, so that other load hits them all alike."""
    samples, rng = {name: [] for name in cases}, random.Random(0)
    for _ in range(warm_up + rounds):
        for name in rng.sample(list(cases), len(cases)):
            samples[name].append(await cases[name]())
    return {name: Figure.of(times[warm_up:]) for name, times in samples.items()}


def report(title, figures):
    print(f"\n{title}\n\n| Case | Median, ms | p95, ms | × floor |\n|---|--:|--:|--:|")
    for name, figure in figures.items():
        ratio = figure.median / figures[FLOOR].median
        print(f"| {name} | {figure.median:.1f} | {figure.p95:.1f} | {ratio:.2f} |", flush=True)
