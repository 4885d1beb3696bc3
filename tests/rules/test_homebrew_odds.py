"""Homebrew's odds against icepool, and against its own rolls."""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product

import icepool
import pytest

from games.rules.homebrew import outlook, summary
from games.rules.homebrew.dice import MOST_POOL, Attempt, Offer, modifiers
from games.rules.homebrew.presets import PRESETS
from games.rules.homebrew.sheets import ratings_of
from tests.rules.homebrew import defined, preset_file

TONES = ["failure", "mixed", "success", "brilliant"]


def one_die(check):
    """Each outcome is a die's total, its first face, and what it is worth."""

    def worth(face):
        return (face >= check.hit) - (face <= check.cancels) if check.reading == "count" else face

    plain = icepool.Die([-1, 0, 1]) if check.die == "dF" else icepool.d(check.sides)
    die = plain.map(lambda face: (face, face, worth(face)))
    for _explosion in range(10 * check.explodes):
        rest = die.map(
            lambda total, _face, more: (
                check.sides + total,
                check.sides,
                worth(check.sides) + more,
            ),
            star=True,
        )
        die = icepool.Die([*((f, f, worth(f)) for f in range(1, check.sides)), rest])
    return die


def judged(attempt):
    """A die of (outcome's place, margin). Written from the rules, and not from the code."""
    check, options = attempt.check, attempt.options + list(attempt.extras)
    own = attempt.rating + attempt.second_rating + attempt.modifier
    own += attempt.offer.amount if attempt.offer and attempt.offer.taken else 0
    size, number = check.dice + sum(o.dice for o in options), sum(o.number for o in options)
    is_pool = check.reading in ("highest", "count")
    size, number = (size + own + attempt.advantage, number) if is_pool else (size, number + own)
    is_empty, size = size < 1, max(1, min(size, MOST_POOL))
    faces = [outcome.face for outcome in check.outcomes] + [check.sides]
    watched = [f if f in faces[:-1] or check.critical else None for f in faces]

    def read(total, face, worth):
        return icepool.Vector([worth, *(int(face == each) for each in watched)])

    die = one_die(check)
    if check.reading == "highest" and is_empty:
        dice = die.pool(2).lowest(1).expand().map(lambda kept: read(*kept[0]), star=False)
    elif check.reading == "highest":
        dice = each = die.map(read, star=True)
        for _more in range(size - 1):
            dice = icepool.map(
                lambda a, b: icepool.Vector([max(a[0], b[0]), *(a + b)[1:]]), dice, each, star=False
            )
    elif attempt.advantage and not is_pool:
        pool, high = die.pool(size + 1), (attempt.advantage > 0) != (check.reading == "under")
        kept = (pool.highest(size) if high else pool.lowest(size)).expand()
        dice = kept.map(lambda k: sum((read(*d) for d in k[1:]), read(*k[0])), star=False)
    else:
        dice = size @ die.map(read, star=True)

    def outcome(read):
        total, *shown, tops = read
        critical = check.critical and check.reading == "highest" and not is_empty and tops > 1
        under = check.reading == "under"
        margin = (number - total if under else total + number + critical) - attempt.difficulty
        every = list(enumerate(check.outcomes))
        named = [
            (n, o)
            for n, o in every
            if total in o.totals or (o.face is not None and shown[n] >= o.times)
        ]
        if bad := [n for n, o in named if o.tone in TONES[:2]]:
            return bad[0], margin
        if named:
            return named[-1][0], margin
        stat = number - attempt.difficulty
        shares = sorted((Fraction(o.share), n) for n, o in every if o.share)
        if within := [n for share, n in shares if total <= stat * share]:
            return within[0], margin
        bands = [(n, o) for n, o in every if not (o.share or o.totals or o.face is not None)]
        return max([n for n, o in bands[1:] if margin >= o.low], default=bands[0][0]), margin

    return dice.map(outcome, star=False)


def icepools_chances(attempt):
    die = judged(attempt).marginals[0]
    return [die.probability(place) for place in range(len(attempt.check.outcomes))]


def every_choice(check):
    places = (range(-(len(each.options) == 1), len(each.options)) for each in check.choices)
    return {
        tuple((o.dice, o.number) for o in Attempt(check, chosen=chosen).options): chosen
        for chosen in product(*places)
    }.values()


