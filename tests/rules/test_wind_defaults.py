"""Wind as its forms come: the suggested need, ordered rolls, and who tells the win."""

import random
from fractions import Fraction
from itertools import product

import pytest

from games.rules import engine
from games.rules.move_forms import move_form
from games.rules.state import GM, Skill
from tests.rules.game import ANN, BO, CY, MISS2, MISS3, Game, wind_hero

DARING = {"at_lock": True, "repeat": "roll", "second_repeat": "roll"}
ONE, TWO, THREE = [1, 8, 9], [1, 2, 9], [1, 2, 3]


def form(game, kind, seat=GM, **typed):
    return move_form(game.play, engine.find_option(game.play, seat, kind, 0), typed)


def begun(heroes):
    game = Game(heroes=heroes)
    game.move(GM, "start", about="x", tempo="combo", heroes=tuple(game.play.heroes))
    return game


def narrators(game):
    return [debt.seats for debt in game.play.debts if debt.topic == "win"]


def test_the_odds_of_each_need_are_those_of_every_way_that_the_dice_can_fall():
    skills = {ANN: Skill("sword", 6, 2), BO: Skill("sword", 3, 2)}
    game = begun([wind_hero(seat, skills=(skill,)) for seat, skill in skills.items()])

    def successes(faces, rating):
        return max(0, sum(face <= rating for face in faces) - faces.count(10))

    falls = product(range(1, 11), repeat=4)
    totals = [successes(faces[:2], 6) + successes(faces[2:], 3) for faces in falls]
    [side] = form(game, "terms").details.plan
    for need in side.choices:
        assert need.chance == Fraction(sum(total >= need.successes for total in totals), 10_000)
    assert [need.word for need in side.choices[:4]] == ["easy", "fair", "very hard", "desperate"]


@pytest.mark.parametrize("party", range(1, 7))
def test_the_suggested_need_gives_about_two_chances_in_three(party):
    shown = form(begun(party), "terms")
    chance = shown.details.plan[0].choices[shown.values["need"] - 1].chance
    assert Fraction(1, 2) < chance < Fraction(4, 5)


def test_the_odds_on_starting_follow_the_ticks_and_equal_those_of_the_terms():
    game = Game(heroes=3)
    [two] = form(game, "start", heroes=["1", "2", "3"], rivals=["3"]).details.plan
    assert two.choices == form(begun(2), "terms").details.plan[0].choices


def test_a_tick_holds_the_lock_of_that_step_alone():
    game = Game(heroes=1, auto_lock=True).start("combo", hold=True)
    game.declare(ANN, at_lock=True)
    assert game.awaited() == {(GM, "lock")}
    game.move(GM, "lock", THREE)
    game.move(GM, "terms")
    game.declare(ANN, THREE, at_lock=True)
    assert game.happened("conflict_won")


def test_taking_the_tick_off_lets_the_step_lock_and_clears_no_ready_mark():
    game = Game(heroes=1, auto_lock=True).start(hold=True)
    game.declare(ANN, at_lock=True)
    game.move(GM, "terms", THREE)
    assert game.happened("conflict_won")


def test_ordered_rolls_are_all_thrown_and_the_best_tells_the_win():
    game = Game(heroes=3, auto_lock=True).start()
    game.declare(BO, at_lock=True)
    game.declare(CY, at_lock=True)
    game.declare(ANN, ONE, MISS3, THREE, at_lock=True)
    assert [roll.hero for roll in game.happened("roll")] == [BO, CY, ANN]
    assert narrators(game) == [(ANN,)]


def test_of_equals_the_one_who_has_narrated_least_tells_the_win():
    game = Game(auto_lock=True).start("action")
    for expected in (ANN, BO):
        game.declare(ANN, at_lock=True)
        game.declare(BO, TWO, TWO, at_lock=True)
        assert narrators(game) == [(expected,)]
        game.move(expected, "narrate")
        game.move(GM, "terms")


def test_the_win_is_not_awaited_from_someone_who_cannot_write():
    game = Game(auto_lock=True).start()
    game.change(ANN, muted=True)
    game.declare(ANN, at_lock=True)
    game.declare(BO, THREE, ONE, at_lock=True)
    assert narrators(game) == [(BO,)]


