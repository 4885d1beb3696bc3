from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from games.rules.enigma import dice as enigma
from games.rules.state import Skill
from games.rules.wind import chances
from games.rules.wind import dice as wind
from tests.rules.game import ANN, Game, wind_hero


def as_spread(die):
    return {count: Fraction(ways, die.denominator()) for count, ways in die.items() if ways}


@pytest.mark.parametrize("direction", ["under", "over"])
@pytest.mark.parametrize("rating", range(1, 10))
def test_wind_odds_equal_brute_force_and_icepool(rating, direction):
    settings = {"direction": direction}
    for size in (1, 2, 3):
        rolls = product(range(1, 11), repeat=size)
        counted = Counter(wind.read(faces, rating, settings).count("hit") for faces in rolls)
        assert wind.spread(size, rating, settings) == {
            k: Fraction(n, 10**size) for k, n in counted.items()
        }
    die = icepool.d10.map(
        lambda f: -1 if f == 10 else int(f <= rating if direction == "under" else f >= rating)
    )
    for size in range(1, 13):
        assert wind.spread(size, rating, settings) == as_spread(
            (size @ die).map(lambda n: max(0, n))
        )


@pytest.mark.parametrize("threshold", range(3, 8))
def test_enigma_odds_equal_brute_force_and_icepool(threshold):
    for size, difficulty in product(range(1, 5), (1, 2, 3)):
        hits = [sum(f >= threshold for f in faces) for faces in product(range(1, 7), repeat=size)]
        assert enigma.chances(enigma.spread(size, threshold), difficulty) == {
            "trouble": Fraction(sum(n < difficulty for n in hits), 6**size),
            "success": Fraction(hits.count(difficulty), 6**size),
            "brilliant": Fraction(sum(n > difficulty for n in hits), 6**size),
        }
    assert enigma.spread(9, threshold) == as_spread(
        9 @ (icepool.d6 >= threshold).map({True: 1, False: 0})
    )


@pytest.mark.parametrize("stacking", [False, True])
@pytest.mark.parametrize("names", list(product("ab", repeat=3)))
def test_the_ladder_counts_the_dice_that_the_engine_will_ask_for(names, stacking):
    skills = {"a": Skill("a", 6, 4), "b": Skill("b", 3, 5)}
    game = Game(
        heroes=[wind_hero(ANN, skills=tuple(skills.values()))], settings={"stacking": stacking}
    )
    plan, settings = (
        wind.RollPlan(tuple(skills[name] for name in names)),
        game.play.context.settings,
    )
    game.start().declare(ANN, skill=names[0])
    game.lock()
    failing = [Fraction(1)]
    for name, size in zip(names, plan.pools(settings), strict=True):
        game.roll(ANN, [9] * size, name)
        failing.append(failing[-1] * wind.spread(size, skills[name].rating, settings)[0])
    ladder = chances.ladder(plan, [], [1], settings)
    assert (ladder.win, ladder.wound, ladder.out) == (1 - failing[3], failing[2], failing[3])
