"""Random legal play, with sheets changing and people vanishing under it."""

import random
from contextlib import suppress
from dataclasses import fields, replace

import pytest

from games.rules import engine
from games.rules.move_forms import move_form
from games.rules.refusal import Refusal
from games.rules.state import GM, Hero
from games.rules.wind.sheet import OUT
from tests.rules.game import Game
from tests.rules.homebrew import homebrew_game, with_stress


class RandomDice(random.Random):
    rolls = ()

    def queue(self):
        pass

    def __call__(self, count, sides):
        assert count > 0
        return [self.randint(1, sides) for _ in range(count)]


def random_fields(rng, game, option):
    heroes = list(game.play.heroes)
    order = rng.choice(["", "stop", "roll:sword", "roll:talk"])
    special = {
        "tempo": rng.choice(["whole", "combo", "action"]),
        "skill": rng.choice(["sword", "talk"]),
        "repeat": order,
        "second_repeat": order,
        "answer": rng.choice(["once", "scene", "no"]),
        "hero": rng.choice(heroes),
        "talent": option.seat,
        "risk": rng.choice([0, *engine.rules_of(game.play).risks(game.play.context.settings)]),
        "step_id": 0,
        "lead": 0,
        "rival_lead": 0,
        "side": rng.randint(0, 1),
        "effort": rng.randint(0, 1),
        "roll": rng.choice(["", "2d6", "d6!; d8"]),
        "turns": tuple(rng.sample([GM, *heroes], 2)),
        "check": 0,
        "stat": rng.randint(0, 3),
        "difficulty": rng.choice([None, 1, 2])
        if game.play.context.ruleset == "homebrew"
        else rng.randint(1, 3),
        "advantage": 0,
        "modifier": rng.randint(-1, 1),
        "shown_check": None,
        **dict.fromkeys(("second", "target", "rival_stat", "rival_second", "ask"), 0),
        "by": "",
        "seat": option.seat,
        "target_id": option.target_id,
        "moment": option.moment,
    }
    by_type = {
        str: lambda: "text",
        int: lambda: rng.randint(1, 3),
        bool: lambda: rng.random() < 0.8,
        tuple[int, ...]: lambda: tuple(rng.sample(heroes, rng.randint(0, min(2, len(heroes))))),
    }
    move = engine.move_types(game.play.context.ruleset)[option.kind]
    return {
        f.name: special[f.name] if f.name in special else by_type[f.type]() for f in fields(move)
    }


def attempt(rng, game, option):
    move_form(game.play, option, {})
    with suppress(Refusal):
        game.move(kind=option.kind, **random_fields(rng, game, option))


def unfinished(game):
    return game.play.conflict or engine.rules_of(game.play).pending(game.play)


def check_invariants(game):
    for hero in game.play.heroes.values():
        for key, track in hero.tracks.items():
            assert 0 <= track.value <= {"wind": 5}.get(key, 3)
    engine.rules_of(game.play).status(game.play)
    if game.play.conflict:
        assert (
            0
            <= min(game.play.fight.tally)
            <= max(game.play.fight.tally)
            < game.play.fight.steps_to_win
        )
    if unfinished(game):
        assert game.awaited(), "play is stuck with nobody to move"


def disturb(rng, game):
    hero = rng.choice(list(game.play.heroes))
    if rng.random() < 0.7:
        game.change(hero, away=not game.hero(hero).away)
    elif len(game.play.heroes) > 1:
        play, _ = engine.depart(game.play, hero, game.dice)
        rest = {seat: other for seat, other in play.heroes.items() if seat != hero}
        game.play = replace(play, context=replace(play.context, heroes=rest))
        game.catch_up()


def new_game(ruleset, seed):
    heroes, context = 1 + seed % 4, {"auto_lock": seed % 3 == 0, "carry_terms": seed % 5 == 0}
    if ruleset == "homebrew":
        data = with_stress("d20" if seed % 7 < 3 else "highest_die")
        return homebrew_game(data, heroes, asking=seed % 2 == 0, **context)
    if ruleset == "freeform":
        return Game(ruleset, map(Hero, range(1, heroes + 1)), **context)
    return Game(ruleset, heroes, {"stacking": seed % 2 == 0, "untrained": seed % 2 == 0}, **context)


@pytest.mark.parametrize("ruleset", ["wind", "enigma", "freeform", "homebrew"])
@pytest.mark.parametrize("seed", range(40))
def test_every_game_can_end_and_someone_always_has_a_move(ruleset, seed):
    rng = RandomDice(seed)
    game = new_game(ruleset, seed)
    game.dice = rng
    for _ in range(150):
        every = engine.options(game.play)
        awaited = [option for option in every if option.awaited]
        if rng.random() < 0.04:
            disturb(rng, game)
        elif every:
            attempt(rng, game, rng.choice(awaited if awaited and rng.random() < 0.7 else every))
        check_invariants(game)
    for _ in range(1000):
        if not unfinished(game):
            break
        attempt(rng, game, rng.choice([o for o in engine.options(game.play) if o.awaited]))
        check_invariants(game)
    game.close()
    assert not any(hero.having(OUT) for hero in game.play.heroes.values())
    assert all(roll.data["result"] >= 0 for roll in game.happened("roll"))
    assert "call_off" not in game.kinds(GM)
