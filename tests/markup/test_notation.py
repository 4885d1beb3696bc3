import pytest

from games.markup.notation import parse
from games.rules.refusal import Refusal
from tests.dice import ScriptedDice


@pytest.mark.parametrize(
    ("typed", "formula", "faces", "total"),
    [
        *((typed, "2d6", [[3, 4]], 7) for typed in ("2к6", "2д6", "2D6", "2К6")),
        ("Д20", "1d20", [[17]], 17),
        ("1d20 -5", "1d20-5", [[3]], -2),
        ("1d20 − 5", "1d20-5", [[3]], -2),
        ("4d6k3", "4d6k3", [[1, 5, 3, 6]], 14),
        ("4dF+1", "4dF+1", [[1, 2, 3, 3]], 2),
        ("d6+d4-1", "1d6+1d4-1", [[6], [2]], 7),
        ("100d1000", "100d1000", [[1] * 100], 100),
    ],
)
def test_formulas(typed, formula, faces, total):
    dice = ScriptedDice()
    dice.queue(*faces)
    assert (str(parse(typed)), parse(typed).roll(dice)[1]) == (formula, total)


@pytest.mark.parametrize(
    "typed",
    [
        "0d6",
        "1d0",
        "999999d6",
        "1d1!",
        "101d6",
        "60d6+60d6",
        "d1001",
        "2d6k3",
        "5",
        "2d6 3",
        "d" * 999,
    ],
)
def test_refusals(typed):
    with pytest.raises(Refusal):
        parse(typed)
