"""Homebrew's odds against icepool, and against its own rolls."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from games.rules.homebrew.dice import MOST_POOL, Attempt, modifiers
from games.rules.homebrew.presets import PRESETS
from tests.rules.homebrew import defined, preset_file


def margins(attempt):
    """Written from the rules, and not from the code."""
    check, bonus = attempt.check, attempt.rating + attempt.modifier
    die = icepool.Die([-1, 0, 1]) if check.die == "dF" else icepool.d(check.sides)
    size = min(MOST_POOL, check.dice + bonus + attempt.advantage)
    if check.reading == "count":
        return max(1, size) @ die.map(lambda face: int(face >= check.hit)) - attempt.difficulty
    if check.reading == "highest" and size < 1:
        return die.lowest(2) - attempt.difficulty
    if check.reading == "highest":
        best = die.pool(size).highest(min(2, size)).expand()
        critical = (check.sides, check.sides) if check.critical else None
        return best.map(lambda top: top[-1] + (top == critical), star=False) - attempt.difficulty
    better = die.lowest if check.reading == "under" else die.highest
    worse = die.highest if check.reading == "under" else die.lowest
    total = check.dice @ die
    if attempt.advantage:
        total = (better if attempt.advantage > 0 else worse)(check.dice + 1, check.dice)
    return (bonus - total if check.reading == "under" else total + bonus) - attempt.difficulty


def icepools_chances(attempt):
    die = margins(attempt)

    def chance(outcome):
        low = die.min_outcome() if outcome.low is None else outcome.low
        high = die.max_outcome() if outcome.high is None else outcome.high
        return Fraction(sum(n for m, n in die.items() if low <= m <= high), die.denominator())

    return [chance(outcome) for outcome in attempt.check.outcomes]


@pytest.mark.parametrize("key", [preset.key for preset in PRESETS])
def test_every_presets_odds_equal_icepools(key):
    definition = defined(preset_file(key))
    [check], stat = definition.checks, definition.stats[0]
    difficulties = [0] if check.difficulty is None else [0, check.difficulty, 15]
    edges = (-1, 0, 1) if check.advantage else (0,)
    for terms in product(range(stat.low, stat.high + 1), difficulties, edges, (-2, 0, 1)):
        attempt = Attempt(check, 0, "", *terms)
        assert attempt.chances == icepools_chances(attempt)
        assert sum(attempt.chances) == 1


def test_no_dice_never_give_a_critical():
    [check] = defined(preset_file("highest_die")).checks
    assert Attempt(check).chances == [Fraction(3, 4), Fraction(2, 9), Fraction(1, 36), 0]
    throw, outcome = Attempt(check).roll(lambda count, sides: [6, 6])
    assert (throw.result, outcome.name) == (6, "Full success")
    throw, outcome = Attempt(check, rating=3).roll(lambda count, sides: [6, 2, 6])
    assert (throw.marks, outcome.name) == (("plain", "dropped", "plain"), "Critical success")


def random_attempt(rng, dice):
    reading = rng.choice(["sum", "highest", "count", "under"])
    cuts = sorted(rng.sample(range(-6, 12), rng.randint(0, 4)))
    bands = list(zip([None, *cuts], [*(cut - 1 for cut in cuts), None], strict=True))
    die = rng.choice([*dice, "dF"] if reading == "sum" else dice)
    check = {
        "name": "Try",
        "reading": reading,
        "die": die,
        "dice": 1 if die == "d100" else rng.randint(1, 3),
        "hit": rng.randint(2, 4),
        "critical": rng.random() < 0.5,
        "difficulty": rng.choice([None, 2]),
        "advantage": True,
        "modifier": True,
        "outcomes": [{"name": f"Band {low}", "low": low, "high": high} for low, high in bands],
    }
    data = {**preset_file("d20"), "checks": [check]}
    [check] = defined(data).checks
    return Attempt(
        check,
        rating=rng.randint(-3, 3),
        difficulty=0 if check.difficulty is None else rng.randint(-2, 8),
        advantage=rng.randint(-1, 1),
        modifier=rng.choice([n for n in modifiers(check) if n < 2]),
    )


@pytest.mark.parametrize("seed", range(150))
def test_the_odds_of_a_random_definition_equal_icepools(seed):
    attempt = random_attempt(random.Random(seed), ["d4", "d6", "d10", "d20", "d100"])
    assert attempt.chances == icepools_chances(attempt)


@pytest.mark.parametrize("seed", range(40))
def test_rolling_every_throw_once_gives_the_odds_that_were_shown(seed):
    attempt = random_attempt(random.Random(seed), ["d4"])
    throws = list(product(range(1, attempt.check.sides + 1), repeat=attempt.pool.size))
    seen = Counter(attempt.roll(lambda count, sides, faces=faces: faces)[1] for faces in throws)
    assert [Fraction(seen[o], len(throws)) for o in attempt.check.outcomes] == attempt.chances
