"""Roles, choices, effects, opposed checks and initiative, in the five fuller starting points."""

from dataclasses import replace

import pytest

from games.rules import codec, engine, moving
from games.rules.homebrew import state
from games.rules.move_forms import move_form
from games.rules.state import GM, PARTY, Clock
from games.rules.tracks import Bonus
from tests.rules.game import ANN, BO
from tests.rules.homebrew import WOLF, Company, preset_file

WATCH = Clock(5, "The watch", 6, 1)


def outcomes(game):
    return [event.data["outcome"] for event in game.happened("roll")]


@pytest.fixture
def heist():
    game = Company("heist", clocks=(WATCH,))
    game.give(ANN, {"Sneak": 2, "Brawl": 1, "Stress": 3})
    return game


def agreed(game, *rolls, **more):
    terms = game.terms("Take a risk", "Sneak", "grave", clocks=(WATCH.id,), **more)
    return game.move(GM, "agree", *rolls, **terms)


def test_a_player_rolls_unasked_unless_the_gm_has_a_choice(heist):
    heist.tries(ANN, "Resist", "Toughness", [4, 2])
    assert heist.left(ANN, "Stress") == 3 + 6 - 4
    heist.tries(ANN, "Take a risk", "Sneak")
    assert heist.awaited() == {(GM, "agree")}


def test_pushing_help_and_an_offer_add_dice_and_are_paid_at_the_roll(heist):
    heist.tries(ANN, "Take a risk", "Sneak")
    agreed(heist, offer="Soot on the ledger")
    terms = heist.terms("Take a risk", "", "Push yourself", takes_offer=True)
    heist.move(ANN, "roll", **terms, ask=BO)
    assert (heist.awaited(), heist.left(ANN, "Stress")) == ({(BO, "help")}, 3)
    heist.move(BO, "help", [5, 1, 1, 2, 3])
    assert (heist.left(ANN, "Stress"), heist.left(BO, "Stress")) == (5, 1)
    assert heist.play.context.clocks[0].filled == 2
    [roll] = heist.happened("roll")
    assert roll.data["outcome_text"].startswith("You are badly hurt, or in deep trouble. You get")


def test_a_check_that_is_withdrawn_costs_nobody_anything(heist):
    before = heist.play.context
    heist.move(ANN, "propose", **heist.terms("Take a risk", "Sneak", "Push yourself"))
    heist.move(BO, "help")
    heist.move(ANN, "cancel_check")
    assert heist.play.context == before


def test_each_side_makes_only_its_own_choices(heist):
    heist.move(ANN, "propose", **heist.terms("Take a risk", "Sneak", "slight", "Push yourself"))
    assert state.lone(heist.play)[0].attempt.chosen == (0, 0, 0)
    agreed(heist)
    assert state.lone(heist.play)[0].attempt.chosen == (2, 0, 0)


def test_a_price_that_cannot_be_paid_is_refused_and_stops_an_automatic_roll(heist):
    pushing = heist.terms("Take a risk", "Sneak", "Push yourself")
    heist.move(ANN, "propose", at_once=True, **pushing)
    heist.give(ANN, {"Stress": 8})
    heist.move(GM, "agree", **heist.terms("Take a risk", "Sneak"))
    assert heist.awaited() == {(ANN, "roll")}
    assert heist.refused(ANN, "roll", **pushing) == "too_dear"
    heist.move(ANN, "roll", [6, 1], **heist.terms("Take a risk"))
    assert heist.left(ANN, "Stress") == 8


def test_help_lapses_when_its_giver_can_no_longer_pay(heist):
    heist.move(ANN, "propose", **heist.terms("Take a risk", "Sneak"))
    agreed(heist)
    heist.move(BO, "help")
    heist.give(BO, {"Stress": 9})
    heist.move(ANN, "roll", [6, 1])


def test_an_ally_who_is_away_does_not_hold_the_roll_up(heist):
    heist.tries(ANN, "Take a risk", "Sneak", ask=BO)
    heist.move(GM, "agree", **heist.terms("Take a risk", "Sneak"))
    heist.dice.queue([6, 1])
    heist.change(BO, away=True)
    assert outcomes(heist) == ["Full success"]


