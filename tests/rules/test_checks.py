from games.rules.state import GM
from tests.rules.game import ANN, BO, Game


def proposed(**fields):
    game = Game("enigma")
    game.move(ANN, "propose", skill="sword", **fields)
    return game


def test_a_proposal_is_agreed_first_and_need_not_wait_for_a_helper():
    game = proposed(helpers=(BO,))
    assert "roll" not in game.kinds(ANN)
    game.move(GM, "agree", skill="sword", gear=1, helpers=(BO,))
    game.move(ANN, "roll", [1, 1, 5])
    assert "help" not in game.kinds(BO)


def test_help_for_the_whole_scene_is_not_asked_again():
    game = proposed(helpers=(BO,))
    game.move(BO, "help", answer="scene")
    game.move(ANN, "cancel_check")
    game.move(GM, "call", heroes=(ANN,), skill="sword", helpers=(BO,))
    assert game.awaited() == {(ANN, "roll")}
    assert "cancel_check" not in game.kinds(ANN)
    game.move(ANN, "roll", [1, 1, 5])


def test_an_order_runs_only_on_exactly_the_proposed_terms():
    game = proposed(at_once=True, effort=1)
    roll = game.move(GM, "agree", [5, 5, 1], skill="sword")[-1]
    assert (roll.by, game.left(ANN, "effort")) == ("order", 2)
    game = proposed(at_once=True, effort=1)
    game.move(GM, "agree", skill="sword", difficulty=2)
    assert game.awaited() == {(ANN, "roll")}


def test_a_talents_dice_are_paid_for_when_they_are_rolled():
    game = Game("enigma")
    game.move(ANN, "use_talent", talent=ANN)
    assert game.left(ANN, "effort") == 3
    game.move(GM, "confirm_talent", agree=True, dice=2)
    assert game.left(ANN, "effort") == 3
    game.move(GM, "call", heroes=(ANN,), skill="sword")
    assert game.refused(ANN, "roll", effort=3) == "no_effort"
    game.move(ANN, "roll", [1] * 6, effort=2)
    assert game.refused(ANN, "use_talent", talent=ANN) == "cannot_pay"


def test_a_rewound_check_returns_its_effort_and_waits_again():
    game = Game("enigma")
    game.move(GM, "call", heroes=(ANN,), skill="sword")
    game.move(ANN, "roll", [1] * 4, effort=2)
    game.move(GM, "rewind_check", reason="Wrong skill")
    assert (game.left(ANN, "effort"), game.awaited(), game.play.debts) == (3, {(ANN, "roll")}, ())


def test_a_silent_lone_check_goes_to_the_gm():
    game = Game("enigma")
    game.move(GM, "call", heroes=(ANN,), skill="sword")
    game.change(ANN, away=True)
    assert game.awaited() == {(GM, "cancel_check")}
