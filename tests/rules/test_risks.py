"""W15: marks against wounds, across risks."""

from dataclasses import replace

import pytest

from games.rules import engine
from games.rules.move_forms import move_form
from games.rules.refusal import Refusal
from games.rules.registry import RULESETS
from games.rules.state import GM
from games.rules.wind.risks import RISKS
from tests.rules.game import ANN, BO, MISS1, MISS2, MISS3, Game

HEALTH, REPUTATION, MIND, FORTUNE = 1, 2, 3, 4


def begin(game, risk=0, heroes=(ANN,), need=1):
    game.move(GM, "start", about="The ball", heroes=heroes, risk=risk)
    game.move(GM, "terms", need=need)
    return game.lock()


def take_second_harm(game, risk):
    begin(game, risk)
    for _ in range(2):
        game.roll(ANN, [9] * dice_for(game))
    game.move(ANN, "stop")


def dice_for(game, skill="sword"):
    option = engine.find_option(game.play, ANN, "roll", 0)
    choices = move_form(game.play, option, {}).details.choices
    return next(choice.pool.size for choice in choices if choice.skill.name == skill)


def fall(game, risk, **more):
    begin(game, risk, **more)
    for faces in (MISS3, MISS2, MISS1):
        game.roll(ANN, faces)


def conditions(game):
    return [condition.spec.key for condition in game.hero(ANN).conditions]


@pytest.mark.parametrize("now", [HEALTH, REPUTATION, MIND, FORTUNE])
@pytest.mark.parametrize("taken", [HEALTH, REPUTATION, MIND, FORTUNE])
def test_a_wound_costs_a_die_everywhere_and_a_mark_only_in_its_own_risk(taken, now):
    game = Game()
    take_second_harm(game, taken)
    assert dice_for(begin(game, now)) == (2 if taken in (HEALTH, now) else 3)


def test_a_wound_and_a_mark_add_up_and_the_roll_names_both():
    game = Game()
    take_second_harm(game, MIND)
    take_second_harm(game, HEALTH)
    roll, *_rest = begin(game, MIND).roll(ANN, [1])
    parts = {part["reason"]: part["count"] for part in roll.data["pool"]}
    assert parts == {"dice": 3, "wound": -1, "mark": -1}


def test_a_conflict_takes_its_scenes_risk_unless_it_names_another():
    assert begin(Game(risk=FORTUNE)).play.fight.risk == FORTUNE
    assert begin(Game(risk=FORTUNE), MIND).play.fight.risk == MIND
    assert Game().refused(GM, "start", about="x", heroes=(ANN,), risk=9) == "bad_risk"


def test_each_harm_is_told_in_the_risks_words_and_nobody_is_wounded():
    game = Game()
    fall(game, REPUTATION)
    told = [event.data["harm"] for event in game.events if "harm" in event.data]
    assert told == ["embarrassed", "discredited", "disgraced"]
    assert game.happened("puzzled", "wounded", "out") == []
    assert (ANN, "wind_roll") in game.awaited()


def test_the_third_harm_bars_only_that_scenes_conflicts():
    game = Game()
    fall(game, REPUTATION)
    assert "start" not in game.kinds(ANN)
    assert "use_talent" in game.kinds(ANN)
    assert game.refused(GM, "start", about="x", heroes=(ANN, BO)) == "barred"
    elsewhere = Game(heroes=[game.hero(ANN)])
    elsewhere.play = replace(elsewhere.play, context=replace(elsewhere.play.context, scene=8))
    assert dice_for(begin(elsewhere, HEALTH)) == 3


def test_a_side_that_is_all_barred_loses_the_conflict():
    game = Game()
    game.move(GM, "start", about="x", heroes=(ANN,), tempo="action", risk=MIND)
    game.move(GM, "terms")
    game.lock()
    for faces in (MISS3, MISS2, MISS1):
        game.roll(ANN, faces)
    assert game.happened("conflict_lost")


def test_closing_lifts_the_bar_and_keeps_the_mark():
    game = Game()
    fall(game, REPUTATION)
    game.move(ANN, "wind_roll", [1])
    game.close()
    assert conditions(game) == ["mark2"]


def test_a_mark_from_a_step_won_on_the_second_repeat_heals_with_the_scene():
    game = begin(Game(), FORTUNE)
    for faces in (MISS3, MISS2, [1]):
        game.roll(ANN, faces)
    assert conditions(game) == ["mark4"]
    game.close()
    assert conditions(game) == []
    assert game.happened("mark_healed")[0].data == {"harm": "at a loss"}


def test_a_rewind_returns_the_mark_and_the_bar():
    game = Game()
    fall(game, MIND)
    game.move(GM, "rewind", reason="Again")
    assert conditions(game) == []


def test_the_odds_count_a_mark_as_they_do_a_wound():
    def ladder(risk):
        game = Game()
        take_second_harm(game, risk)
        game.move(GM, "start", about="x", heroes=(ANN,), risk=MIND)
        game.move(GM, "terms")
        option = engine.find_option(game.play, ANN, "declare", 0)
        orders = {"repeat": "roll", "second_repeat": "roll"}
        return move_form(game.play, option, orders).details.plan.ladder

    assert ladder(MIND) == ladder(HEALTH) != ladder(FORTUNE)


def test_the_gm_can_rename_health_and_add_a_risk():
    faith = {"name": "Faith", "first": "in doubt", "second": "lapsed", "third": "damned"}
    risks = RISKS.edited(RISKS.default, {HEALTH: {"second": "bloodied"}, -1: faith})
    game = Game(settings={"risks": risks})
    take_second_harm(game, 5)
    take_second_harm(game, HEALTH)
    assert [event.data["harm"] for event in game.happened("marked")] == ["lapsed", "bloodied"]
    assert conditions(game) == ["mark5", "wounds"]


@pytest.mark.parametrize("change", [{HEALTH: {"name": ""}}, {-1: {"name": "Faith"}}])
def test_health_stays_and_every_risk_has_three_harms(change):
    with pytest.raises(Refusal):
        RULESETS["wind"].vet_settings({"risks": RISKS.edited(RISKS.default, change)})


def test_a_conflict_stored_before_there_were_risks_is_about_health():
    game = begin(Game())
    old = {name: value for name, value in game.play.fight.settings.items() if name != "risks"}
    game.play = replace(game.play, conflict=replace(game.play.fight, settings=old))
    game.roll(ANN, MISS3)
    game.roll(ANN, MISS2)
    assert game.harmed("wounded") == [ANN]
