"""Turns to post (S8)."""

import pytest

from games.rules.registry import RULESETS
from games.rules.state import GM, Hero
from tests.rules.game import ANN, BO, CY, Game, enigma_hero

THREE = (Hero(ANN), Hero(BO), Hero(CY))


def prose(heroes=THREE, **context):
    return Game("freeform", heroes, **context).post(GM)


def up(game):
    """The seats whose turn it is."""
    return {seat for seat, kind in game.awaited() if kind == "turn"}


def turn_ids(game):
    return {owed.hero: owed.matter for owed in game.play.turns.owed}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_gm_writes_and_then_everyone(ruleset):
    game = Game(ruleset, map(Hero, (ANN, BO)))
    assert up(game) == set()  # As in a scene that an earlier release opened.
    assert up(game.post(ANN)) == set()
    assert up(game.post(GM)) == {ANN, BO}
    assert up(game.post(BO).post(BO)) == {ANN}
    game.move(ANN, "turn")
    assert up(game) == {GM}
    assert up(game.post(ANN)) == {GM}


def test_a_further_post_awaits_again_those_who_answered_and_keeps_the_others_turns():
    game = prose()
    first = turn_ids(game)
    again = turn_ids(game.post(ANN).post(GM))
    assert [again[hero] == first[hero] for hero in (ANN, BO, CY)] == [False, True, True]


def test_the_gm_narrows_who_is_next():
    game = prose()
    assert up(game.post(GM, not_next=(BO, CY))) == {ANN}
    assert up(game.post(ANN)) == {GM}
    assert up(game.post(GM, not_next=(ANN, BO, CY))) == {GM}


def test_the_gm_can_pass_too():
    game = prose([Hero(ANN)]).post(ANN)
    game.move(GM, "turn")
    assert up(game) == {ANN}


def test_a_player_with_two_heroes_has_one_turn_which_either_takes():
    game = prose([Hero(ANN, player=7), Hero(BO, player=7), Hero(CY, player=8)])
    assert up(game) == {ANN, CY}
    assert up(game.post(BO)) == {CY}


def test_a_turn_goes_to_the_other_hero_of_a_player_whose_first_retires():
    game = prose([Hero(ANN, player=7), Hero(BO, player=7)])
    game.change(ANN, retired=True)
    assert up(game) == up(game.post(GM)) == {BO}


def test_nobody_waits_for_the_absent_and_one_who_returns_takes_no_turn_from_the_gm():
    game = prose()
    game.change(CY, away=True)
    assert up(game.post(ANN).post(BO)) == {GM}
    game.change(CY, away=False)
    assert up(game) == {GM}


def test_a_scene_whose_players_are_all_away_waits_for_the_first_to_return():
    game = prose([Hero(ANN, away=True), Hero(BO, away=True)])
    assert up(game) == set()
    game.change(BO, away=False)
    assert up(game) == {BO}


def test_a_scene_with_no_heroes_awaits_nobody():
    assert up(prose([])) == set()


def test_turns_rest_during_a_conflict_after_which_the_gm_leads():
    game = Game().post(GM).start()
    assert up(game) == set()
    game.move(GM, "call_off")
    assert up(game) == {GM}


def test_a_check_with_an_intention_is_its_heros_turn():
    game = Game("enigma", map(enigma_hero, (ANN, BO))).post(GM)
    game.move(ANN, "propose", skill="talk", text="She smiles at the guard.")
    assert game.awaited() == {(GM, "agree"), (BO, "turn")}
    game.move(GM, "cancel_check")
    assert up(game) == {BO}


@pytest.mark.parametrize("context", [{"in_person": True}, {"turns": "free"}])
def test_nobody_is_awaited_in_person_or_where_posts_come_freely(context):
    game = prose(**context)
    assert up(game) | up(game.post(ANN)) == set()


def test_an_order_passes_on_a_post_and_skips_the_absent():
    game = prose()
    game.move(GM, "set_turns", seats=(BO, ANN, CY, GM))
    game.change(ANN, away=True)
    assert [up(game.post(seat)) for seat in (CY, BO, CY, GM)] == [{BO}, {CY}, {GM}, {BO}]
    game.change(BO, away=True)
    assert up(game) == {CY}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_an_order_can_leave_the_gm_out(ruleset):
    game = Game(ruleset, map(Hero, (ANN, BO)))
    game.move(GM, "set_turns", seats=(BO, ANN))
    assert [up(game.post(seat)) for seat in (BO, GM, ANN)] == [{ANN}, {ANN}, {BO}]


def test_a_campaigns_usual_order_is_the_gm_and_then_the_cast():
    game = prose(turns="order")
    assert [up(game), *(up(game.post(seat)) for seat in (ANN, BO, CY))] == [{ANN}, {BO}, {CY}, {GM}]


def test_an_order_rests_during_a_round():
    game = prose()
    game.move(GM, "set_turns", seats=(BO, ANN))
    game.move(GM, "start", about="The door", heroes=(ANN, BO))
    assert up(game) == set()
    game.move(GM, "call_off")
    assert up(game) == {BO}


def test_whoever_is_awaited_keeps_their_turn_when_the_way_changes():
    game = prose()
    bos = turn_ids(game)[BO]
    game.move(GM, "set_turns", seats=(BO, ANN))
    assert game.play.posting.turn == bos
    game.move(GM, "set_turns", way="gm")
    assert turn_ids(game) == {BO: bos}
    game.move(GM, "set_turns", way="free")
    assert up(game) == set()


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"seats": (ANN,)}, "nobody"),
        ({"seats": (ANN, ANN)}, "twice"),
        ({"seats": (ANN, 9)}, "stale"),
        ({"way": "sideways"}, "no_way"),
    ],
)
def test_turns_that_make_no_sense_are_refused(fields, code):
    assert prose().refused(GM, "set_turns", **fields) == code
