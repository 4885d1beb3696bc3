"""Standing orders, locking by itself, and absence."""

from games.rules.state import GM
from tests.rules.game import ANN, BO, MISS1, MISS2, MISS3, Game, wind_state


def test_an_unanswered_question_holds_the_lock():
    game = Game(heroes=1, auto_lock=True).start()
    game.move(ANN, "ask", text="How high?")
    game.declare(ANN)
    assert game.awaited() == {(GM, "answer")}
    game.move(GM, "answer", text="Very")
    assert game.awaited() == {(ANN, "declare")}
    game.declare(ANN)
    assert game.awaited() == {(ANN, "roll")}


def test_an_impossible_order_turns_into_asking():
    game = Game(heroes=1, auto_lock=True).start()
    game.change(ANN, **wind_state(5, wounds=2))
    game.declare(ANN, MISS1, at_lock=True, repeat="roll:sword")
    assert game.happened("order_lapsed")[0].private
    assert game.awaited() == {(ANN, "roll")}


def test_orders_are_suspended_with_the_ready_mark():
    game = Game().start()
    game.declare(ANN, at_lock=True)
    game.move(GM, "terms", need=9)
    game.lock()
    assert not game.happened("roll")


def test_terms_carry_over_when_the_gm_says_so_but_orders_never_do():
    game = Game(heroes=1, auto_lock=True, carry_terms=True).start("combo")
    game.declare(ANN, MISS3, MISS2, at_lock=True, repeat="roll:sword", second_repeat="stop")
    assert game.awaited() == {(ANN, "declare")}
    assert game.play.fight.part(ANN).orders is None


def test_one_who_is_away_stops_and_is_not_rolled_into_harm():
    game = Game().start(need=6).lock()
    game.roll(ANN, MISS3)
    game.roll(BO, MISS3)
    game.change(BO, away=True)
    game.roll(ANN, MISS2)
    assert game.harmed("wounded") == [ANN]
    assert (GM,) in [debt.seats for debt in game.play.debts]


def test_nothing_is_forfeited_for_a_wholly_silent_side():
    game = Game(heroes=1, auto_lock=True).start()
    game.change(ANN, away=True)
    assert game.awaited() == {(GM, "lock")}
    game.change(ANN, away=False)
    game.declare(ANN)
    game.change(ANN, away=True)
    assert game.awaited() == {(GM, "forfeit")}
    game.move(GM, "forfeit")
    assert game.happened("conflict_lost")


def test_absence_makes_a_wind_roll_and_refuses_a_challenge():
    game = Game().start(heroes=(ANN,)).lock()
    for faces in (MISS3, MISS2, MISS1):
        game.roll(ANN, faces)
    assert game.change(ANN, [3], away=True)[0].data["occasion"] == "wind"
    game = Game()
    game.move(ANN, "start", about="x", rivals=(BO,))
    game.change(BO, away=True)
    assert game.happened("called_off")
