"""In random games, each roll card's odds and cost equal what the engine does, by enumeration."""

from collections import Counter, defaultdict
from dataclasses import astuple
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod

import pytest

from games.rules import engine
from games.rules.state import GM, Skill
from games.rules.wind.details import assumed_skill
from games.rules.wind.risks import risk_of
from games.rules.wind.state import PHASES, wind_left
from tests.rules.game import ANN, BO, Game, enigma_hero, wind_hero
from tests.rules.test_random_games import RandomDice, attempt

HARMS = ("puzzled", "wounded", "out")
WORDED_HARMS = ("harmed", "marked", "fallen")
STEP_ENDS = ("step_won", "step_lost", "step_taken")


def make(play, seat, kind, target_id=0, **fields):
    return engine.move_types(play.context.ruleset)[kind](seat, target_id, **fields)


def every_outcome(play, move):
    """Each way that a roll can fall, with its chance. The engine alone says what faces mean."""
    asked = []

    def all_showing(face):
        def dice(count, sides):
            asked[:] = count, sides
            return [face] * count

        return next(e.data for e in engine.apply(play, move, dice)[1] if e.kind == "roll")

    all_showing(1)
    count, sides = asked
    alike = defaultdict(list)
    for face in range(1, sides + 1):
        alike[all_showing(face)["marks"][0]].append(face)
    weights = {faces[0]: Fraction(len(faces), sides) for faces in alike.values()}
    by_successes = {}
    for faces in combinations_with_replacement(weights, count):
        orders = factorial(count) // prod(map(factorial, Counter(faces).values()))
        after, events = engine.apply(play, move, lambda *_, f=faces: f)
        successes = next(e.data["result"] for e in events if e.kind == "roll")
        chance = by_successes.get(successes, (0,))[0] + orders * prod(map(weights.get, faces))
        by_successes[successes] = (chance, after, events)
    return by_successes.values()


def next_move(play, at):
    """What the cards assume of the next who has yet to act in this phase."""
    for option in engine.options(play):
        if option.kind != "stop" or not at(option):
            continue
        if play.context.ruleset == "enigma":
            roll = next(
                o for o in engine.options(play) if (o.kind, o.moment) == ("roll", option.moment)
            )
            return make(play, roll.seat, "roll", roll.target_id)
        skill = assumed_skill(play, option.seat)
        return (
            make(play, option.seat, "roll", skill=skill.name)
            if skill
            else make(play, option.seat, "stop")
        )
    return None


def play_out(play, move, at):
    """Every end of the phase, as its chance and its events."""
    certain = [] if move.kind == "roll" else [(1, *engine.apply(play, move, None))]
    for chance, after, events in certain or every_outcome(play, move):
        if following := next_move(after, at):
            yield from (
                (chance * more, events + rest) for more, rest in play_out(after, following, at)
            )
        else:
            yield chance, events


def chance_of(endings, happened):
    return sum(chance for chance, events in endings if any(map(happened, events)))


def wins(hero):
    return lambda event: event.kind in STEP_ENDS and hero in event.data["heroes"]


def check_wind_roll(play, option, card):
    hero, before = option.seat, play.heroes[option.seat]
    ends = every_outcome(play, make(play, hero, "wind_roll", option.target_id))
    losses = {wind_left(before) - wind_left(after.heroes[hero]): (p, after) for p, after, _ in ends}
    assert losses.get(0, (0,))[0] == card.chance
    assert losses[card.stake][1].heroes[hero].retired == card.retires


def check_wind(play, option, card):
    hero = option.seat
    ladder = HARMS if risk_of(play.fight).is_original else WORDED_HARMS
    shared = engine.rules_of(play).shared_odds(play)
    for choice in card.choices:
        win, fail = (shared.chance, 1 - shared.chance) if shared else astuple(choice.chances)[:2]
        move = make(play, hero, "roll", skill=choice.skill.name)
        endings = list(play_out(play, move, lambda other: other.moment == option.moment))
        assert len(endings[0][1][0].data["faces"]) == choice.pool.size
        assert chance_of(endings, wins(hero)) == win
        for harm in HARMS + WORDED_HARMS:
            expected = fail if harm == ladder[PHASES.index(card.phase)] else 0
            assert chance_of(endings, lambda e, h=harm: (e.kind, e.hero) == (h, hero)) == expected
        assert shared or not (card.hopeless and win)
    if not shared and card.hopeless:
        assert not luckiest_step_wins(play, hero)


def luckiest_step_wins(play, hero):
    """The hero's side rolls its most dice and every one hits, and the other side stops."""
    side, step, events = play.fight.part(hero).side, play.fight.step, []
    while play.conflict and play.fight.step == step:
        seat = next(o.seat for o in engine.options(play) if o.kind == "stop")
        roll = engine.find_option(play, seat, "roll", 0)
        move, face = make(play, seat, "stop"), 0
        if roll and play.fight.part(seat).side == side:
            choices = engine.rules_of(play).details(play, roll, {}).choices
            most = max(choices, key=lambda choice: choice.pool.size)
            move, face = make(play, seat, "roll", skill=most.skill.name), most.hitting[0]
        play, more = engine.apply(play, move, lambda count, sides, f=face: [f] * count)
        events += more
    return any(map(wins(hero), events))


