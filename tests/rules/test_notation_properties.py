"""Random formulas against an evaluation that shares no code with the reader, and icepool."""

import random
import re
from contextlib import suppress
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules.notation.chances import Reckoner
from games.rules.notation.formula import MOST_REPEATS, handfuls_of
from games.rules.notation.preview import readings
from games.rules.notation.reader import MOST_DICE, read_rolls
from games.rules.notation.rolling import recorded
from games.rules.refusal import Refusal

PIECES = [
    *"dкд0126%Ff+-*/()!<>=#;,[] \n",
    *["kh", "kl", "dl", "r", "ro", "20", "66", "999999", "Cool", "Axe", "L", "é", "٣", "\x00"],
]
NAMES = {"Cool": -2, "Axe": "d8+Cool", "d": 1, "-": 2, "Loop": "Loop"}


def dice_of(rng):
    return lambda count, sides: [rng.randint(1, sides) for _ in range(count)]


def rolled(text, rng):
    return [recorded(roll, dice_of(rng)) for roll in read_rolls(text, NAMES)]


class Term:
    """A handful of dice: its text, and its worth for the faces that were recorded."""

    def __init__(self, rng):
        self.count, self.sides = rng.randint(1, 5), rng.choice([4, 6, 10, 20])
        self.reroll = rng.choice(["", "", "r1", "ro<3"])
        self.explodes = rng.random() < 0.3
        self.select = rng.choice(["", "kh", "kl", "dl", "dh"]) if self.count > 1 else ""
        self.number = rng.randint(1, max(1, self.count - 1))
        self.hit = rng.choice([None, None, 3]) if self.count > 1 else None

    def __str__(self):
        select = f"{self.select}{self.number}" if self.select else ""
        hit = f">{self.hit}" if self.hit else ""
        return f"{self.count}d{self.sides}{hit}{self.reroll}{select}{'!' * self.explodes}"

    def standing(self, faces):
        face = next(faces)
        for _ in range({"": 0, "r1": MOST_REPEATS, "ro<3": 1}[self.reroll]):
            if face < {"r1": 2, "ro<3": 3}[self.reroll]:
                face = next(faces)
        return face

    def worth(self, faces):
        pool = []
        for _ in range(self.count):
            pool.append(self.standing(faces))
            for _ in range(MOST_REPEATS * self.explodes):
                if pool[-1] == self.sides:
                    pool.append(self.standing(faces))
        pool, n = sorted(pool), self.number
        kept = {"": pool, "kh": pool[-n:], "kl": pool[:n], "dl": pool[n:], "dh": pool[:-n]}
        return sum(face > self.hit if self.hit else face for face in kept[self.select])

    def distribution(self):
        die = icepool.d(self.sides)
        if self.reroll:
            again, depth = ([1], MOST_REPEATS) if self.reroll == "r1" else ([1, 2], 1)
            die = die.reroll(again, depth=depth)
        n, count = self.number, self.count
        kept = {"": count, "kh": n, "kl": n, "dl": count - n, "dh": count - n}[self.select]
        pool = die.pool(count)
        pool = pool.lowest(kept) if self.select in ("kl", "dh") else pool.highest(kept)
        if self.hit:
            return pool.keep_outcomes(range(self.hit + 1, self.sides + 1)).size()
        return pool.sum()


def expression(rng, terms, depth=0):
    """With @ in the place of each term."""
    if depth > 2 or (depth and rng.random() < 0.4):
        if terms and rng.random() < 0.4:
            return str(rng.randint(-3, 9))
        terms.append(Term(rng))
        return "@"
    left, sign = expression(rng, terms, depth + 1), rng.choice("++--*/")
    right = str(rng.randint(1, 4)) if sign in "*/" else expression(rng, terms, depth + 1)
    return rng.choice(["{} {} {}", "{}{}{}", "({}{}{})"]).format(left, sign, right)


