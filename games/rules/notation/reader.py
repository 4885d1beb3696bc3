"""Reading notation. Cyrillic к and д mean d, Latin k means keep, and final words are a label."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from games.rules.names import fold
from games.rules.notation.formula import (
    D66,
    FUDGE,
    NUMBERED,
    Comparison,
    Formula,
    FreeRoll,
    Handful,
    Number,
    Operation,
    handfuls_of,
    magnitude,
    operands_of,
)
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_DICE, MOST_SIDES, MOST_ROLLS, MOST_DEPTH = 100, 1000, 10, 8
MOST_OPERANDS, LONGEST_LABEL, LONGEST_TEXT, LARGEST_TOTAL = 100, 120, 1000, 10**9
MOST_THROWS = 1000  # To be expected in all the rolls of one post.

Names = Mapping[str, int | str]
"""What a formula may name: a stat with its value, or a named roll with its formula."""

_TYPOGRAPHY = {**dict.fromkeys("−–—", "-"), "×": "*", "÷": "/", "≥": ">=", "≤": "<="}
_BETWEEN_ROLLS = re.compile(r"[;\n]|,(?=\s*[0-9]*[dдк][0-9fф%])", re.I)
_OPENING = re.compile(r"\s*(?:[/!](?:roll|r)\s+)?(?:([0-9]{1,9})\s*#)?\s*", re.I)
_ADVANTAGE = re.compile(r"([+-])\s*[dдк]([0-9]{1,4}|%)", re.I)
_COMPARISON = r"(<=|>=|[<>=])\s*(-?[0-9]{1,6})"
_CONDITION = rf"(?:{_COMPARISON}|([0-9]{{1,6}}))"
_LETTER = r"[^\W\d_]"
_DICE = rf"([0-9]*)\s?[dдк]([0-9]+|%|[fф](?!(?![kdr]){_LETTER}|{_LETTER}{{3}}))"
# A label that holds one of these was meant to be rolled.
_LOST_IN_LABEL = re.compile(rf"(?<!\w)[0-9]*[dдк][0-9]|[+*]\s*[0-9]|(?<!{_LETTER})-\s*[0-9]", re.I)

_UNCLEAR = _("This cannot be read from “%(rest)s” on. Write a roll like 2d6+1 or 2d20kh1.")
_UNFINISHED = _("Something is missing after “%(read)s”.")


def read_rolls(text: str, names: Names | None = None) -> list[FreeRoll]:
    """Semicolons part several rolls, and `3#` before one makes it three times."""
    if len(text) > LONGEST_TEXT:
        raise _too_long(LONGEST_TEXT)
    # A name with no letter in it would stand for a number or a sign.
    known = {fold(n): (n, value) for n, value in (names or {}).items() if re.search(_LETTER, n)}
    text = unicodedata.normalize("NFC", text).translate(str.maketrans(_TYPOGRAPHY))
    rolls: list[FreeRoll] = []
    for part in filter(str.strip, _BETWEEN_ROLLS.split(text)):
        opening = _OPENING.match(part)
        assert opening is not None
        times = int(opening[1] or 1)
        if not 0 < times <= MOST_ROLLS - len(rolls):
            message = _("Make 1 to %(most)s rolls at a time.")
            raise Refusal("too_many_rolls", message, most=MOST_ROLLS)
        rolls += [_Reader(part[opening.end() :].strip(), known).roll()] * times
    if not rolls:
        raise _no_dice()
    if sum(dice.throws for roll in rolls for dice in handfuls_of(roll.formula)) > MOST_THROWS:
        message = _("With rerolls and explosions, that would come to over %(most)s dice.")
        raise Refusal("dice_limits", message, most=MOST_THROWS)
    return rolls


def vet_label(label: str) -> str:
    if len(label) > LONGEST_LABEL:
        message = _("A roll's label takes %(most)s characters at most.")
        raise Refusal("too_long", message, most=LONGEST_LABEL)
    return label


def _too_long(most: int) -> Refusal:
    return Refusal("too_long", _("That field takes %(most)s characters at most."), most=most)


def _no_dice() -> Refusal:
    return Refusal("bad_dice", _("Write the roll like 2d6+1, 4d6k3 or 4dF."))


class _Reader:
    """Recursive descent over one roll."""

    def __init__(self, text: str, known: Mapping[str, tuple[str, int | str]]) -> None:
        self.text, self.known = text, known
        self.at = self.depth = self.operands = 0
        self.labels: list[str] = []

    def roll(self) -> FreeRoll:
        if found := _ADVANTAGE.match(self.text):
            raise Refusal(
                "leading_sign",
                _(
                    "A sign before a die is unclear. For the better of two write %(better)s, "
                    "and for the worse %(worse)s."
                ),
                better=f"2d{found[2]}kh1",
                worse=f"2d{found[2]}kl1",
            )
        formula = self.sum()
        label = vet_label(" ".join(" ".join([*self.labels, self.label()]).split()))
        _vet(formula)
        return FreeRoll(formula, label)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern, re.I).match(self.text, self.at):
            self.at = found.end()
        return found

    def fault(self, message: str = _UNCLEAR) -> Refusal:
        read, rest = self.text[: self.at].strip(), self.text[self.at :].strip()
        return Refusal("bad_dice", message if rest else _UNFINISHED, read=read, rest=rest[:40])

    def label(self) -> str:
        if found := self.take(r"\s*(?:#(.*))?$"):
            return found[1] or ""
        if self.take(rf"(?=\s*{_COMPARISON})"):
            raise self.fault(
                _("“%(rest)s” must come right after the dice whose hits it counts, as in 5d10>=7.")
            )
        if not self.take(rf"[,:!]?\s+(?!{_DICE})(?={_LETTER}|[(«“\"'])"):
            raise self.fault()
        if lost := _LOST_IN_LABEL.search(self.text, self.at):
            self.at = lost.start()
            raise self.fault(_("“%(rest)s” stands among the words. Put the words last."))
        return self.text[self.at :]

    def sum(self) -> Formula:
        formula = self.product()
        # In "2d6 - to hit" the dash only sets off the label.
        while not self.dash_before_label() and (found := self.take(r"\s*([+-])")):
            formula = Operation(found[1], formula, self.product())
        return formula

    def dash_before_label(self) -> bool:
        before = self.at
        if self.take(rf"\s+-(?=\s+{_LETTER})(?!\s+{_DICE})") and not self.may_be_a_name():
            return True
        self.at = before
        return False

    def may_be_a_name(self) -> bool:
        """On a sheet with numbers, one word is more likely a misspelt stat than a label."""
        has_numbers = any(isinstance(meaning, int) for _name, meaning in self.known.values())
        return bool(self.name_ahead() or (has_numbers and len(self.text[self.at :].split()) == 1))

    def product(self) -> Formula:
        formula = self.signed()
        while found := self.take(r"\s*([*/]|[xх](?=\s*[0-9(]))"):
            before, right = self.at, self.signed()
            if found[1] == "/" and not (isinstance(right, Number) and right.value):
                self.at = before
                raise self.fault(_("Divide by a number other than 0, and not by “%(rest)s”."))
            formula = Operation("/" if found[1] == "/" else "*", formula, right)
        return formula

    def signed(self) -> Formula:
        signs = self.take(r"[\s+-]*")
        assert signs is not None
        counted, formula = self.operands, self.operand()
        self.operands = counted + len(operands_of(formula))
        if self.operands > MOST_OPERANDS:
            message = _("A roll takes %(most)s numbers and handfuls of dice at most.")
            raise Refusal("too_long", message, most=MOST_OPERANDS)
        if signs[0].count("-") % 2 == 0:
            return formula
        if isinstance(formula, Number):
            return replace(formula, value=-formula.value)
        return Operation("-", Number(0), formula)

    def operand(self) -> Formula:
        formula: Formula
        if self.take(r"\("):
            formula = self.bracketed()
        elif found := self.take(_DICE):
            formula = self.handful(found[1], found[2].lower())
        elif named := self.name_ahead():
            formula = self.named(*named)
        elif found := self.take(r"[0-9]{1,6}(?![0-9])"):
            formula = Number(int(found[0]))
        elif self.at and self.take(f"(?={_LETTER})"):
            raise self.fault(_("“%(rest)s” is not a stat or a roll on the sheet."))
        else:
            raise self.fault() if self.text else _no_dice()
        # Only a number that was looked up keeps a name beside it, so none can pass for a stat.
        if found := self.take(r"\s*\[([^\]]*)\]"):
            self.labels.append(found[1])
        return formula

    def bracketed(self) -> Formula:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise Refusal("too_deep", _("Brackets go %(most)s deep at most."), most=MOST_DEPTH)
        formula = self.sum()
        if not self.take(r"\s*\)"):
            raise self.fault()
        self.depth -= 1
        return formula

    def name_ahead(self) -> tuple[int, str, int | str] | None:
        """The longest name that stands here, and where it ends."""
        ends = [word.end() for word in re.finditer(r"\w+|\S", self.text[self.at : self.at + 90])]
        for end in reversed(ends if self.known else []):
            if found := self.known.get(fold(self.text[self.at : self.at + end].strip())):
                return self.at + end, *found
        return None

    def named(self, end: int, name: str, meaning: int | str) -> Formula:
        self.at = end
        if isinstance(meaning, int):
            return Number(meaning, _as_name(name))
        # One named roll cannot name another, so none can name itself.
        stats = {key: pair for key, pair in self.known.items() if isinstance(pair[1], int)}
        self.labels.append(_as_name(name))
        try:
            [roll] = read_rolls(meaning, dict(stats.values()))
        except Refusal as refusal:
            message = _("Mend the roll “%(name)s” on the sheet: %(fault)s")
            raise Refusal("bad_dice", message, name=name, fault=refusal.phrase) from None
        return roll.formula

    def handful(self, count: str, sides: str) -> Handful:
        kind = FUDGE if sides in "fф" else D66 if sides.lstrip("0") == "66" else NUMBERED
        faces = {FUDGE: 3, D66: 6}.get(kind) or (100 if sides == "%" else int(sides))
        if not (0 < int(count or 1) <= MOST_DICE and 2 <= faces <= MOST_SIDES):
            raise _past_the_limits()
        handful = Handful(int(count or 1), faces, kind)
        given: set[str] = set()
        while True:
            before = self.at
            if not (changes := self.modifier(handful)):
                return handful
            if given & changes.keys():
                self.at = before
                raise self.fault()
            given |= changes.keys()
            handful = replace(handful, **changes)

    def modifier(self, handful: Handful) -> dict[str, Any]:
        if found := self.take(r"(?:\s(?=k[hl]?[0-9]))?(k[hl]?|d[hl]|d(?=[0-9]))([0-9]*)"):
            select = {"k": "kh", "d": "dl"}.get(found[1].lower(), found[1].lower())
            return {"select": select, "selected": int(found[2] or 1)}
        if not self.name_after_minus() and (found := self.take(r"\s*-\s*([lh])(?!\w)")):
            return {"select": f"d{found[1].lower()}", "selected": 1}
        if found := self.take(rf"(!!?){_CONDITION}?"):
            explode = _condition(found, 2) or Comparison("=", max(handful.values))
            return {"explode": explode, "compound": found[1] == "!!"}
        if found := self.take(rf"(ro|rr|r){_CONDITION}"):
            return {"reroll": _condition(found, 2), "once": found[1].lower() == "ro"}
        if found := self.take(rf"\s*{_COMPARISON}"):
            return {"hit": Comparison(found[1], int(found[2]))}
        if handful.hit and (found := self.take(rf"f{_CONDITION}")):
            return {"botch": _condition(found, 1)}
        return {}

    def name_after_minus(self) -> bool:
        before = self.at
        named = self.take(r"\s*-") and self.name_ahead()
        self.at = before
        return bool(named)


def _as_name(text: str) -> str:
    """Without what would end it when the formula is read again."""
    return " ".join(re.sub(r"[\[\];,+]", " ", text).split())


def _condition(found: re.Match[str], first: int) -> Comparison | None:
    sign, number, exactly = found.group(first, first + 1, first + 2)
    return Comparison(sign or "=", int(number or exactly)) if sign or exactly else None


def _past_the_limits() -> Refusal:
    message = _("A roll may have 1 to %(dice)s dice, of 2 to %(sides)s sides.")
    return Refusal("dice_limits", message, dice=MOST_DICE, sides=MOST_SIDES)


def _vet(formula: Formula) -> None:
    handfuls = handfuls_of(formula)
    if not handfuls:
        raise _no_dice()
    if sum(handful.count for handful in handfuls) > MOST_DICE:
        raise _past_the_limits()
    for handful in handfuls:
        kept = handful.kept_of(handful.count)
        if handful.select and not (handful.selected and 0 < kept <= handful.count):
            raise Refusal("bad_keep", _("Keep at least one die, and no more than you roll."))
        for again in filter(None, (handful.reroll, handful.explode)):
            if all(value in again for value in handful.values):
                message = _("In %(dice)s every face would be rolled again.")
                raise Refusal("endless", message, dice=str(handful))
        hit = None if handful.compound else handful.hit
        if hit and not any(value in hit for value in handful.values):
            message = _(
                "%(dice)s counts the single dice that show such a number, and none can. "
                "To roll against a number, put it in the label."
            )
            raise Refusal("no_hits", message, dice=str(handful))
    if magnitude(formula) > LARGEST_TOTAL:
        raise Refusal("too_large", _("That could come to more than a billion."))
