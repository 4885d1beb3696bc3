"""The dice notation parser. In Cyrillic, к or д stands for d, and a second к for k (keep)."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from games.rules.names import fold, without_controls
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
from games.rules.notation.modifiers import LATIN, TypedDice, stray_modifier
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_DICE, MOST_SIDES, MOST_ROLLS, MOST_DEPTH = 100, 1000, 10, 8
MOST_OPERANDS, LONGEST_LABEL, LONGEST_TEXT, LARGEST_TOTAL = 100, 120, 1000, 10**9
MOST_THROWS = 1000  # The limit on dice expected in one post, with rerolls and explosions.
# A suggested fix for a mistyped roll corrects at most this many more modifiers after the first.
MOST_RESPELT = 4

Names = Mapping[str, int | str]
"""What a formula may name: a stat with its value, or a named roll with its formula."""
_Known = Mapping[str, tuple[str, int | str]]

_TYPOGRAPHY = {**dict.fromkeys("−–—", "-"), "×": "*", "÷": "/", "≥": ">=", "≤": "<="}
_OPENING = re.compile(r"\s*(?:[/!](?:roll|r)\s+)?(?:([0-9]{1,9})\s*#)?\s*", re.I)
_ADVANTAGE = re.compile(r"([+-])\s*[dдк]([0-9]{1,4}|%)", re.I)
_COMPARISON = r"(<=|>=|[<>=])\s*(-?[0-9]{1,6})"
_CONDITION = rf"(?:{_COMPARISON}|([0-9]{{1,6}}))"
_LETTER = r"[^\W\d_]"
_DICE = rf"([0-9]*)\s?[dдк]([0-9]+|%|[fф](?!(?![kdrкдр]){_LETTER}|{_LETTER}{{3}}))"
_SELECTION = r"([kк][hlхл]?|[dд][hlхл]|[dд](?=[0-9]))([0-9]*)"
# Keep and drop modifiers mean the same to every dice bot, so they alone may follow a space.
_SPACED_SELECTION = rf"\s+(?=k[0-9]|(?:k[hl]|d[hl]|к[хл]|д[хл])(?!{_LETTER}))"
# Matches dice or arithmetic inside a label, which the player surely meant to be rolled.
_LOST_IN_LABEL = re.compile(
    rf"(?<!\w)(?:[0-9]*[dдк][0-9%]|[0-9]+[dдк][fф]\b)|[+*]\s*[0-9]|(?<!{_LETTER})-\s*[0-9]|\s/[0-9]",
    re.I,
)

_UNCLEAR = _("This cannot be read from “%(rest)s” on. Write a roll like 2d6+1 or 2d20kh1.")
_UNFINISHED = _("Something is missing after “%(read)s”.")


def read_rolls(text: str, names: Names | None = None, declared: bool = False) -> list[FreeRoll]:
    """Parse rolls separated by semicolons. `3#` before a roll repeats it three times.

    `declared` text was already accepted for a round, so it is not refused as ambiguous.
    """
    if len(text) > LONGEST_TEXT:
        message = _("That field takes %(most)s characters at most.")
        raise Refusal("too_long", message, most=LONGEST_TEXT)
    text, known = plainly(text), known_names(names or {})
    rolls: list[FreeRoll] = []
    for part in filter(str.strip, _each_roll(text, known)):
        opening = _OPENING.match(part)
        assert opening is not None
        times = int(opening[1] or 1)
        if not 0 < times <= MOST_ROLLS - len(rolls):
            message = _("Make 1 to %(most)s rolls at a time.")
            raise Refusal("too_many_rolls", message, most=MOST_ROLLS)
        roll = _read_one(part[opening.end() :].strip(), known)
        if not declared:
            _vet_counts(roll.formula)
        rolls += [roll] * times
    if not rolls:
        raise _no_dice()
    if sum(dice.throws for roll in rolls for dice in handfuls_of(roll.formula)) > MOST_THROWS:
        message = _("With rerolls and explosions, that would come to over %(most)s dice.")
        raise Refusal("dice_limits", message, most=MOST_THROWS)
    return rolls


def renamed(formula: str, names: Names, new_names: Mapping[str, str]) -> str:
    """One roll's text with its names replaced from `new_names`, and the rest as typed."""
    text = plainly(formula).strip()
    opening = _OPENING.match(text)
    assert opening is not None
    reader = Reader(text, known_names(names))
    reader.at = opening.end()
    reader.sum()
    for start, end, name in reversed(reader.names):
        text = text[:start] + new_names.get(name, text[start:end]) + text[end:]
    return text


