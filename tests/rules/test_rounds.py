"""Rounds and Homebrew's checks (H3, H5)."""

from dataclasses import replace

import pytest

from games.rules.plain import plain
from games.rules.state import GM, Hero
from tests.rules.game import ANN, BO, Game
from tests.rules.homebrew import defined, homebrew_game, preset_file, with_stress

STRESS = "track5"


def freeform(heroes=2, **context):
    return Game("freeform", map(Hero, range(1, heroes + 1)), **context)


def begun(game):
    game.move(GM, "start", about="The door", heroes=tuple(game.play.heroes))
    return game


def declare(game, hero, *rolls, **fields):
    return game.move(hero, "declare", *rolls, intention="Push", ready=True, **fields)


def narrators(game):
    return [debt.seats for debt in game.play.debts]


def test_a_round_locks_itself_rolls_by_order_and_is_the_gms_to_tell():
    game = begun(freeform(auto_lock=True))
    declare(game, ANN, roll="2d6+1 push; d4", at_lock=True)
    assert game.awaited() == {(BO, "declare")}
    declare(game, BO, [3, 4], [2], roll="d20")
    assert game.awaited() == {(BO, "roll")}
    game.move(BO, "roll", [11])
    assert [roll.data["result"] for roll in game.happened("roll")] == [8, 2, 11]
    assert (game.play.conflict, narrators(game)) == (None, [(GM,)])
    assert begun(game).play.fight.number == 2


def test_a_question_holds_the_lock_and_its_answer_clears_the_ready_mark():
    game = begun(freeform(auto_lock=True))
    declare(game, ANN)
    game.move(ANN, "ask", text="Is it oak?")
    declare(game, BO)
    assert game.awaited() == {(GM, "answer")}
    game.move(GM, "answer", text="Iron")
    assert game.awaited() == {(ANN, "declare")}


def test_a_new_situation_is_confirmed_again():
    game = begun(freeform())
    declare(game, ANN)
    game.move(GM, "terms", about="The door is on fire")
    assert game.awaited() == {(ANN, "declare"), (BO, "declare")}


def test_a_round_goes_on_without_the_absent_but_not_without_everyone():
    game = begun(freeform(auto_lock=True))
    game.change(ANN, away=True)
    declare(game, BO, roll="d6")
    game.change(BO, away=True)
    assert game.awaited() == {(GM, "forfeit")}
    game.move(GM, "forfeit")
    assert (game.play.conflict, game.happened("roll")) == (None, [])


def test_an_unreadable_roll_is_refused_when_it_is_declared():
    assert begun(freeform()).refused(ANN, "declare", intention="Push", roll="2d") == "bad_dice"


def test_a_check_is_proposed_agreed_rolled_and_told_by_whom_its_outcome_names():
    game = homebrew_game()
    game.move(BO, "propose", stat=1, text="Climb")
    assert game.awaited() == {(GM, "agree")}
    game.move(GM, "agree", stat=1)
    game.move(BO, "roll", [6])
    assert game.happened("roll")[0].data["outcome"] == "Full success"
    assert (narrators(game), game.left(BO, STRESS)) == ([(BO,)], 0)


def test_an_order_to_roll_at_once_holds_only_for_the_terms_proposed():
    game = homebrew_game()
    game.move(BO, "propose", stat=1, at_once=True)
    game.move(GM, "agree", [4], stat=1)
    game.move(BO, "propose", stat=1, modifier=2, at_once=True)
    game.move(GM, "agree", stat=1)
    assert game.awaited() == {(BO, "roll")}


def test_players_can_be_let_roll_without_asking():
    game = homebrew_game(asking=False)
    game.move(ANN, "propose", [6, 2], stat=1, at_once=True)
    assert (game.left(ANN, STRESS), narrators(game)) == (2, [(GM,)])


def test_a_rewind_gives_back_only_what_the_track_really_took():
    game = homebrew_game(asking=False)
    for _ in range(2):
        game.move(BO, "propose", [1], stat=1, at_once=True)
    assert game.left(BO, STRESS) == 3
    game.move(GM, "rewind_check", reason="Wrong stat")
    assert (game.left(BO, STRESS), game.awaited()) == (2, {(BO, "roll")})


def test_rewinding_a_round_undoes_its_tracks_and_its_narration():
    game = begun(homebrew_game(auto_lock=True))
    declare(game, ANN, stat=1, at_lock=True)
    declare(game, BO, [1, 5], [6], stat=1, at_lock=True)
    assert (game.left(ANN, STRESS), narrators(game)) == (2, [(BO,), (GM,)])
    game.move(GM, "rewind", reason="Again")
    assert (game.left(ANN, STRESS), narrators(game)) == (0, [])
    assert game.awaited() == {(ANN, "declare"), (BO, "declare")}


def test_a_declared_bonus_or_difficulty_waits_for_the_gm_who_can_change_it():
    game = begun(homebrew_game(preset_file("d20"), heroes=1, auto_lock=True))
    declare(game, ANN, stat=1, difficulty=2, at_lock=True)
    assert game.awaited() == {(GM, "lock")}
    game.move(GM, "agree", stat=1, difficulty=16)
    assert game.awaited() == {(ANN, "declare")}
    declare(game, ANN, [15], stat=1, difficulty=16, at_lock=True)
    assert game.happened("roll")[0].data["outcome"] == "Failure"


def test_a_check_keeps_the_definition_that_it_began_with():
    game = homebrew_game()
    game.move(GM, "call", heroes=(BO,), stat=1)
    other = defined(preset_file("d20") | {"checks": []}, over=defined(with_stress()))
    settings = {**game.play.context.settings, "rulebook": plain(other)}
    game.play = replace(game.play, context=replace(game.play.context, settings=settings))
    game.change(BO, tracks={})
    game.move(BO, "roll", [2])
    assert game.happened("roll")[0].data["outcome"] == "Bad outcome"


def test_a_track_returns_to_its_start_when_the_scene_ends():
    game = homebrew_game(asking=False)
    game.move(BO, "propose", [1], stat=1, at_once=True)
    game.close()
    assert game.left(BO, STRESS) == 0


@pytest.mark.parametrize(
    "terms", [{"check": 99}, {"check": 6, "stat": 5}, {"stat": 1, "advantage": 1}, {}]
)
def test_terms_that_a_check_does_not_have_are_refused(terms):
    assert homebrew_game().refused(ANN, "propose", **terms) in ("no_check", "no_stat", "bad_terms")


@pytest.mark.parametrize("asking", [True, False])
def test_a_player_cannot_declare_a_way_round_the_gms_penalty(asking):
    game = begun(homebrew_game(preset_file("two_dice"), 1, asking, auto_lock=True))
    game.move(ANN, "declare", intention="Push", check=6, stat=1)
    game.move(GM, "agree", check=6, stat=1, modifier=-3)
    game.move(ANN, "declare", intention="Wait")
    declare(game, ANN, check=6, stat=1, at_lock=True)
    assert game.awaited() == {(GM, "lock")}
