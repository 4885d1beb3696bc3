"""Dice as people type them."""

from fractions import Fraction

import pytest

from games.rules.notation.formula import MOST_REPEATS
from games.rules.notation.preview import readings
from games.rules.notation.reader import read_rolls
from games.rules.notation.rolling import recorded
from games.rules.refusal import Refusal
from tests.dice import ScriptedDice

NAMES = {"Cool": 2, "Hard Edge": -1, "Ловкость": 3, "Sword": "1d8+Cool"}


def roll(typed, *faces):
    dice = ScriptedDice()
    dice.queue(*faces)
    [read] = read_rolls(typed, NAMES)
    record = recorded(read, dice)
    assert not dice.rolls
    return record


def refusal(typed):
    with pytest.raises(Refusal) as caught:
        read_rolls(typed, NAMES)
    return caught.value


@pytest.mark.parametrize(
    ("typed", "formula", "faces", "total"),
    [
        *((typed, "2d6", [[3, 4]], 7) for typed in ("2к6", "2д6", "2D6", "2К6", "/r 2d6")),
        ("Д20", "1d20", [[17]], 17),
        ("1d20 -5", "1d20-5", [[3]], -2),
        ("1d20 − 5", "1d20-5", [[3]], -2),
        ("4d6k3", "4d6k3", [[1, 5, 3, 6]], 14),
        ("4dF+1", "4dF+1", [[1, 2, 3, 3]], 2),
        ("d6+d4-1", "1d6+1d4-1", [[6], [2]], 7),
        ("5-d6", "5-1d6", [[2]], 3),
        ("d%", "1d100", [[73]], 73),
        ("100d1000", "100d1000", [[1] * 100], 100),
        ("2d20kh1", "2d20k1", [[4, 17]], 17),
        ("2d20kl1", "2d20kl1", [[4, 17]], 4),
        *((typed, "4d6dl1", [[1, 5, 3, 6]], 14) for typed in ("4d6dl1", "4d6d1", "4d6-L")),
        *((typed, "4d6dl1", [[1, 5, 3, 6]], 14) for typed in ("4d6 dl1", "4д6д1", "4к6 дл")),
        *((typed, "2d20k1", [[4, 17]], 17) for typed in ("2d20 kh", "2d20кх1", "2К20 КХ")),
        ("4д6к3", "4d6k3", [[1, 5, 3, 6]], 14),
        ("4к6к3х2", "4d6k3*2", [[1, 5, 3, 6]], 28),
        ("2д20кл1", "2d20kl1", [[4, 17]], 4),
        ("2д6ро1", "2d6ro=1", [[1, 4], [1]], 5),
        ("d100<=105", "1d100<=105", [[100]], 1),
        ("4d6-H", "4d6dh1", [[1, 5, 3, 6]], 9),
        ("3d6!", "3d6!", [[6, 2, 1], [6], [4]], 19),
        ("2d6!k1", "2d6k1!", [[6, 2], [5]], 6),
        ("2d6!!k1", "2d6k1!!", [[6, 2], [5]], 11),
        ("5d10>=7", "5d10>=7", [[7, 6, 10, 1, 8]], 3),
        ("5d10>7", "5d10>7", [[7, 6, 10, 1, 8]], 2),
        ("5d10>7f1", "5d10>7f=1", [[7, 6, 10, 1, 8]], 1),
        ("1d6*10", "1d6*10", [[4]], 40),
        ("1d6 + -1", "1d6-1", [[4]], 3),
        ("(1d6+2)*3", "(1d6+2)*3", [[4]], 18),
        ("1d6-(1d4-1)", "1d6-(1d4-1)", [[4], [3]], 2),
        ("3d6/2", "3d6/2", [[1, 2, 4]], 3),
        ("2d6r1", "2d6r=1", [[1, 4], [1], [3]], 7),
        ("2d6ro<3", "2d6ro<3", [[2, 4], [1]], 5),
        ("d66", "1d66", [[3, 5]], 35),
        ("2d6+Cool", "2d6+2[Cool]", [[3, 4]], 9),
        ("2d6 + hard edge", "2d6-1[Hard Edge]", [[3, 4]], 6),
        ("2к6+ловкость", "2d6+3[Ловкость]", [[3, 4]], 10),
        ("2d6+Hard Edge/2", "2d6+-1[Hard Edge]/2", [[3, 4]], 6),
        ("d66!=6", "1d66!=6", [[6, 6]], 66),
        ("sword+1", "1d8+2[Cool]+1", [[5]], 8),
    ],
)
def test_formulas(typed, formula, faces, total):
    record = roll(typed, *faces)
    assert (record["formula"], record["result"]) == (formula, total)


