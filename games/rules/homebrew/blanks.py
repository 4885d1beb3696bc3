"""The input fields of the GM's rules editor, and their limits, which file import shares."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from games.rules.dice import COUNT, HIGHEST, SUM, UNDER
from games.rules.homebrew.definition import (
    EACH_CHAPTER,
    EACH_SCENE,
    FUDGE,
    NEVER,
    Definition,
    in_use,
)
from games.rules.names import same_name, without_controls
from games.rules.refusal import Refusal
from games.rules.translatable import Verbatim, _

LONGEST_NAME = 40
MOST_ROWS = {"stats": 12, "tracks": 12, "fields": 12, "checks": 30, "outcomes": 8}
ANY = "*"
DIFFICULTIES = range(-100, 201)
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

    @property
    def kind(self) -> str:
        if self.longest:
            return "name" if self.longest == LONGEST_NAME else "text"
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
        for value in offered:
            if same_name(value, text):
                return value
        message = _("“%(typed)s” is not one of these: %(offered)s.")
        typed = text[:LONGEST_NAME]
        raise Refusal("malformed", message, typed=typed, offered=", ".join(filter(None, offered)))

    def _number(self, text: str, values: range) -> int | None:
        if not text and self.default is None:
            return None
        found = re.fullmatch(r"([+-]?[0-9]{1,6})(\.0+)?", text.replace("−", "-"))
        if not (found and int(found[1]) in values):
            raise Refusal("out_of_range", OUT_OF_RANGE, low=values[0], high=values[-1])
        return int(found[1])

    def _words(self, text: str) -> str:
        if self.kind == "name":
            text = " ".join(without_controls(text).split())
            if not any(char.isalnum() for char in text):
                raise Refusal("empty", _("Give it a name."))
        if len(text) > self.longest:
            message = _("That field takes %(most)s characters at most.")
            raise Refusal("too_long", message, most=self.longest)
        return text


def _printable(text: str) -> str:
    kept = (c for c in text if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cs"))
    return unicodedata.normalize("NFC", "".join(kept)).strip()


NAME = Blank("name", _("Title"), longest=LONGEST_NAME)
_RATINGS, _RESULTS = range(-100, 101), range(-999, 1000)

PREFACE = (
    Blank(
        "about", _("About the game"), longest=3000, hint=_("It opens the campaign's rules page.")
    ),
    Blank(
        "advice",
        _("How to choose stats"),
        longest=400,
        hint=_("Players read it as they make a character."),
    ),
)
ENTRIES = {
    "stats": (
        NAME,
        Blank("low", _("Lowest"), 0, values=_RATINGS),
        Blank("high", _("Highest"), 3, values=_RATINGS),
    ),
    "tracks": (
        NAME,
        Blank("size", _("Size"), 6, values=range(1, 1000)),
        Blank(
            "starts", _("At first"), "empty", choices=(("empty", _("empty")), ("full", _("full")))
        ),
        Blank(
            "refills",
            _("Returns to that"),
            NEVER,
            choices=(
                (NEVER, _("never")),
                (EACH_SCENE, _("after each scene")),
                (EACH_CHAPTER, _("in each new chapter")),
            ),
        ),
    ),
    "fields": (NAME,),
}
READINGS = (
    (SUM, _("The sum of the dice, plus a stat")),
    (HIGHEST, _("The highest die of a pool")),
    (COUNT, _("The number of hits in a pool")),
    (UNDER, _("A roll under a stat")),
)
DICE = (*(f"d{sides}" for sides in (2, 3, 4, 6, 8, 10, 12, 20, 100)), FUDGE)
_TONES = (
    ("failure", _("bad")),
    ("mixed", _("mixed")),
    ("success", _("good")),
    ("brilliant", _("the best")),
)


def of_check(definition: Definition) -> tuple[Blank, ...]:
    named = ((stat.name, Verbatim(stat.name)) for stat in in_use(definition.stats))
    stats = ((ANY, _("any, as the player chooses")), *named, ("", _("no stat")))
    return (
        NAME,
        Blank("text", _("When it is rolled"), longest=600),
        Blank("reading", _("What counts"), SUM, choices=READINGS),
        Blank("dice", _("Number of dice"), 2, values=range(11)),
        Blank("die", _("Die"), "d6", choices=tuple((die, Verbatim(die)) for die in DICE)),
        Blank("hit", _("Lowest face that hits"), 5, values=range(2, 101)),
        Blank("stat", _("Stat"), ANY, choices=stats),
        Blank("critical", _("Two top faces are a critical"), False),
        Blank(
            "difficulty",
            _("Usual difficulty"),
            None,
            values=DIFFICULTIES,
            hint=_("Leave it empty for a check that has none."),
        ),
        Blank("advantage", _("It can have advantage or disadvantage"), False),
        Blank("modifier", _("It can have a modifier"), False),
    )


def of_outcome(definition: Definition) -> tuple[Blank, ...]:
    named = ((track.name, Verbatim(track.name)) for track in in_use(definition.tracks))
    return (
        NAME,
        Blank("low", _("From"), None, values=_RESULTS),
        Blank("high", _("To"), None, values=_RESULTS),
        Blank("text", _("What it means"), longest=400),
        Blank("tone", _("It is"), "success", choices=_TONES),
        Blank(
            "narrator",
            _("Told by"),
            "gm",
            choices=(("gm", _("the GM")), ("player", _("the player"))),
        ),
        Blank("track", _("It changes"), choices=(("", _("no track")), *named)),
        Blank("change", _("By"), 0, values=_RESULTS),
    )
