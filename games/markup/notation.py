"""Free rolls such as 2d6+1, 4d6k3 and 4dF. Cyrillic к and д mean d; Latin k means keep."""

import re
from dataclasses import dataclass

from games.rules.dice import Dice
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_DICE, MOST_SIDES = 100, 1000
_TERM = re.compile(r"([+-])(?:([0-9]{0,9})[dдк]([0-9]{1,9}|[fф%])(?:k([0-9]{1,9}))?|([0-9]{1,6}))")


@dataclass(frozen=True)
class Handful:
    sign: int
    count: int
    sides: int
    keep: int
    fudge: bool

    def __str__(self) -> str:
        kept = f"k{self.keep}" if self.keep < self.count else ""
        return (
            f"{'+' if self.sign > 0 else '-'}{self.count}d{'F' if self.fudge else self.sides}{kept}"
        )

    def value_of(self, face: int) -> int:
        """A Fudge die's faces 1, 2 and 3 stand for -1, 0 and +1."""
        return self.sign * (face - 2 if self.fudge else face)


@dataclass(frozen=True)
class Thrown:
    sides: int
    face: int  # From 1, also on a Fudge die.
    value: int
    kept: bool


@dataclass(frozen=True)
class Formula:
    handfuls: tuple[Handful, ...]
    modifier: int

    def __str__(self) -> str:
        modifier = f"{self.modifier:+}" if self.modifier else ""
        return "".join(map(str, self.handfuls)).removeprefix("+") + modifier

    def roll(self, dice: Dice) -> tuple[list[Thrown], int]:
        thrown = []
        for handful in self.handfuls:
            faces = dice(handful.count, handful.sides)
            best = sorted(range(len(faces)), key=faces.__getitem__, reverse=True)[: handful.keep]
            thrown += [
                Thrown(handful.sides, face, handful.value_of(face), i in best)
                for i, face in enumerate(faces)
            ]
        return thrown, sum(die.value for die in thrown if die.kept) + self.modifier


def parse(text: str) -> Formula:
    unclear = Refusal("bad_dice", _("Write the roll like 2d6+1, 4d6k3 or 4dF."))
    compact = re.sub(r"\s*([+-])\s*", r"\1", re.sub("[−–—]", "-", text[:200].strip().lower()))
    compact = compact if compact.startswith(("+", "-")) else f"+{compact}"
    terms = list(_TERM.finditer(compact))
    if len(text) > 200 or "".join(term[0] for term in terms) != compact:
        raise unclear
    handfuls = tuple(_handful(term) for term in terms if term[3])
    if not handfuls:
        raise unclear
    total = sum(handful.count for handful in handfuls)
    if total > MOST_DICE or not all(h.count and 2 <= h.sides <= MOST_SIDES for h in handfuls):
        raise Refusal(
            "dice_limits",
            _("A roll may have 1 to %(dice)s dice, of 2 to %(sides)s sides."),
            dice=MOST_DICE,
            sides=MOST_SIDES,
        )
    if not all(1 <= handful.keep <= handful.count for handful in handfuls):
        raise Refusal("bad_keep", _("Keep at least one die, and no more than you roll."))
    return Formula(handfuls, sum(int(term[1] + term[5]) for term in terms if term[5]))


def _handful(term: re.Match[str]) -> Handful:
    count, fudge = int(term[2] or 1), term[3] in "fф"
    sides = 3 if fudge else 100 if term[3] == "%" else int(term[3])
    return Handful(int(f"{term[1]}1"), count, sides, int(term[4] or count), fudge)