@pytest.mark.parametrize("key", [preset.key for preset in PRESETS])
def test_every_starting_points_odds_equal_icepools(key):
    definition, seen = defined(preset_file(key)), set()
    for check in definition.checks:
        bands = tuple((o.low, o.high, o.share, o.totals) for o in check.outcomes)
        if (alike := (bands, check.reading, check.dice, check.choices)) in seen:
            continue
        seen.add(alike)
        ratings = ratings_of(definition, check)
        ratings = {*ratings[:: max(1, len(ratings) // 4)], ratings[-1]}
        difficulties = [0, 15] if check.has_difficulty else [0]
        edges = (-1, 0, 1) if check.advantage else (0,)
        for rating, difficulty, edge, chosen, helped in product(
            ratings, difficulties, edges, every_choice(check), {(), check.help}
        ):
            attempt = Attempt(check, 0, "", rating, difficulty, edge, chosen=chosen, extras=helped)
            assert attempt.chances == icepools_chances(attempt)
            assert sum(attempt.chances) == 1


def test_no_dice_never_give_a_critical():
    [check] = defined(preset_file("highest_die")).checks
    assert Attempt(check).chances == [Fraction(3, 4), Fraction(2, 9), Fraction(1, 36), 0]
    throw, outcome, _margin = Attempt(check).roll(lambda count, sides: [6, 6])
    assert (throw.result, outcome.name) == (6, "Full success")
    throw, outcome, _margin = Attempt(check, rating=3).roll(lambda count, sides: [6, 2, 6])
    assert (throw.marks, outcome.name) == (("plain", "dropped", "plain"), "Critical success")


def test_half_and_fifth_round_down_and_a_fumble_comes_first():
    check = defined(preset_file("percentile")).checks[0]
    assert [100 * chance for chance in Attempt(check, rating=57).chances] == [2, 41, 29, 17, 11]
    assert Attempt(check, rating=99).chances[:2] == [Fraction(2, 100), 0]


def random_check(rng, dice, explodes):
    reading = rng.choice(["sum", "highest", "count", "under"])
    cuts = sorted(rng.sample(range(-6, 12), rng.randint(0, 4)))
    bands = zip([None, *cuts], [*(cut - 1 for cut in cuts), None], strict=True)
    outcomes = [{"low": low, "high": high} for low, high in bands]
    unusual = [{"totals": "2, 6-7"}, {"face": 1, "times": rng.randint(1, 2)}, {"face": 4}]
    unusual += [{"share": "1/2"}, {"share": "2/5"}] * (reading == "under")
    outcomes += rng.sample(unusual, rng.randint(0, 2))
    die = rng.choice([*dice, "dF"] if reading == "sum" else dice)
    explodes = explodes and die in ("d4", "d6") and rng.random() < 0.5

    def option(name):
        return {
            "name": name,
            "dice": rng.randint(-1, 1) * (die != "d100"),
            "number": rng.randint(-2, 2),
        }

    return {
        "name": "Try",
        "reading": reading,
        "die": die,
        "dice": 1 if die in ("d20", "d100") or explodes else rng.randint(1, 2),
        "hit": rng.randint(2, 4),
        "cancels": rng.randint(0, 1),
        "explodes": explodes,
        "critical": not explodes and rng.random() < 0.5,
        "difficulty": rng.choice([None, 2]),
        "advantage": True,
        "modifier": True,
        "opposed": rng.choice(["roller", "target", "nobody"]),
        "choices": [
            {"name": "Tick", "options": [option("Tick")]},
            {"name": "Pick", "options": [option("One") | {"dice": 0}, option("Two") | {"dice": 0}]},
        ],
        "outcomes": [
            {"name": f"No. {n}", "tone": rng.choice(TONES), **each}
            for n, each in enumerate(outcomes)
        ],
    }


def random_attempt(rng, dice, explodes=True):
    [check] = defined(preset_file("d20") | {"checks": [random_check(rng, dice, explodes)]}).checks
    return Attempt(
        check,
        rating=rng.randint(-3, 1 if check.is_pool else 12),
        difficulty=0 if check.difficulty is None else rng.randint(-2, 8),
        advantage=rng.randint(-1, 1),
        modifier=rng.choice([n for n in modifiers(check) if n < 2]),
        chosen=(rng.randint(-1, 0), rng.randint(0, 1)),
        offer=rng.choice([None, Offer("Soot", 1), Offer("Soot", 1, taken=True)]),
    )


@pytest.mark.parametrize("seed", range(200))
def test_the_odds_of_a_random_definition_with_choices_equal_icepools(seed):
    attempt = random_attempt(random.Random(seed), ["d4", "d6", "d10", "d20", "d100"])
    assert attempt.chances == icepools_chances(attempt)


@pytest.mark.parametrize("seed", range(40))
def test_the_odds_of_an_opposed_check_equal_icepools(seed):
    ours = random_attempt(random.Random(seed), ["d4", "d6"], explodes=False)
    check, theirs = ours.check, replace(ours, rating=1, advantage=0, chosen=(), offer=None)

    def ranked(attempt):
        tones = [TONES.index(outcome.tone) for outcome in check.outcomes]
        return judged(attempt).map(lambda n, margin: (tones[n], n, margin), star=True)

    tie = {"roller": 1, "nobody": 0, "target": -1}[check.opposed]
    ends = icepool.map(
        lambda a, b: (a > b) - (a < b) or tie, ranked(ours), ranked(theirs), star=False
    )
    assert outlook.contest(ours, theirs) == tuple(ends.probability(end) for end in (-1, 0, 1))


@pytest.mark.parametrize("seed", range(60))
def test_rolling_every_throw_once_gives_the_odds_that_were_shown(seed):
    attempt = random_attempt(random.Random(seed), ["d4"], explodes=False)
    throws = list(product(range(1, attempt.check.sides + 1), repeat=attempt.pool.size))
    seen = Counter(attempt.roll(lambda count, sides, faces=faces: faces)[1] for faces in throws)
    assert [Fraction(seen[o], len(throws)) for o in attempt.check.outcomes] == attempt.chances


def test_odds_that_would_take_long_are_not_guessed():
    slow = {"name": "Slow", "dice": 10, "die": "d12", "explodes": True, "advantage": True}
    definition = defined(preset_file("d20") | {"checks": [slow | {"outcomes": [{"name": "Any"}]}]})
    [check] = definition.checks
    odds = outlook.odds_of(definition, Attempt(check, advantage=1))
    assert (odds.shares, odds.why_none) == ((), outlook.TOO_LONG)
    assert summary.summary(definition, check).rows == ()


@pytest.mark.parametrize(
    "largest",
    [
        {"dice": 10, "die": "d12"},
        {"dice": 1, "die": "d100"},
        {"reading": "highest", "dice": 10, "die": "d100", "critical": True},
        {"reading": "count", "dice": 10, "die": "d100"},
    ],
)
def test_the_largest_checks_that_do_not_explode_have_odds(largest):
    check = {"name": "Large", "advantage": True, "outcomes": [{"name": "Any"}]} | largest
    [check] = defined(preset_file("d20") | {"checks": [check]}).checks
    assert Attempt(check, rating=100, advantage=1).chances == [1]
