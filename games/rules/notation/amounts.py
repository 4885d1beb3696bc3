"""Amounts are the formulas in a GM's rules, such as `(Strength - 10) / 2` or `6 - result`.

They are dice notation with `min`, `max`, `count` and `target`, and need no dice. One is read once
and worked out for many sheets, so a named `Number` in it holds only a sign until then.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

from games.rules.dice import Dice
from games.rules.names import fold
from games.rules.notation.formula import (
    FUDGE,
    Formula,
    Handful,
    Number,
    Operation,
    handfuls_of,
    operands_of,
)
from games.rules.notation.reader import Reader, known_names, name_at, plainly, vet_dice
from games.rules.notation.rolling import rolled
from games.rules.refusal import Refusal
from games.rules.translatable import _

LARGEST_AMOUNT = 999
_FUNCTIONS = {"min": "min", "мин": "min", "max": "max", "макс": "max"}
_COUNT, _TARGET = ("count", "счет"), ("target", "цель")
OF_TARGET = "target:"  # What the key of a number starts with if it is another character's.
_NO_NUMBER = _("“%(rest)s” is not a number that this formula can use.")


class AmountReader(Reader):
    """`numbers` and `groups` map the names that may be typed to the keys that they stand for."""

    def __init__(self, text: str, numbers: Mapping[str, str], groups: Mapping[str, str]) -> None:
        super().__init__(plainly(text).strip(), known_names(numbers))
        self.groups = known_names(groups)

    def whole(self) -> Formula:
        formula = self.sum()
        if self.labels or not self.take(r"\s*$"):
            raise self.fault()
        if handfuls_of(formula):
            vet_dice(formula)
        return formula

    def fault(self, message: str = "") -> Refusal:
        unclear = _("This cannot be read from “%(rest)s” on. Write a formula like (Wits + 2) / 2.")
        return super().fault(message or unclear)

    def dash_before_label(self) -> bool:
        return False

    def may_divide_by(self, divisor: Formula) -> bool:
        return divisor != Number(0)

    def operand(self) -> Formula:
        start = self.at
        word = fold(found[1]) if (found := self.take(r"(\w+)\s*\(\s*")) else ""
        if word in _FUNCTIONS:
            return self.extreme(_FUNCTIONS[word])
        if word in _COUNT:
            return self.inner(self.groups, _("“%(rest)s” is not a group of stats."))
        if word in _TARGET:
            number = self.inner(self.known, _NO_NUMBER)
            return replace(number, name=OF_TARGET + number.name)
        self.at = start
        if named := self.name_ahead():
            return self.named(*named)
        if self.take(r"(?=[^\W\d_]{2})(?![dдк][fф]\b)"):
            raise self.unknown(_NO_NUMBER)
        return super().operand()

    def named(self, end: int, name: str, meaning: int | str) -> Number:
        self.names.append((self.at, end, str(meaning)))
        self.at = end
        return Number(1, str(meaning))

    def extreme(self, sign: str) -> Formula:
        self.descend()
        terms = [self.sum()]
        while self.take(r"\s*[,;]"):
            terms.append(self.sum())
        self.ascend()
        return reduce(lambda left, right: Operation(sign, left, right), terms)

    def inner(self, known: Mapping[str, tuple[str, int | str]], otherwise: str) -> Number:
        """The one name in a function's brackets."""
        if (found := name_at(self.text, self.at, known)) is None:
            raise self.unknown(otherwise)
        self.descend()
        number = self.named(*found)
        self.ascend()
        return number

    def unknown(self, message: str) -> Refusal:
        name = re.split(r"[-+*/(),;]", self.text[self.at :])[0].strip()
        return Refusal("bad_dice", message, rest=name[:40])


def keys_in(formula: Formula) -> list[str]:
    return [each.name for each in operands_of(formula) if isinstance(each, Number) and each.name]


def _filled(formula: Formula, values: Mapping[str, int]) -> Formula:
    if isinstance(formula, Operation):
        return Operation(formula.sign, *(_filled(f, values) for f in (formula.left, formula.right)))
    if isinstance(formula, Handful) or not formula.name:
        return formula
    return Number(formula.value * values.get(formula.name, 0))


def roll_amount(formula: Formula, values: Mapping[str, int], dice: Dice) -> tuple[int, str]:
    """The amount, and what its dice showed if it has any, as in "1d6: 4"."""
    thrown, total = rolled(_filled(formula, values), dice)
    # A die that is subtracted has a negative value, but is shown as it fell.
    is_fudge = any(handful.kind == FUDGE for handful in handfuls_of(formula))
    faces = ", ".join(str(die.value if is_fudge else die.face) for die in thrown)
    working = f"{', '.join(map(str, handfuls_of(formula)))}: {faces}" if thrown else ""
    return max(-LARGEST_AMOUNT, min(total, LARGEST_AMOUNT)), working


def amount(formula: Formula, values: Mapping[str, int]) -> int:
    """The value of an amount that has no dice."""
    return roll_amount(formula, values, lambda _count, _sides: ())[0]
