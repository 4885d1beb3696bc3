"""Seeded random Homebrew play, with every kind of cost and effect."""

from contextlib import suppress
from dataclasses import replace

import pytest

from games.rules import engine
from games.rules.homebrew import state
from games.rules.homebrew.choosing import option_number
from games.rules.move_forms import move_form, shortcut
from games.rules.refusal import Refusal
from games.rules.state import GM, PARTY, Clock
from tests.rules.game import BO, CY
from tests.rules.homebrew import FULLER, WOLF, Company, preset_file
from tests.rules.test_homebrew_play import WATCH
from tests.rules.test_random_games import RandomDice


def tangled(rng):
    """The heist's sheets, with checks that have every kind of cost and effect."""
    tracks = ["Stress", "Injuries", "Coin", "Heat"]

    def effect():
        by = rng.choice(["1", "-2", "1d6", "-1d4", "4 - result", "Stress - 1"])
        kind, on = (
            rng.choice(["track", "track", "clock", "bonus"]),
            rng.choice(["roller", "target"]),
        )
        clock, stat = rng.choice(["The watch", "Doom"]), rng.choice(["", "Sneak"])
        return {
            "kind": kind,
            "on": on,
            "by": by,
            "track": rng.choice(tracks),
            "clock": clock,
            "stat": stat,
        }

    def aid():
        return {
            "name": "Aid",
            "dice": 1,
            "track": rng.choice(tracks),
            "change": rng.choice([-1, 2]),
        }

    def check(number):
        outcomes = [
            {"name": name, **ends, "effects": [effect() for _ in range(rng.randint(0, 5))]}
            | rng.choice([{}, {"pick": 1, "among": "This\nThat"}])
            for name, ends in (("Low", {"high": 3}), ("High", {"low": 4}))
        ]
        aimed = rng.choice([{}, {"against": "Sneak"}, {"opposed": "target"}, {"opposed": "nobody"}])
        priced = {"choices": [{"name": "Aid", "options": [aid()]}], "help": [aid()], "offers": True}
        return (
            {"name": f"No. {number}", "reading": "highest", "outcomes": outcomes} | priced | aimed
        )

    initiative = rng.choice(["", "Sneak", "d6"])
    return preset_file("heist") | {"checks": list(map(check, range(4))), "initiative": initiative}


def random_move(rng, game, option):
    check, sheets = rng.choice(game.rules.checks), [*game.play.heroes, WOLF]
    if option.kind in ("agree", "roll", "oppose") and option.target_id:
        check = state.find(game.play, option.target_id).attempt.check
    ticked = (option_number(n, rng.randrange(3)) for n in range(len(check.choices)))
    terms = {"check": check.id, "shown_check": check.id, "options": tuple(ticked)}
    terms |= {"target": rng.choice(sheets), "ask": rng.choice([0, 0, 0, BO]), "clocks": (5, 6)}
    terms |= {"offer": rng.choice(["", "Soot"]), "takes_offer": rng.random() < 0.5}
    fields = {
        "propose": terms | {"at_once": rng.random() < 0.7},
        "call": terms | {"heroes": (rng.choice(sheets),)},
        "declare": terms | {"intention": "Try", "ready": True, "at_lock": rng.random() < 0.7},
        "start": {"about": "Go", "heroes": tuple(game.play.heroes), "npcs": (WOLF,)},
        "oppose": {"agree": rng.random() < 0.8},
        "help": {"agree": rng.random() < 0.8},
        "pick": {"lines": tuple(range(rng.randint(1, 2)))},
        "lock": {"without_silent": True},
        "npc_turn": rng.choice([terms, terms, {}]),
        **dict.fromkeys(("agree", "roll", "npc_check"), terms),
    }
    move_form(game.play, option, {})
    shortcut(game.play, option)
    with suppress(Refusal):
        game.move(
            option.seat, option.kind, target_id=option.target_id, **fields.get(option.kind, {})
        )


def play_out(rng, game):
    for _move in range(300):
        if not (game.play.conflict or engine.rules_of(game.play).pending(game.play)):
            return
        every = [option for option in engine.options(game.play) if option.kind != "narrate"]
        awaited = [option for option in every if option.awaited]
        assert awaited, "play is stuck with nobody to move"
        others = [option for option in every if option.kind in ("help", "npc_turn")]
        random_move(rng, game, rng.choice(awaited + others))
    raise AssertionError("play does not end")


def random_company(seed):
    rng = RandomDice(seed)
    rules = FULLER[seed] if seed < len(FULLER) else tangled(rng)
    clocks, asking = (
        (WATCH, Clock(6, "Doom", 4, 3, secret=True)),
        rng.choice([True, False, "choices"]),
    )
    game = Company(rules, asking, secret=seed % 2 == 0, clocks=clocks, auto_lock=seed % 3 == 0)
    game.dice = rng
    return rng, game


def opening(rng, game, kinds):
    options = [o for o in engine.options(game.play) if o.kind in kinds and not o.unlisted]
    random_move(rng, game, rng.choice(options))


@pytest.mark.parametrize("seed", range(20))
def test_a_rewind_leaves_every_sheet_and_clock_as_it_was(seed):
    (rng, game), changes = random_company(seed), 0
    for _check in range(15):
        before, serial = game.play.context, game.play.serial
        opening(rng, game, ("propose", "call", "npc_check", "start"))
        play_out(rng, game)
        changes += game.play.context != before
        rewinds = (o for o in game.options(GM) if o.kind in ("rewind", "rewind_check"))
        latest = [o for o in rewinds if (o.target_id or int(o.moment)) > serial]
        if latest and rng.random() < 0.7:
            game.move(GM, latest[0].kind, target_id=latest[0].target_id, reason="Oops")
            assert game.play.context == before
            assert state.checks_in(game.play).picking == ()
            play_out(rng, game)
    assert changes


@pytest.mark.parametrize("seed", range(20, 30))
def test_play_goes_on_as_people_and_npcs_come_and_go(seed):
    rng, game = random_company(seed)
    others = game.play.context.others
    for _move in range(120):
        if rng.random() < 0.05:
            game.change(rng.choice([BO, CY]), away=rng.random() < 0.5)
        elif rng.random() < 0.05:
            here = rng.choice([others, {PARTY: others[PARTY]}])
            game.play = replace(game.play, context=replace(game.play.context, others=here))
            engine.options(game.play)
            game.catch_up()
        else:
            every = [o for o in engine.options(game.play) if not o.unlisted]
            awaited = [o for o in every if o.awaited]
            random_move(rng, game, rng.choice(awaited if awaited and rng.random() < 0.6 else every))
        engine.rules_of(game.play).status(game.play)
    for hero in (BO, CY):
        game.change(hero, away=False)
    play_out(rng, game)
    game.close()