def test_an_ally_who_leaves_does_not_hold_the_roll_up(heist):
    heist.tries(ANN, "Take a risk", "Sneak", ask=BO)
    heist.move(GM, "agree", **heist.terms("Take a risk", "Sneak"))
    heist.play, _events = engine.depart(heist.play, BO, heist.dice)
    heist.catch_up([6, 1])
    assert outcomes(heist) == ["Full success"]


def test_a_secret_clock_has_no_say_in_whether_the_gm_is_asked():
    rules = preset_file("heist")
    del rules["checks"][0]["choices"]
    secret = Clock(6, "Trouble brewing", 4, 0, secret=True)
    for clocks in ((WATCH,), (WATCH, secret)):
        game = Company(rules, clocks=clocks)
        game.tries(ANN, "Take a risk")
        assert game.awaited() == {(GM, "agree")}


@pytest.mark.parametrize(("declined", "filled"), [(False, 2), (True, 1)])
def test_a_lock_takes_the_only_clock_unless_the_gm_chose_none(heist, declined, filled):
    terms = heist.terms("Take a risk", "Brawl")
    heist.move(GM, "start", about="The wall", heroes=(ANN, BO))
    heist.move(ANN, "declare", intention="Climb", ready=True, **terms)
    heist.move(BO, "declare", intention="Wait")
    if declined:
        heist.move(GM, "agree", **terms)
    heist.move(GM, "lock")
    heist.move(ANN, "roll", [4])
    assert heist.play.context.clocks[0].filled == filled


def test_a_bonus_does_not_outlive_its_roll_whatever_the_order_of_rewinds(heist):
    heist.tries(ANN, "Case the place", "", [6, 6])
    heist.move(GM, "start", about="Go", heroes=(ANN,))
    resisting = heist.terms("Resist", "Toughness")
    heist.move(ANN, "declare", intention="Duck", ready=True, at_lock=True, **resisting)
    heist.move(GM, "lock", [1, 1, 1])
    heist.move(GM, "rewind_check", reason="Oops")
    heist.move(GM, "rewind", reason="Oops")
    assert heist.hero(ANN).bonuses == ()


def test_a_crews_stat_is_rolled_and_its_tracks_change(heist):
    heist.tries(BO, "Lie low", "", [2])
    assert heist.left(PARTY, "Coin") == 1


def test_a_roles_checks_are_its_own_and_some_must_be_picked():
    game = Company("playbooks")
    game.change(ANN, role=game.ids["The Fox"].key)
    assert game.refused(BO, "propose", **game.terms("Spin a tale")) == "not_theirs"
    assert game.refused(GM, "call", heroes=(ANN,), **game.terms("Slip away")) == "not_theirs"
    game.change(ANN, picks=(game.ids["Slip away"].key,))
    game.tries(ANN, "Slip away", "", [1, 2])
    assert game.left(ANN, "Experience") == 1


def test_a_list_is_chosen_from_before_the_gm_tells_and_a_bonus_goes_forward():
    game = Company("playbooks")
    game.tries(ANN, "Size things up", "", [5, 5])
    assert (game.awaited(), game.play.debts) == ({(ANN, "pick")}, ())
    assert game.refused(ANN, "pick", lines=(0,)) == "miscounted"
    game.move(ANN, "pick", lines=(0, 2))
    assert game.play.debts[0].note == "What here is not as it seems? · What is the safest way on?"
    assert game.hero(ANN).bonuses == (Bonus("Size things up", 1),)
    game.tries(ANN, "Take a risk", "", [3, 3])
    assert (outcomes(game)[-1], game.hero(ANN).bonuses) == ("At a cost", ())


def test_the_gm_chooses_for_a_player_who_is_away():
    game = Company("playbooks")
    game.tries(ANN, "Come to blows", "", [5, 5])
    game.change(ANN, away=True)
    assert game.awaited() == {(GM, "pick")}


