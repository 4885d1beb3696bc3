"""When play moves to another site, no hero's old id is left in it."""

from dataclasses import replace

import pytest

from games.rules import codec, engine, moving
from games.rules.plain import plain
from tests.rules.test_random_games import RandomDice, attempt, new_game

OLD = 9000


def numbers(data, key=""):
    if isinstance(data, dict):
        return [found for name, value in data.items() for found in numbers(value, name)]
    if isinstance(data, list):
        return [found for item in data for found in numbers(item, key)]
    return [(key, data)] if type(data) is int and key != "id" else []


@pytest.mark.parametrize("ruleset", ["wind", "enigma", "freeform", "homebrew"])
@pytest.mark.parametrize("seed", [1, 2, 3, 6, 7, 11])
def test_every_hero_is_renumbered_and_nothing_else(ruleset, seed):
    game = new_game(ruleset, seed)
    game.dice = rng = RandomDice(seed)
    heroes = {
        OLD + pk: replace(
            hero, id=OLD + pk, talents=tuple(replace(t, id=OLD + pk) for t in hero.talents)
        )
        for pk, hero in game.play.heroes.items()
    }
    game.play = replace(game.play, context=replace(game.play.context, heroes=heroes))
    rules, new = engine.rules_of(game.play), {pk: pk + 50 for pk in heroes}

    def check(data):
        moved = numbers(moving.renumbered(rules, data, new))
        assert moved == [(key, new.get(number, number)) for key, number in numbers(data)]

    for _ in range(200):
        every = engine.options(game.play)
        awaited = [option for option in every if option.awaited]
        if every:
            attempt(rng, game, rng.choice(awaited if awaited and rng.random() < 0.6 else every))
        check(codec.dump(game.play))
        moving.vet_play(game.play)
    for event in game.events:
        check(
            {} if event.kind == "roll" else {key: plain(value) for key, value in event.data.items()}
        )