def test_the_win_can_be_handed_to_an_ally_but_ones_own_harm_cannot():
    game = Game(heroes=3).start(heroes=(ANN, BO), need=2).lock()
    game.roll(ANN, MISS3)
    game.roll(BO, MISS3)
    game.roll(ANN, [1, 2])
    assert "hand_narration" not in game.kinds(BO)
    assert game.refused(ANN, "hand_narration", hero=CY) == "no_ally"
    game.move(ANN, "hand_narration", hero=BO)
    owed = [(debt.topic, debt.seats) for debt in game.play.debts]
    assert owed == [("puzzled", (ANN,)), ("puzzled", (BO,)), ("win", (BO,))]


def test_in_enigma_the_lead_tells_the_win():
    game = Game("enigma").start(lead=BO).lock()
    game.move(BO, "roll", [6, 6])
    assert narrators(game) == [(BO,)]


def test_an_order_stops_once_an_allys_stop_leaves_no_hope():
    game = Game(auto_lock=True).start(need=4)
    game.declare(ANN, **DARING)
    game.declare(BO, MISS3, MISS3, at_lock=True, repeat="stop")
    assert [(e.hero, e.by) for e in game.happened("stopped")] == [(BO, "order"), (ANN, "no_hope")]
    assert not game.harmed("wounded")


def test_an_order_asks_when_only_another_skill_could_win():
    game = Game(heroes=1, auto_lock=True).start(need=3)
    game.declare(ANN, MISS3, **DARING)
    assert game.awaited() == {(ANN, "roll")}
    assert not game.harmed("wounded")


def test_a_lone_skills_lost_die_counts_against_its_hope():
    game = Game(heroes=[wind_hero(ANN, skills=(Skill("sword", 6, 3),)), wind_hero(BO)])
    game.start(need=6).lock().roll(ANN, MISS3)
    assert form(game, "stop", BO).details.hopeless


def test_a_declaration_promises_no_harm_from_a_repeat_that_no_order_makes():
    game = Game(heroes=1, auto_lock=True).start(need=2)
    ladder = form(game, "declare", ANN, **DARING).details.plan.ladder
    assert (ladder.wound > 0, ladder.out) == (True, 0)
    game.declare(ANN, MISS3, MISS2, **DARING)
    assert (game.harmed("wounded"), game.harmed("out")) == ([ANN], [])


@pytest.mark.parametrize("seed", range(40))
def test_no_order_makes_a_repeat_with_too_few_dice(seed):
    rng = random.Random(seed)
    skills = [tuple(Skill(n, 5, rng.randint(1, 4)) for n in ("sword", "talk")) for _ in range(3)]
    heroes = [wind_hero(seat, skills=each) for seat, each in enumerate(skills, 1)]
    need, game = rng.randint(2, 8), Game(heroes=heroes, settings={"stacking": seed % 2 == 0})
    game.start(need=need)
    for hero in game.play.heroes:
        repeats = rng.choices(["roll", "roll:talk", "stop"], k=2)
        game.declare(hero, at_lock=True, repeat=repeats[0], second_repeat=repeats[1])
    locked = engine.apply(game.play, engine.move_types("wind")["lock"](GM), None)[0]
    events = engine.make_automatic_moves(locked, lambda count, sides: [9] * count)[1]
    for phase, harm in (("repeat", "wounded"), ("second_repeat", "out")):
        rolls = [e.data for e in events if e.kind == "roll" and e.data["occasion"] == phase]
        if any(event.kind == harm for event in events):
            assert sum(len(roll["faces"]) for roll in rolls) >= need


def test_a_challengers_order_makes_no_last_roll_that_must_lose_the_duel():
    game = Game(auto_lock=True).start(rivals=(BO,), need=5, rival_need=5)
    game.declare(ANN, **DARING)
    game.declare(BO, MISS3, MISS3, MISS2, MISS2, [9], **DARING)
    assert [(e.hero, e.by) for e in game.happened("stopped")] == [(ANN, "no_hope")]
    assert not game.harmed("out")


def test_one_roll_and_then_a_stop_is_not_made_with_too_few_dice():
    skills = (Skill("sword", 6, 2), Skill("talk", 6, 4))
    game = Game(heroes=[wind_hero(ANN, skills=skills)], auto_lock=True).start(need=3)
    game.declare(ANN, at_lock=True, repeat="stop")
    assert game.awaited() == {(ANN, "roll")}


def test_a_rewound_step_is_held_as_it_was():
    game = Game(heroes=1, auto_lock=True).start(hold=True).lock()
    game.move(GM, "rewind", reason="Again")
    game.declare(ANN)
    assert game.awaited() == {(GM, "lock")}
