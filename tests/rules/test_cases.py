"""The worked cases, played through the engine. RULE_CASES=FILE plays that file instead."""

import json
import os
from pathlib import Path

import pytest

from games.rules.state import GM, Hero, Skill, Talent
from games.rules.wind.sheet import OUT, WOUND
from tests.rules.game import Game, enigma_hero, wind_state

FILE = Path(os.environ.get("RULE_CASES") or Path(__file__).with_name("rule-cases.json"))
CASES = json.loads(FILE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_case(case):
    {"wind": play_wind, "enigma": play_enigma}[case["ruleset"]](case)


def play_wind(case):
    seats = {name: seat for seat, name in enumerate(case["characters"], start=1)}
    heroes = [
        Hero(
            seats[name],
            tuple(Skill(skill, **numbers) for skill, numbers in sheet["skills"].items()),
            **wind_state(sheet["wind"], sheet["wounds"]),
        )
        for name, sheet in case["characters"].items()
    ]
    game = Game("wind", heroes, case["settings"])
    game.move(GM, "start", about=case["name"], tempo=case["tempo"], heroes=tuple(seats.values()))
    for step in case["steps"]:
        play_step(game, seats, step, step.get("stake", case["stake"]))
    endings = game.happened("conflict_won", "conflict_lost")
    assert [event.kind for event in endings] == [f"conflict_{case['result']}"]
    assert conditions(game, seats) == case["after_conflict"]
    game.close()
    assert conditions(game, seats) == case["after_scene"]


def play_step(game, seats, step, stake):
    mark = game.play.fight.step
    game.move(GM, "terms", need=step["need"], stake=stake)
    for name, skill in step["declared"].items():
        game.declare(seats[name], skill=skill)
    game.move(GM, "lock", without_silent=True)
    for move in step["moves"]:
        play_move(game, seats[move["who"]], move)
    [ending] = [event for event in game.happened("step_won", "step_lost") if event.step_id == mark]
    assert (ending.kind, ending.data["phase"]) == (f"step_{step['result']}", step["phase"])
    owed = [
        debt for debt in game.play.debts if debt.step_id == mark and debt.topic in ("win", "loss")
    ]
    assert [narrator(debt) for debt in owed] == ([step["narrator"]] if step["narrator"] else [])


def play_move(game, seat, move):
    kind = "roll" if "roll" in move else "stop" if "stop" in move else "wind_roll"
    fields = {"skill": move["roll"]} if kind == "roll" else {}
    if move.get("refused"):
        before = game.play
        game.refused(seat, kind, **fields)
        assert game.play == before
    elif kind == "stop":
        game.move(seat, kind)
    elif kind == "roll":
        roll = game.move(seat, kind, move["faces"], **fields)[0].data
        marked = zip(roll["faces"], roll["marks"], strict=True)
        assert list(roll["faces"]) == move["faces"]
        assert sorted(face for face, mark in marked if mark == "cancelled") == sorted(
            move["cancelled"]
        )
        assert roll["result"] == move["successes"]
    else:
        assert game.move(seat, kind, [move["wind"]])[0].data["faces"] == (move["wind"],)
        fate = game.play.debts[-1]
        assert (fate.topic, fate.hero, narrator(fate)) == ("fate", seat, move["narrator"])


def narrator(debt):
    return "gm" if debt.seats == (GM,) else "player"


def conditions(game, seats):
    return {
        name: {
            "wounds": len(hero.having(WOUND)),
            "wind": hero.tracks["wind"].value,
            "out": bool(hero.having(OUT)),
            "retired": hero.retired,
        }
        for name, hero in ((name, game.hero(seat)) for name, seat in seats.items())
    }


def play_enigma(case):
    # Gear has a ceiling, so the rest of a large bonus comes as a talent's dice.
    gear = min(case["bonus"], 3)
    talent = Talent(1, "Bonus", dice=case["bonus"] - gear)
    hero = enigma_hero(
        1, case["effort"], skills=(Skill("skill", case["level"]),), talents=(talent,)
    )
    game = Game("enigma", [hero], case["settings"])
    game.move(GM, "call", heroes=(1,), skill="skill", difficulty=case["difficulty"], gear=gear)
    if talent.dice:
        game.move(1, "use_talent", talent=1)
        game.move(GM, "confirm_talent", agree=True, dice=talent.dice)
    if case.get("refused"):
        before = game.play
        game.refused(1, "roll", effort=case["spend"])
        assert game.play == before
        return
    roll = game.move(1, "roll", case["faces"], effort=case["spend"])[0].data
    assert list(roll["faces"]) == case["faces"]
    assert roll["hitting"][0] == case["threshold"]
    assert (roll["result"], roll["verdict"]) == (case["successes"], case["outcome"])
    assert game.left(1, "effort") == case["effort_after"]
    assert narrator(game.play.debts[-1]) == ("gm" if case["outcome"] == "trouble" else "player")