def test_sanity_starts_at_a_stat_is_rolled_against_and_loses_a_die():
    game = Company("percentile")
    assert (game.left(ANN, "Sanity"), str(game.hero(ANN).tracks[game.ids["Hit points"].key])) == (
        50,
        "10/10",
    )
    game.tries(ANN, "Face the horror", "", [51], [4])
    game.tries(ANN, "Face the horror", "", [47], [1])
    assert (outcomes(game), game.left(ANN, "Sanity")) == (["Shaken", "Shaken"], 45)


@pytest.mark.parametrize(
    ("ours", "theirs", "winner"),
    [(24, 11, ANN), (30, 10, BO), (30, 15, ANN), (48, 15, BO), (45, 15, BO), (60, 99, ANN)],
)
def test_the_better_outcome_wins_then_the_better_result_and_the_target_a_tie(ours, theirs, winner):
    game = Company("percentile")
    game.tries(ANN, "Contest", "Force", target=BO)
    assert game.awaited() == {(BO, "oppose")}
    game.move(BO, "oppose", [ours], [theirs], rival_stat=game.ids["Climbing"].id)
    assert game.harmed("contest_won") == [winner]


def test_no_players_card_in_a_contest_depends_on_a_secret_npcs_numbers():
    def shown_to_players(skill):
        game = Company("percentile", secret=True)
        game.give(WOLF, {"Force": skill})
        contest, rules = game.terms("Contest", "Force"), engine.rules_of(game.play)
        game.move(GM, "call", heroes=(ANN,), **contest)
        game.move(GM, "npc_check", **contest, target=BO)
        options = [o for o in engine.options(game.play) if o.seat != GM]
        assert {"roll", "oppose", "propose"} <= {option.kind for option in options}
        typed = {"check": contest["check"], "target": WOLF}
        cards = [(move_form(game.play, o, typed), rules.shown(game.play, o)) for o in options]
        return cards, rules.status(game.play), [e for e in game.events if not e.private]

    assert shown_to_players(20) == shown_to_players(80)


def test_a_hero_who_refuses_is_not_rolled_against():
    game = Company("percentile")
    game.tries(ANN, "Contest", "Force", target=BO)
    game.move(BO, "oppose", agree=False)
    assert (state.lone(game.play), outcomes(game)) == ([], [])


def test_changed_terms_need_a_rivals_consent_again():
    game = Company("percentile")
    game.move(GM, "call", heroes=(ANN,), **game.terms("Contest", "Force", target=BO))
    game.move(BO, "oppose")
    game.move(GM, "agree", **game.terms("Contest", "Force", target=BO, advantage=1))
    assert game.awaited() == {(BO, "oppose")}


def test_tens_explode_and_ones_cancel():
    game = Company("ten_sided")
    game.give(ANN, {"Stealth": 2})
    second = game.ids["Stealth"].id
    game.tries(ANN, "Take a risk", "Agility", [10, 1, 7, 3], [10], [8], second=second)
    [roll] = game.happened("roll")
    assert (roll.data["faces"], roll.data["exploded"]) == ((10, 10, 8, 1, 7, 3), (0, 1))
    assert (roll.data["result"], roll.data["outcome"]) == (3, "Success")


@pytest.mark.parametrize(
    ("rolls", "armour", "left"),
    [([[9], [3]], 2, 4), ([[8]], 2, 10), ([[20], [1, 2]], 8, 4), ([[1]], 0, 10)],
)
def test_an_attack_is_made_against_defence_and_takes_hit_points(rolls, armour, left):
    game = Company("adventure")
    game.give(ANN, {"Force": 17})
    game.give(WOLF, {"Armour": armour, "Agility": 1 if armour == 0 else 10})
    game.tries(ANN, "Attack", "Force bonus", *rolls)
    assert game.left(WOLF, "Hit points") == left