def check_enigma(play, option, card):
    hero, in_step = option.seat, card.check.side is not None
    for choice in card.choices:
        attempted = choice.attempt
        move = make(play, hero, "roll", option.target_id, effort=attempted.effort)
        endings = list(play_out(play, move, lambda other: in_step))
        roll = endings[0][1][0].data
        assert (len(roll["faces"]), roll["hitting"][0]) == (
            attempted.pool.size,
            attempted.threshold,
        )
        if choice.win is None:
            for verdict, chance in attempted.chances.items():
                assert chance_of(endings, lambda e, v=verdict: e.data.get("verdict") == v) == chance
            assert choice.impossible == (attempted.chances["trouble"] == 1)
        else:
            assert chance_of(endings, wins(hero)) == choice.win
        promised = Counter({hero: attempted.effort})
        for boost in card.bought:
            promised[boost.hero] += boost.cost
        after = engine.apply(play, move, lambda count, sides: [1] * count)[0]
        paid = Counter(
            {
                h: play.heroes[h].tracks["effort"].value - after.heroes[h].tracks["effort"].value
                for h in play.heroes
            }
        )
        assert paid == promised


def random_game(ruleset, rng, most_wind):
    def hero(seat):
        if ruleset == "enigma":
            return enigma_hero(
                seat, skills=tuple(Skill(n, rng.randint(0, 4)) for n in ("sword", "talk"))
            )
        skills = tuple(Skill(n, rng.randint(2, 8), rng.randint(1, 4)) for n in ("sword", "talk"))
        wounds, wind = rng.randint(0, 1), rng.randint(1, most_wind)
        return wind_hero(seat, skills=skills, wounds=wounds, wind=wind)

    either = [False, True]
    settings = {
        "stacking": rng.choice(either),
        "untrained": rng.choice(either),
        "direction": rng.choice(["under", "over"]),
    }
    game = Game(
        ruleset, [hero(seat) for seat in range(1, rng.randint(3, 4))], settings, auto_lock=True
    )
    game.dice = rng
    return game


@pytest.mark.parametrize("ruleset", ["wind", "enigma"])
def test_every_roll_card_tells_the_truth(ruleset):
    seen, met = set(), Counter()
    # The last games have heroes with almost no Wind, as others seldom come near retiring.
    for seed, most_wind in enumerate([5] * 32 + [1] * 16):
        rng = RandomDice(seed)
        game = random_game(ruleset, rng, most_wind)
        game.start("combo", rivals=(BO,) if seed % 2 else (), need=rng.randint(1, 3))
        for hero in game.play.heroes if seed % 4 < 2 else ():
            game.declare(hero)  # With no orders, so that everyone is shown a card.
        for _ in range(45):
            play, every = game.play, engine.options(game.play)
            for option in every:
                moment = (
                    seed,
                    option.seat,
                    option.kind,
                    option.moment,
                    play.ruleset_state,
                    play.boosts,
                )
                if option.kind not in ("roll", "wind_roll") or moment in seen:
                    continue
                seen.add(moment)
                card = engine.rules_of(play).details(play, option, {})
                checker = {"wind": check_wind, "enigma": check_enigma}[ruleset]
                (check_wind_roll if option.kind == "wind_roll" else checker)(play, option, card)
                met.update(
                    name
                    for name in (
                        "unopposed",
                        "challenged",
                        "hopeless",
                        "bought",
                        "retires",
                        "shares_odds",
                    )
                    if getattr(card, name, None)
                )
            urgent = [o for o in every if o.kind in ("use_talent", "stop")]
            awaited = [o for o in every if o.awaited and o.kind != "narrate"]
            if every:
                attempt(rng, game, rng.choice((awaited if rng.random() < 0.8 else urgent) or every))
    rare = {"hopeless", "retires", "shares_odds"} if ruleset == "wind" else {"bought"}
    assert {"unopposed", "challenged", *rare} <= met.keys()


@pytest.mark.parametrize("hero", [ANN, BO])
@pytest.mark.parametrize("duel", [False, True])
def test_a_declarations_odds_for_the_whole_step_are_the_engines(hero, duel):
    game = Game().start(rivals=(BO,) if duel else (), need=2, rival_need=1)
    for seat in (ANN, BO):
        game.declare(seat)
    option = engine.find_option(game.play, hero, "declare", 0)
    plan = {"skill": "sword", "repeat": "roll:sword", "second_repeat": "roll:sword"}
    ladder = engine.rules_of(game.play).details(game.play, option, plan).ladder
    game.move(GM, "lock")
    endings = list(play_out(game.play, next_move(game.play, bool), bool))
    assert chance_of(endings, wins(hero)) == ladder.win
    assert chance_of(endings, lambda e: (e.kind, e.hero) == ("wounded", hero)) == ladder.wound
    assert chance_of(endings, lambda e: (e.kind, e.hero) == ("out", hero)) == ladder.out
