import pytest

from games.rules import engine
from games.rules.refusal import Refusal
from games.rules.state import GM
from games.rules.wind.sheet import WIND
from games.rules.wind.state import wounds
from tests.rules.game import ANN, BO, CY, MISS1, MISS2, MISS3, Game


def fall(game, hero=ANN):
    for faces in (MISS3, MISS2, MISS1):
        game.roll(hero, faces)


def test_only_the_challenged_side_shifts_the_tempo_once_and_by_one_stage():
    game = Game()
    game.move(ANN, "start", about="x", tempo="whole")
    assert game.refused(ANN, "shift", tempo="combo") == "not_open"
    assert game.refused(GM, "shift", tempo="action") == "bad_tempo"
    game.move(GM, "shift", tempo="combo")
    assert game.play.fight.steps_to_win == 2
    assert game.refused(GM, "shift", tempo="whole") == "not_open"


def test_no_shift_comes_after_the_first_lock():
    game = Game(heroes=1).start("combo")
    assert "shift" in game.kinds(ANN)
    game.lock().roll(ANN, [1, 2, 3])
    assert "shift" not in game.kinds(ANN)


@pytest.mark.parametrize(
    ("change", "still_ready"),
    [
        ({"need": 1}, True),
        ({"stake": 1}, True),
        ({"need": 3}, False),
        ({"stake": 3}, False),
        ({"need": 1, "action": "magic"}, False),
        ({"need": 1, "stake": 3}, False),
    ],
)
def test_new_terms_clear_ready_marks_unless_they_only_ease(change, still_ready):
    game = Game().start(need=2, stake=2)
    game.declare(ANN)
    game.move(GM, "terms", **{"need": 2, "stake": 2, **change})
    assert game.play.fight.part(ANN).ready is still_ready


def test_a_ready_mark_for_terms_that_have_since_hardened_is_stale():
    game = Game().start(need=1)
    shown = next(option.moment for option in game.options(ANN) if option.kind == "declare")
    game.move(GM, "terms", need=5)
    assert (
        game.refused(ANN, "declare", moment=shown, goal="g", intention="i", skill="sword")
        == "stale"
    )


def test_locking_needs_the_scene_goal_and_counts_the_silent_as_stopped():
    assert Game(has_goal=False).start().refused(GM, "lock") == "no_scene_goal"
    game = Game().start()
    game.declare(ANN)
    assert game.refused(ANN, "roll", skill="sword") == "not_open"
    assert game.refused(GM, "lock") == "silent"
    game.move(GM, "lock", without_silent=True)
    assert game.awaited() == {(ANN, "roll")}
    assert "declare" not in game.kinds(ANN)
    assert game.refused(ANN, "roll", skill="talk") == "not_declared"


def test_a_newcomer_acts_and_nobody_waits_for_one_out_of_action():
    game = Game(heroes=3).start("combo", heroes=(ANN, BO)).lock()
    game.move(BO, "stop")
    fall(game)
    game.move(CY, "ask_to_join")
    game.move(GM, "petition", agree=True)
    game.move(GM, "terms")
    assert game.awaited() == {(BO, "declare"), (CY, "declare"), (ANN, "wind_roll")}


def test_a_character_is_in_one_conflict_at_a_time():
    game = Game()
    game.change(BO, busy=True)
    assert game.refused(ANN, "start", about="x", heroes=(BO,)) == "busy"


def test_a_side_concedes_only_when_all_agree():
    game = Game().start()
    game.move(ANN, "concede")
    assert game.play.conflict
    game.move(BO, "concede")
    assert game.happened("conflict_lost")


def test_one_removed_mid_step_stops_and_takes_no_harm():
    game = Game().start(need=4).lock()
    game.roll(ANN, MISS3)
    game.move(GM, "dismiss", hero=BO)
    assert game.harmed("puzzled") == [ANN]
    assert game.play.fight.part(BO) is None


def test_a_scene_closes_only_with_nothing_pending():
    game = Game(heroes=1).start().lock()
    fall(game)
    with pytest.raises(Refusal, match="pending"):
        game.close()
    game.move(ANN, "wind_roll", [1])
    with pytest.raises(Refusal, match="narration_owed"):
        engine.close(game.play, game.dice)


def test_death_is_offered_only_after_a_failed_wind_roll():
    for face, offered in ((5, False), (6, True)):
        game = Game(heroes=1).start().lock()
        fall(game)
        game.move(ANN, "wind_roll", [face])
        assert ("die" in game.kinds(ANN)) is offered
    game.move(ANN, "die")
    assert game.hero(ANN).retired
    assert "narrate" not in game.kinds(GM)


def test_a_talent_joins_only_the_initial_roll_ahead_of_wounds():
    game = Game(heroes=1).start()
    game.move(ANN, "use_talent", talent=ANN)
    game.move(GM, "confirm_talent", agree=True, dice=1)
    game.lock().roll(ANN, [7, 7, 7, 7])
    game.roll(ANN, [1, 7])
    assert game.happened("step_won")


def test_a_rewind_reverses_only_what_its_step_did():
    game = Game(heroes=1).start("combo", stake=2).lock()
    game.roll(ANN, MISS3)
    game.roll(ANN, MISS2)
    game.move(ANN, "stop")
    game.move(GM, "terms", stake=2)
    game.lock()
    for faces, skill in ((MISS2, "sword"), (MISS2, "talk"), (MISS1, "talk")):
        game.roll(ANN, faces, skill)
    game.move(ANN, "wind_roll", [9])
    assert (wounds(game.hero(ANN)), game.left(ANN, "wind"), game.play.conflict) == (2, 3, None)
    game.change(ANN, tracks={"wind": WIND.holding(4)})
    assert game.refused(GM, "rewind") == "text_missing"
    game.move(GM, "rewind", reason="Wrong need")
    hero = game.hero(ANN)
    assert (wounds(hero), game.left(ANN, "wind"), hero.able) == (1, 6, True)
    assert game.play.fight.tally == (0, 1)
    assert game.awaited() == {(ANN, "declare")}
    assert "die" not in game.kinds(ANN)


def test_a_rewind_takes_back_a_concession_too():
    game = Game(heroes=1).start("combo").lock()
    game.roll(ANN, [1, 2, 3])
    game.move(ANN, "concede")
    [rewound] = game.move(GM, "rewind", reason="Again")
    assert {event.step_id for event in game.happened("conceded", "conflict_lost")} == {
        rewound.data["strikes"]
    }
    assert game.play.debts == ()
