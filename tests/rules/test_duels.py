"""Each outcome of W14 and E9. Ann starts it, and Bo is challenged."""

import pytest

from games.rules.state import GM
from tests.rules.game import ANN, BO, CY, MISS1, MISS2, MISS3, Game


def duel(ruleset="wind", **terms):
    return Game(ruleset).start(rivals=(BO,), **terms).lock()


def winners(game):
    return [list(event.data["heroes"]) for event in game.happened("step_taken")]


def test_a_duel_needs_consent():
    game = Game()
    game.move(ANN, "start", about="x", rivals=(BO,))
    game.move(GM, "terms")
    assert "lock" not in game.kinds(GM)
    assert "declare" not in game.kinds(BO)
    game.move(BO, "consent", agree=False)
    assert game.happened("called_off")


def test_one_side_alone_reaches_its_need_after_everyone_has_acted():
    game = duel()
    game.roll(ANN, [1, 7, 7])
    assert not winners(game)
    game.roll(BO, MISS3)
    assert (winners(game), game.harmed("puzzled")) == ([[ANN]], [BO])
    assert game.play.debts[-1].seats == (ANN,)


@pytest.mark.parametrize(("anns", "winner"), [([1, 2, 3], ANN), ([1, 2, 7], BO), ([1, 7, 7], BO)])
def test_when_both_reach_it_the_surplus_decides_and_a_tie_goes_to_the_challenged(anns, winner):
    game = duel(need=1, rival_need=2)
    game.roll(ANN, anns)
    game.roll(BO, [1, 2, 3])
    assert (winners(game), game.harmed("puzzled")) == ([[winner]], [])
    assert len(game.happened("tied")) == (anns == [1, 2, 7])


def test_when_neither_does_both_fail_and_go_on_until_they_fall_together():
    game = duel()
    for faces in (MISS3, MISS2, MISS1):
        game.roll(ANN, faces)
        game.roll(BO, faces)
    assert game.harmed("puzzled") == game.harmed("wounded") == game.harmed("out") == [ANN, BO]
    assert winners(game) == [[BO]]


def test_a_side_that_has_stopped_gives_the_step_away_and_nobody_is_harmed():
    game = duel()
    game.move(BO, "stop")
    game.roll(ANN, MISS3)
    assert (winners(game), game.harmed("puzzled")) == ([[ANN]], [])


@pytest.mark.parametrize("ruleset", ["wind", "enigma"])
def test_both_stopping_goes_to_the_challenged(ruleset):
    game = duel(ruleset)
    game.move(BO, "stop")
    game.move(ANN, "stop")
    assert winners(game) == [[BO]]


@pytest.mark.parametrize(("bos", "winner"), [([1, 1], ANN), ([5, 1], BO), ([5, 6], BO)])
def test_opposed_checks_go_to_more_successes_and_a_tie_to_the_challenged(bos, winner):
    game = duel("enigma")
    game.move(ANN, "roll", [6, 1])
    game.move(BO, "roll", bos)
    assert winners(game) == [[winner]]
    assert len(game.happened("tied")) == (bos == [5, 1])
    assert game.play.debts[-1].seats == (winner,)


def test_an_opposed_lead_who_stops_loses_even_to_no_successes():
    game = duel("enigma")
    game.move(BO, "stop")
    game.move(ANN, "roll", [1, 1])
    assert winners(game) == [[ANN]]


@pytest.mark.parametrize(("named", "lead"), [(0, BO), (CY, CY)])
def test_the_first_to_declare_leads_unless_the_gm_names_another(named, lead):
    game = Game("enigma", 3).start(lead=named)
    game.declare(BO, helps=True)
    game.declare(CY, helps=True)
    game.lock()
    assert game.awaited() == {(lead, "roll")}
    game.move(lead, "roll", [1, 1, 5])
    assert game.happened("step_won")


@pytest.mark.parametrize(("kind", "rolls"), [("stop", []), ("roll", [[1, 1]])])
def test_a_lead_who_stops_or_meets_trouble_loses_the_step(kind, rolls):
    game = Game("enigma").start().lock()
    game.move(ANN, kind, *rolls)
    assert game.happened("step_lost")
    assert game.play.debts[-1].seats == (GM,)


def test_nobody_wins_a_duel_that_was_never_accepted():
    game = Game()
    game.move(ANN, "start", about="x", rivals=(BO,))
    game.move(GM, "dismiss", hero=BO)
    assert game.happened("called_off")
    assert not game.happened("conflict_taken")


def test_forfeiting_for_the_silent_spares_one_who_has_rolled():
    game = duel()
    game.roll(ANN, [1, 2, 3])
    game.change(ANN, away=True)
    game.change(BO, away=True)
    game.move(GM, "forfeit")
    assert winners(game) == [[ANN]]