@pytest.mark.parametrize("secret", [False, True])
def test_damage_can_use_the_margin_and_spill_over_the_targets_track(secret):
    rules = preset_file("adventure")
    rules["tracks"].append({"name": "Wounds"})
    blows = {"Hit points": "-margin", "Wounds": "max(0, margin - target(Hit points))"}
    hit = [{"on": "target", "track": track, "by": by} for track, by in blows.items()]
    rules["checks"][1]["outcomes"][2]["effects"] = hit
    game = Company(rules, secret=secret)
    game.give(WOLF, {"Hit points": 3})
    events = game.tries(ANN, "Attack", "", [15])
    assert (game.left(WOLF, "Hit points"), game.left(WOLF, "Wounds")) == (0, 2)
    assert any(event.hero == WOLF and not event.private for event in events) != secret


def fight(game, *rolls):
    """Ann attacks the wolf, which attacks Bo, who only waits."""
    game.move(GM, "start", about="Teeth", heroes=(ANN, BO), npcs=(WOLF,))
    game.move(GM, "npc_turn", **game.terms("Attack", target=BO))
    game.move(ANN, "declare", intention="Hit", ready=True, at_lock=True, **game.terms("Attack"))
    game.move(BO, "declare", intention="Wait", ready=True)
    game.move(GM, "lock", *rolls)


def test_a_round_resolves_in_the_order_of_initiative():
    game = Company("adventure")
    fight(game, [5], [12], [17], [15], [2], [15], [3])
    assert game.happened("round_ordered")[0].data["seats"] == [WOLF, BO, ANN]
    assert (game.harmed("roll"), game.play.conflict) == ([WOLF, ANN], None)
    assert (game.left(BO, "Hit points"), game.left(WOLF, "Hit points")) == (8, 7)


def test_an_npc_who_is_felled_first_does_not_strike_by_itself():
    game = Company("adventure")
    fight(game, [18], [12], [3], [20], [8, 8])
    assert (game.awaited(), game.left(BO, "Hit points")) == ({(GM, "npc_turn")}, 10)
    game.move(GM, "npc_turn")
    assert game.play.conflict is None


def test_a_check_at_someone_who_has_left_is_dropped():
    game = Company("adventure")
    game.move(GM, "call", heroes=(ANN,), **game.terms("Attack"))
    game.play = replace(game.play, context=replace(game.play.context, others={}))
    game.catch_up()
    assert state.lone(game.play) == []


def test_what_an_npc_declared_stays_unknown_when_its_target_leaves():
    game = Company("adventure")
    game.move(GM, "start", about="Teeth", heroes=(ANN, BO), npcs=(WOLF,))
    game.move(GM, "npc_turn", **game.terms("Attack", target=BO))
    play, _events = engine.depart(game.play, BO, game.dice)
    game.play = replace(play, context=replace(play.context, heroes={ANN: game.hero(ANN)}))
    assert [event.private for event in game.catch_up()] == [True]


def test_a_check_whose_target_an_archive_lacks_is_dropped():
    game = Company("adventure")
    game.move(GM, "call", heroes=(ANN,), **game.terms("Attack"))
    stored = moving.renumbered(engine.rules_of(game.play), codec.dump(game.play), {ANN: ANN})
    game.play = codec.load(game.play.context, stored)
    game.catch_up()
    assert state.lone(game.play) == []


def test_a_check_that_an_earlier_release_stored_is_rewound():
    game = Company("heist")
    game.give(ANN, {"Stress": 2})
    stress = game.ids["Stress"]
    outcome = {"name": "Bad", "track": stress.id, "change": 2}
    pending = {
        "id": 1,
        "hero": ANN,
        "attempt": {"check": {"id": 99, "name": "Old", "outcomes": [outcome]}},
    }
    rolled = {"pending": pending, "cost": {"hero": ANN, "track": stress.key, "change": 2}}
    game.play = codec.load(game.play.context, {"serial": 1, "ruleset_state": {"rolled": [rolled]}})
    game.move(GM, "rewind_check", reason="Oops")
    assert game.left(ANN, "Stress") == 0
    game.move(ANN, "roll", [1, 1])
    assert game.left(ANN, "Stress") == 2