@pytest.mark.parametrize(
    ("typed", "formula", "label"),
    [
        ("1d20+6 dex save", "1d20+6", "dex save"),
        ("d6+6 test1", "1d6+6", "test1"),
        ("2d6 - to hit", "2d6", "to hit"),
        ("2d6+9[Cool]", "2d6+9", "Cool"),
        ("2d6 Cool", "2d6", "Cool"),
        ("d20 # 2 goblins", "1d20", "2 goblins"),
        ("1к20 кинжал", "1d20", "кинжал"),
        ("Sword", "1d8+2[Cool]", "Sword"),
    ],
)
def test_words_are_a_label_and_never_a_number(typed, formula, label):
    [read] = read_rolls(typed, NAMES)
    assert (str(read.formula), read.label) == (formula, label)


@pytest.mark.parametrize(
    "label",
    [
        *("kill the rat", "disarm", "advance", "I attack", "e pluribus", "drop the rope", "dash"),
        *("keep watch", "room b2", "DC15", "vs AC 15", "max damage", "create advantage", "reroll"),
        *("crit x2", "t-rex", "attack, then run", "attack, Cool", "half 1/2"),
        *("shoot R2", "hit orc E2", "room F2", "vs T1000", "exploding barrel"),
        *("к двери", "длина", "клинок", "с разбега", "рост", "attack, кфар", "Bob's axe"),
    ],
)
def test_an_ordinary_label_is_no_modifier(label):
    assert list(map(str, read_rolls(f"2d6+1 {label}", NAMES))) == [f"2d6+1 # {label}"]


@pytest.mark.parametrize("typed", ["2d20kh1 adv", "2d20kh1 with advantage", "d20 # adv, Sword"])
def test_a_label_may_name_a_modifier_that_is_applied_or_after_a_hash(typed):
    [read] = read_rolls(typed, NAMES)
    assert "adv" in read.label


@pytest.mark.parametrize(
    ("typed", "spellings"),
    [
        ("4d6 r1", ["4d6r1", "4d6ro<=1"]),
        ("4d6 e6", ["4d6!>=6"]),
        ("4d6e", ["4d6!"]),
        ("3d6 !", ["3d6!"]),
        ("2d6+1! fire", ["2d6!+1 fire"]),
        ("6d10 t7", ["6d10>=7"]),
        ("6d10 t7f1 shot", ["6d10>=7f1 shot"]),
        ("4d10 ie t8", ["4d10>=8!"]),
        ("10d6 e6 k8 +4", ["10d6!>=6 k8 +4"]),
        ("1d20+5 adv", ["2d20kh1+5"]),
        ("d20+d4 sneak dis", ["2d20kl1+d4 sneak"]),
        ("д20+5 атака с помехой", ["2д20kl1+5 атака"]),
        ("d20+5 attack (advantage)", ["2d20kh1+5 attack"]),
        ("d20 атака, помеха", ["2d20kl1 атака"]),
        ("4d6 exploding", ["4d6!"]),
        ("2d20 take highest", ["2d20kh1"]),
        ("4d6+2 dl1", ["4d6dl1+2"]),
        ("4d6 drop lowest", ["4d6dl1"]),
        ("4д6 к3", ["4д6k3", "4д6+d3"]),
        ("2d6 d4", ["2d6+d4"]),
        ("Sword adv", ["2d8kh1+2[Cool]"]),
        *((typed, []) for typed in ("5d6 km3", "4d6 i1", "4d6 mi2", "1d10 cpr", "6d10 f1")),
    ],
)
def test_a_modifier_among_the_words_is_refused_with_our_spelling(typed, spellings):
    refused = refusal(typed)
    offered = [refused.params[name] for name in ("first", "last") if name in refused.params]
    assert (refused.code, list(dict.fromkeys(offered))) == ("modifier", spellings)