def plainly(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(str.maketrans(_TYPOGRAPHY))


def known_names(names: Names) -> _Known:
    """Index stat and roll names, skipping any with no letter, which would shadow a number."""
    return {fold(name): (name, value) for name, value in names.items() if re.search(_LETTER, name)}


def _each_roll(text: str, known: _Known) -> Iterator[str]:
    """Split text into rolls. A comma separates rolls only before dice or a named roll."""
    for line in re.split(r"[;\n]", text):
        roll, *pieces = line.split(",")
        for piece in pieces:
            in_comment = "#" in roll.strip().lstrip("0123456789 #")
            named = not in_comment and name_at(piece, 0, known)
            is_roll = named and isinstance(named[2], str)
            if named and is_roll and re.match(rf"\s*{_LETTER}", piece[named[0] :]):
                message = _(
                    "Is “%(name)s” a second roll? If so, put a semicolon before it. "
                    "If it is part of the label, put # before the label."
                )
                raise Refusal("bad_dice", message, name=named[1])
            if is_roll or re.match(rf"\s*{_DICE}", piece, re.I):
                yield roll
                roll = piece
            else:
                roll += f",{piece}"
        yield roll


def name_at(text: str, at: int, known: _Known) -> tuple[int, str, int | str] | None:
    ends = [word.end() for word in re.finditer(r"\w+|\S", text[at : at + 90])] if known else []
    for end in reversed(ends):
        if found := known.get(fold(text[at : at + end].strip())):
            return at + end, *found
    return None


class _Misspelt(Exception):
    """A dice modifier was typed outside its formula. `attempts` are candidate corrections."""

    def __init__(self, modifier: str, attempts: list[str]) -> None:
        self.modifier, self.attempts = modifier, attempts


def _read_one(text: str, known: _Known) -> FreeRoll:
    try:
        return Reader(text, known).roll()
    except _Misspelt as fault:
        modifier, spellings = fault.modifier, list(_readable(fault.attempts, known, MOST_RESPELT))
    if not spellings:
        message = _(
            "“%(modifier)s” looks like a modifier that these dice cannot take. "
            "If it is part of the label, put # before the label."
        )
        raise Refusal("modifier", message, modifier=modifier)
    message = _(
        "“%(modifier)s” is spelt differently here. Write “%(first)s”. "
        "If it is part of the label, put # before the label."
    )
    if len(spellings) > 1:
        message = _(
            "“%(modifier)s” can mean two things. Write “%(first)s” or “%(last)s”, "
            "and you will see how it is read. If it is part of the label, put # before the label."
        )
    raise Refusal("modifier", message, modifier=modifier, first=spellings[0], last=spellings[-1])


def _readable(texts: list[str], known: _Known, more: int) -> Iterator[str]:
    for text in texts:
        try:
            _vet_counts(Reader(text, known).roll().formula)
        except _Misspelt as fault:
            yield from _readable(fault.attempts, known, more - 1) if more else ()
        except Refusal:
            continue
        else:
            yield text


def vet_label(label: str) -> str:
    if len(label) > LONGEST_LABEL:
        message = _("A roll's label takes %(most)s characters at most.")
        raise Refusal("too_long", message, most=LONGEST_LABEL)
    return without_controls(label)


def _no_dice() -> Refusal:
    return Refusal("bad_dice", _("Write the roll like 2d6+1, 4d6k3 or 4dF."))


class Reader:
    def __init__(self, text: str, known: _Known) -> None:
        self.text, self.known = text, known
        self.at = self.depth = self.operands = 0
        self.labels: list[str] = []
        self.names: list[tuple[int, int, str]] = []
        self.dice: list[TypedDice] = []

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
        self.refuse_stray_modifier(formula)
        label = vet_label(" ".join(" ".join([*self.labels, self.label()]).split()))
        vet_dice(formula)
        return FreeRoll(formula, label)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := re.compile(pattern, re.I).match(self.text, self.at):
            self.at = found.end()
        return found

    def fault(self, message: str = _UNCLEAR) -> Refusal:
        read, rest = self.text[: self.at].strip(), self.text[self.at :].strip()
        return Refusal("bad_dice", message if rest else _UNFINISHED, read=read, rest=rest[:40])

    def refuse_stray_modifier(self, formula: Formula) -> None:
        handfuls = handfuls_of(formula)
        selects = any(handful.select for handful in handfuls)
        if handfuls and (stray := stray_modifier(self.text, self.at, selects)):
            # A dice modifier cannot follow a saved roll's name, so the error message
            # suggests typing out that roll's formula.
            spelt_out = [f"{formula}{self.text[self.at :]}"]
            raise _Misspelt(stray.found[0], stray.respelt(self.dice) if self.dice else spelt_out)

    def label(self) -> str:
        if found := self.take(r"\s*(?:#(.*))?$"):
            return found[1] or ""
        if self.take(rf"(?=\s*{_COMPARISON})"):
            raise self.fault(
                _("“%(rest)s” must come right after the dice whose hits it counts, as in 5d10>=7.")
            )
        if not self.take(rf"[,:]?\s+(?!{_DICE})(?={_LETTER}|[(«“\"'])"):
            raise self.fault()
        signs = re.compile(r"[+*]|\s-(?=\S)").finditer(self.text, self.at)
        named = (sign for sign in signs if name_at(self.text, sign.end(), self.known))
        if lost := _LOST_IN_LABEL.search(self.text, self.at) or next(named, None):
            self.at = lost.start()
            raise self.fault(_("“%(rest)s” stands among the words. Put the words last."))
        return self.text[self.at :]

    def sum(self) -> Formula:
        formula = self.product()
        # A dash before a label, as in "2d6 - to hit", is punctuation and not a minus sign.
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
        has_numbers = any(isinstance(meaning, int) for _name, meaning in self.known.values())
        return bool(self.name_ahead() or (has_numbers and len(self.text[self.at :].split()) == 1))

    def product(self) -> Formula:
        formula = self.signed()
        while found := self.take(r"\s*([*/]|[xх](?=\s*[0-9(]))"):
            before, right = self.at, self.signed()
            if found[1] == "/" and not self.may_divide_by(right):
                self.at = before
                raise self.fault(_("Divide by a number other than 0, and not by “%(rest)s”."))
            formula = Operation("/" if found[1] == "/" else "*", formula, right)
        return formula

    def may_divide_by(self, divisor: Formula) -> bool:
        return isinstance(divisor, Number) and bool(divisor.value)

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
            formula = self.handful(found)
        elif named := self.name_ahead():
            formula = self.named(*named)
        elif found := self.take(r"[0-9]{1,6}(?![0-9])"):
            formula = Number(int(found[0]))
        elif self.at and self.take(f"(?={_LETTER})"):
            raise self.fault(_("“%(rest)s” is not a stat or a roll on the sheet."))
        else:
            raise self.fault() if self.text else _no_dice()
        # A real stat is displayed as “3[Strength]”. When a player types that, the
        # bracketed text goes to the roll's label, so the 3 cannot pass for a stat.
        if found := self.take(r"\s*\[([^\]]*)\]"):
            self.labels.append(found[1])
        return formula

    def bracketed(self) -> Formula:
        self.descend()
        formula = self.sum()
        self.ascend()
        return formula

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise Refusal("too_deep", _("Brackets go %(most)s deep at most."), most=MOST_DEPTH)

    def ascend(self) -> None:
        if not self.take(r"\s*\)"):
            raise self.fault()
        self.depth -= 1

    def name_ahead(self) -> tuple[int, str, int | str] | None:
        return name_at(self.text, self.at, self.known)

    def named(self, end: int, name: str, meaning: int | str) -> Formula:
        self.names.append((self.at, end, name))
        self.at = end
        if isinstance(meaning, int):
            return Number(meaning, _as_name(name))
        # A named roll may use stats but no other named roll, which rules out recursion.
        stats = {key: pair for key, pair in self.known.items() if isinstance(pair[1], int)}
        self.labels.append(_as_name(name))
        try:
            [roll] = read_rolls(meaning, dict(stats.values()))
        except Refusal as refusal:
            message = _("Mend the roll “%(name)s” on the sheet: %(fault)s")
            raise Refusal("bad_dice", message, name=name, fault=refusal.phrase) from None
        return roll.formula

    def handful(self, found: re.Match[str]) -> Handful:
        count, sides = found[1], found[2].lower()
        kind = FUDGE if sides in "fф" else D66 if sides.lstrip("0") == "66" else NUMBERED
        faces = {FUDGE: 3, D66: 6}.get(kind) or (100 if sides == "%" else int(sides))
        if not (0 < int(count or 1) <= MOST_DICE and 2 <= faces <= MOST_SIDES):
            raise _past_the_limits()
        handful = Handful(int(count or 1), faces, kind)
        given: set[str] = set()
        while True:
            before = self.at
            if not (changes := self.modifier(handful)):
                self.dice.append(TypedDice(handful, *found.span(), self.at))
                return handful
            if given & changes.keys():
                self.at = before
                raise self.fault()
            given |= changes.keys()
            handful = replace(handful, **changes)

    def modifier(self, handful: Handful) -> dict[str, Any]:
        if found := self.take(rf"(?:{_SPACED_SELECTION})?{_SELECTION}"):
            typed = found[1].lower().translate(LATIN)
            select = {"k": "kh", "d": "dl"}.get(typed, typed)
            return {"select": select, "selected": int(found[2] or 1)}
        if not self.name_after_minus() and (found := self.take(r"\s*-\s*([lh])(?!\w)")):
            return {"select": f"d{found[1].lower()}", "selected": 1}
        if found := self.take(rf"(!!?){_CONDITION}?"):
            explode = _condition(found, 2) or Comparison("=", max(handful.values))
            return {"explode": explode, "compound": found[1] == "!!"}
        if found := self.take(rf"(ro|rr|r|ро|р){_CONDITION}"):
            return {"reroll": _condition(found, 2), "once": found[1].lower() in ("ro", "ро")}
        if found := self.take(rf"\s*{_COMPARISON}"):
            return {"hit": Comparison(found[1], int(found[2]))}
        if handful.hit and (found := self.take(rf"[fф]{_CONDITION}")):
            return {"botch": _condition(found, 1)}
        return {}

    def name_after_minus(self) -> bool:
        before = self.at
        named = self.take(r"\s*-") and self.name_ahead()
        self.at = before
        return bool(named)


def _as_name(text: str) -> str:
    """Blank out the punctuation in a name that would break parsing it inside a formula."""
    return " ".join(re.sub(r"[\[\];,+]", " ", text).split())


def _condition(found: re.Match[str], first: int) -> Comparison | None:
    sign, number, exactly = found.group(first, first + 1, first + 2)
    return Comparison(sign or "=", int(number or exactly)) if sign or exactly else None


def _past_the_limits() -> Refusal:
    message = _("A roll may have 1 to %(dice)s dice, of 2 to %(sides)s sides.")
    return Refusal("dice_limits", message, dice=MOST_DICE, sides=MOST_SIDES)


def vet_dice(formula: Formula) -> None:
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
    if magnitude(formula) > LARGEST_TOTAL:
        raise Refusal("too_large", _("That could come to more than a billion."))


def _vet_counts(formula: Formula) -> None:
    """Refuse a comparison plainly meant for the total, since comparisons count single dice."""
    handfuls = handfuls_of(formula)
    counted = [handful for handful in handfuls if handful.hit and not handful.compound]
    for handful in counted:
        assert handful.hit is not None
        hits = [value in handful.hit for value in handful.values]
        is_lone_die = handful.count == 1 and formula is handful
        # Catches 5+d20>=15, which would add 0 or 1 to the 5 instead of comparing the total.
        ends_a_sum = (
            isinstance(formula, Operation)
            and formula.right is handful
            and (handful.count, len(counted)) == (1, 1)
        )
        if not any(hits) or (all(hits) and not is_lone_die) or ends_a_sum:
            message = _(
                "%(dice)s counts the single dice that show such a number, and compares no total. "
                "To roll against a number, put it in the label: %(spelling)s"
            )
            uncounted = str(replace(handful, hit=None, botch=None))
            total = uncounted.join(str(formula).rsplit(str(handful), 1))
            raise Refusal(
                "no_hits", message, dice=str(handful), spelling=f"{total} # {handful.hit}"
            )
