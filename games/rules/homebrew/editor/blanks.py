"""The kinds of field in the rules editor, and how each reads a form's or a file's value."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from games.rules.names import same_name, without_controls
from games.rules.refusal import Refusal
from games.rules.translatable import _

LONGEST_NAME, LONGEST_FORMULA, MOST_TOTALS = 40, 200, 100
OUT_OF_RANGE = _("Give a number from %(low)s to %(high)s.")


@dataclass(frozen=True)
class Blank:
    key: str
    label: str
    default: Any = ""  # A number field whose default is None may be left empty.
    longest: int = 0
    values: range | None = None
    choices: tuple[tuple[str, str], ...] = ()
    hint: str = ""
    one_line: bool = False

    @property
    def kind(self) -> str:
        if self.longest:
            return "line" if self.one_line else "name" if self.longest == LONGEST_NAME else "text"
        return "choice" if self.choices else "number" if self.values else "flag"

    def read(self, raw: object) -> Any:
        raw = self.default if raw is None else raw
        if isinstance(raw, list | dict):
            raise Refusal("malformed", _("One value belongs here, and not a list."))
        if self.kind == "flag":
            return self._flag(raw)
        text = "" if raw is None else _printable(str(raw))
        if self.choices:
            return self._choice(text)
        return self._number(text, self.values) if self.values else self._words(text)

    def _flag(self, raw: object) -> bool:
        if str(raw).lower() not in ("true", "on", "1", "false", "", "0"):
            raise Refusal("malformed", _("Only true or false belongs here."))
        return str(raw).lower() in ("true", "on", "1")

    def _choice(self, text: str) -> str:
        offered = [value for value, _label in self.choices]
        if text in offered:
            return text
        for value in offered:
            if same_name(value, text):
                return value
        message = _("“%(typed)s” is not one of these: %(offered)s.")
        typed = text[:LONGEST_NAME]
        raise Refusal("malformed", message, typed=typed, offered=", ".join(filter(None, offered)))

    def _number(self, text: str, values: range) -> int | None:
        if not text and self.default in (None, 0):
            return None if self.default is None else 0
        found = re.fullmatch(r"([+-]?[0-9]{1,6})(\.0+)?", text.replace("−", "-"))
        if not (found and int(found[1]) in values):
            raise Refusal("out_of_range", OUT_OF_RANGE, low=values[0], high=values[-1])
        return int(found[1])

    def _words(self, text: str) -> str:
        if self.kind != "text":
            text = " ".join(without_controls(text).split())
        if self.kind == "name" and not any(char.isalnum() for char in text):
            raise Refusal("empty", _("Give it a name."))
        if len(text) > self.longest:
            message = _("That field takes %(most)s characters at most.")
            raise Refusal("too_long", message, most=self.longest)
        return text


@dataclass(frozen=True)
class Rows:
    """A list of entries that all have the same fields."""

    key: str
    add: str  # The label of the button that adds one.
    most: int
    parts: "tuple[Part, ...]"
    carried: tuple[str, ...] = ()  # The fields that a new row takes from the one before.


@dataclass(frozen=True)
class Fold:
    """Fields that most games leave alone. They are folded until one of them is used."""

    label: str
    parts: "tuple[Part, ...]"
    hint: str = ""
    unremarkable: tuple[str, ...] = ()  # The keys of the fields whose use leaves it folded.


Part = Blank | Rows | Fold


def unfolded(parts: tuple[Part, ...]) -> list[Blank | Rows]:
    return [f for p in parts for f in (unfolded(p.parts) if isinstance(p, Fold) else [p])]


def _printable(text: str) -> str:
    kept = (c for c in text if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cs"))
    return unicodedata.normalize("NFC", "".join(kept)).strip()


def share_in(text: str) -> str:
    found = re.fullmatch(r"([0-9]{1,3}) ?[/⁄] ?([0-9]{1,3})", unicodedata.normalize("NFKC", text))
    if text and not (found and 0 < int(found[1]) < int(found[2])):
        raise Refusal("malformed", _("Write a share like 1/2 or 1/5."))
    return str(Fraction(int(found[1]), int(found[2]))) if found else ""


def totals_in(text: str) -> tuple[int, ...]:
    totals: set[int] = set()
    for piece in filter(str.strip, re.split("[,;]", text.replace("−", "-"))):
        found = re.fullmatch(r"(-?[0-9]{1,3})(?: ?[-–—] ?(-?[0-9]{1,3}))?", piece.strip())
        run = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        totals.update(run)
        if not run or len(totals) > MOST_TOTALS:
            message = _("List up to %(most)s totals, like 20 or 1, 96-100.")
            raise Refusal("malformed", message, most=MOST_TOTALS)
    return tuple(sorted(totals))