@pytest.mark.parametrize(
    ("typed", "spelling"),
    [("3d6<=12", "3d6 # <=12"), ("2d6>=7", "2d6 # >=7"), ("5+d20>=15", "5+1d20 # >=15")],
)
def test_a_total_against_a_number_is_not_taken_for_a_count(typed, spelling):
    assert refusal(typed).params["spelling"] == spelling


def test_a_count_that_was_declared_for_a_round_can_still_be_rolled():
    assert str(*read_rolls("3d6<=12", declared=True)) == "3d6<=12"


def test_a_label_that_may_be_a_named_roll_throws_no_dice_unasked():
    assert refusal("d20 hit the guard, Sword in hand").params == {"name": "Sword"}


def test_a_named_roll_after_a_comma_is_a_roll():
    read = read_rolls("d20+5 attack, Sword", NAMES)
    assert list(map(str, read)) == ["1d20+5 # attack", "1d8+2[Cool] # Sword"]


def test_several_rolls():
    read = read_rolls("d20+5 attack; 2d6 damage, d4\n2#d8")
    assert list(map(str, read)) == ["1d20+5 # attack", "2d6 # damage", "1d4", "1d8", "1d8"]


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        *((typed, "dice_limits") for typed in ("0d6", "1d0", "999999d6", "1d1!", "60d6+60d6")),
        ("d1001", "dice_limits"),
        ("2d6k3", "bad_keep"),
        ("d6!>=1", "endless"),
        ("d6r<7", "endless"),
        ("(" * 9 + "d6" + ")" * 9, "too_deep"),
        ("11#d6", "too_many_rolls"),
        ("d1000*999999*999999", "too_large"),
        ("d6+" * 400, "too_long"),
        *((typed, "bad_dice") for typed in ("5", "2d6 3", "d" * 999, "d6/0", "d6/d6", "2d6+Luck")),
        *((f"d20 attack {rest}", "bad_dice") for rest in ("+5", "+Cool", "+ Sword", "/2", "4dF")),
        ("d20+5>=15", "bad_dice"),
        ("2d6 - Kool", "bad_dice"),
        *((typed, "no_hits") for typed in ("2d6>=7", "d20+d4>=15")),
        ("10#100d1000r<1000!>1", "dice_limits"),
        ("Sword+" * 50 + "1", "too_long"),
    ],
)
def test_refusals(typed, code):
    assert refusal(typed).code == code


@pytest.mark.parametrize("typed", ["+d20", "-d20"])
def test_a_leading_sign_is_refused_with_both_spellings(typed):
    assert refusal(typed).params == {"better": "2d20kh1", "worse": "2d20kl1"}


def test_a_refusal_says_where_reading_stopped():
    assert refusal("2d6+1?3").params["rest"] == "?3"
    assert refusal("(2d6+").params["read"] == "(2d6+"


def test_every_die_is_recorded():
    dice = roll("3d6r1k2!", [1, 6, 2], [4], [3])["dice"]
    assert [(die["face"], die["mark"], "exploded" in die) for die in dice] == [
        (1, "rerolled", False),
        (4, "plain", False),
        (6, "plain", True),
        (3, "dropped", False),
        (2, "dropped", False),
    ]


def test_a_die_stops_exploding_at_the_limit():
    assert roll("d2!", *[[2]] * (MOST_REPEATS + 1))["result"] == 2 * (MOST_REPEATS + 1)


def test_a_reading_says_how_a_comparison_was_taken_and_gives_the_odds():
    [read] = readings("2d10>7", {}).rolls
    assert "but not" in read.notes[0].params["faces"].message
    assert [(run.first, run.at_least) for run in read.odds.runs] == [
        (0, 1),
        (1, Fraction(51, 100)),
        (2, Fraction(9, 100)),
    ]


def test_costly_odds_are_left_out():
    assert readings("100d1000", {}).rolls[0].odds is None