@pytest.mark.parametrize("seed", range(10))
def test_a_total_is_what_its_recorded_faces_come_to(seed):
    rng = random.Random(seed)
    for _ in range(100):
        terms = []
        shape = expression(rng, terms)
        texts = iter(terms)
        text = re.sub("@", lambda _at, texts=texts: str(next(texts)), shape)
        [record] = rolled(text, rng)
        first, again = (rolled(each, random.Random(seed)) for each in (text, record["formula"]))
        assert first[0]["result"] == again[0]["result"], text
        faces = (die["face"] for die in record["dice"])
        worths = [term.worth(faces) for term in terms]
        sums = shape.replace("@", "({})").format(*worths).replace("/", "//")
        assert (eval(sums), list(faces)) == (record["result"], []), text


@pytest.mark.parametrize("seed", range(60))
def test_odds_equal_icepools(seed):
    term = Term(random.Random(seed))
    term.explodes = False
    [roll] = read_rolls(f"{term}*2-1")
    theirs = term.distribution() * 2 - 1
    assert Reckoner().spread(roll.formula) == {
        result: Fraction(ways, theirs.denominator()) for result, ways in theirs.items()
    }


def test_the_odds_of_exploding_dice_equal_icepools():
    theirs = 2 @ icepool.d6.explode(depth=MOST_REPEATS)
    assert Reckoner().spread(read_rolls("2d6!")[0].formula) == {
        result: Fraction(ways, theirs.denominator()) for result, ways in theirs.items()
    }


@settings(max_examples=1500)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_or_refused_and_what_is_read_reads_the_same_again(text):
    for typed in (text, f"2d6{text}"):
        readings(typed, NAMES)
        with suppress(Refusal):
            first = rolled(typed, random.Random(1))
            assert all(len(r["dice"]) <= 2 * MOST_DICE * (MOST_REPEATS + 1) ** 2 for r in first)
            again = "; ".join(map(str, read_rolls(typed, NAMES)))
            totals = [record["result"] for record in rolled(again, random.Random(1))]
            assert totals == [record["result"] for record in first]


@pytest.mark.parametrize("piece", [*PIECES, "d6+", "(d6", "d6!", "1 ", "d6 a-", "Axe+", " d2"])
def test_a_piece_repeated_to_the_limit_is_read_or_refused(piece):
    read = readings(f"d6{piece * 1000}"[:1000], NAMES)
    assert read.rolls or read.fault


OURS = """k3 k kh kh2 kl kl1 d1 d2 dl dl1 dh dh1 -L -H ! !! !>5 !!=6 r1 r<3 rr1 ro1 ro<=2
    >=4 >4 <3 =6 f1"""
RUSSIAN = "к3 кх кх1 кл1 д1 дл дх1 р1 ро1 ф1"
OTHER_BOTS = """adv adv2 dis dis1 advantage e e6 ie ie6 i i1 km2 ir2 rg5 irg5 t4 tl3 t4ds6 t4f1 b b1
    c mi2 ma5 min2 ra1 ph1 pl1 x xo x>4 cs>4 cf<2 sd cpr gb hsn fitd wwc2"""


@pytest.mark.parametrize("seed", range(5))
def test_a_formula_with_a_modifier_after_a_space_never_rolls_as_the_bare_formula(seed):
    rng = random.Random(seed)
    for modifier in f"{OURS} {RUSSIAN} {OTHER_BOTS}".split() * 4:
        dice = f"{rng.randint(4, 9)}{rng.choice('dDдк')}{rng.choice([6, 8, 10, 20])}"
        shapes = [
            "{}",
            "{}",
            "{}+3",
            "{} - 1",
            "d4+{}",
            "({})",
            "{}*2",
            "{}+Cool",
            "{}[fire]",
            "Axe",
        ]
        bare = rng.choice(shapes).format(dice)
        typed = rng.choice([modifier, modifier.upper()])
        # One letter before more words is a word itself, as in “I attack”.
        after = rng.choice(["", " # hit", " +0"] + [" to hit"] * (len(modifier) > 1))
        text = f"{bare}{rng.choice([' ', '  ', chr(0xA0), chr(9)])}{typed}{after}"
        try:
            [roll] = read_rolls(text, NAMES)
        except Refusal as refusal:
            if "first" not in refusal.params:
                continue
            [roll] = read_rolls(refusal.params["first"], NAMES)
        assert handfuls_of(roll.formula) != handfuls_of(read_rolls(bare, NAMES)[0].formula), text
