"""The syntax tree of a dice formula. `str()` gives notation again, with stats' values filled in."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from operator import add, mul, sub

MOST_REPEATS = 10  # How often one die may explode, or be rolled again.
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": lambda left, right: left // right if right else 0,  # A stat to divide by may be 0.
    "min": min,
    "max": max,
}
NUMBERED, FUDGE, D66 = "numbered", "fudge", "d66"


@dataclass(frozen=True)
class Comparison:
    sign: str
    number: int

    def __str__(self) -> str:
        return f"{self.sign}{self.number}"

    def __contains__(self, value: int) -> bool:
        sign = "=" if value == self.number else "<" if value < self.number else ">"
        return sign in self.sign


@dataclass(frozen=True)
class Number:
    value: int
    name: str = ""

    def __str__(self) -> str:
        return f"{self.value}[{self.name}]" if self.name else str(self.value)


@dataclass(frozen=True)
class Handful:
    """Dice of one kind, as in 4d6k3. Modifiers apply in order: reroll, explode, keep, count."""

    count: int
    sides: int
    kind: str = NUMBERED
    reroll: Comparison | None = None
    once: bool = False  # Reroll only once, and keep the second face whatever it is.
    explode: Comparison | None = None
    compound: bool = False  # An explosion adds to the same die, instead of making a new die.
    select: str = ""  # Keep or drop the highest or lowest: "kh", "kl", "dh" or "dl".
    selected: int = 0
    hit: Comparison | None = None
    # Each die whose value meets this condition cancels one success.
    botch: Comparison | None = None

    def __str__(self) -> str:
        sides = {FUDGE: "F", D66: "66"}.get(self.kind, self.sides)
        on_top = self.explode == Comparison("=", max(self.values))
        parts = (
            f"{self.count}d{sides}",
            self.hit,
            self.botch and f"f{self.botch}",
            self.reroll and f"{'ro' if self.once else 'r'}{self.reroll}",
            self.select and f"{self.select}{self.selected}".replace("kh", "k"),
            self.explode and f"{'!!' if self.compound else '!'}{'' if on_top else self.explode}",
        )
        return "".join(str(part) for part in parts if part)

    @property
    def values(self) -> list[int]:
        if self.kind == D66:
            return [10 * tens + units for tens, units in product(range(1, 7), repeat=2)]
        return [-1, 0, 1] if self.kind == FUDGE else list(range(1, self.sides + 1))

    @property
    def throws(self) -> float:
        """The expected number of dice rolled, including rerolls and explosions."""
        values = self.values
        standing = [value for value in values if not (self.reroll and value in self.reroll)]
        rerolled = 1 - len(standing) / len(values)
        exploded = sum(value in self.explode for value in standing) if self.explode else 0
        each = sum(rerolled**n for n in range(2 if self.once else MOST_REPEATS + 1))
        chain = sum((exploded / len(standing)) ** n for n in range(MOST_REPEATS + 1))
        return self.count * each * chain

    def score(self, value: int) -> int:
        if self.hit is None:
            return value
        return 1 if value in self.hit else -1 if self.botch and value in self.botch else 0

    def kept_of(self, count: int) -> int:
        if self.select.startswith("d"):
            return count - self.selected
        return self.selected or count

    @property
    def keeps_highest(self) -> bool:
        return self.select not in ("kl", "dh")


@dataclass(frozen=True)
class Operation:
    sign: str
    left: "Formula"
    right: "Formula"

    def __str__(self) -> str:
        left = _bracketed(self.left, self.sign in "*/" and _is_sum(self.left))
        regroups = _is_sum(self.right) or (self.sign in "*/" and isinstance(self.right, Operation))
        if self.sign == "+" and isinstance(self.right, Number) and self.right.value < 0:
            return f"{left}{self.right}"
        return f"{left}{self.sign}{_bracketed(self.right, regroups)}"


Formula = Number | Handful | Operation


def _is_sum(formula: Formula) -> bool:
    return isinstance(formula, Operation) and formula.sign in "+-"


def _bracketed(formula: Formula, needed: bool) -> str:
    return f"({formula})" if needed else str(formula)


def operands_of(formula: Formula) -> list[Number | Handful]:
    if isinstance(formula, Operation):
        return operands_of(formula.left) + operands_of(formula.right)
    return [formula]


def handfuls_of(formula: Formula) -> list[Handful]:
    return [operand for operand in operands_of(formula) if isinstance(operand, Handful)]


def magnitude(formula: Formula) -> int:
    """An upper bound on the absolute value of the formula's total and of every subtotal."""
    if isinstance(formula, Number):
        return max(1, abs(formula.value))
    if isinstance(formula, Handful):
        return formula.count * max(formula.values) * (1 + MOST_REPEATS if formula.explode else 1)
    left, right = magnitude(formula.left), magnitude(formula.right)
    return {"*": left * right, "/": left}.get(formula.sign, left + right)


@dataclass(frozen=True)
class FreeRoll:
    formula: Formula
    label: str = ""

    def __str__(self) -> str:
        return f"{self.formula} # {self.label}" if self.label else str(self.formula)
