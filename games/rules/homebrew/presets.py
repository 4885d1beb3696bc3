"""Ready-made rules, in the file format. Their text is translated once, when one is chosen."""

from dataclasses import dataclass, replace
from typing import Any

from games.rules.dice import HIGHEST
from games.rules.homebrew.definition import FUDGE, Definition
from games.rules.homebrew.loading import Reader
from games.rules.rulebook import Translate
from games.rules.translatable import _

_WORDED = ("name", "text", "advice")


@dataclass(frozen=True)
class Preset:
    key: str
    name: str
    summary: str
    data: dict[str, Any]

    def over(self, definition: Definition, translate: Translate) -> Definition:
        reader = Reader(definition)
        reader.whole(_translated(self.data, translate))
        assert not reader.faults
        return replace(reader.definition, about=definition.about, preset=self.key)


def _translated(data: dict[str, Any], translate: Translate) -> dict[str, Any]:
    def each(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [_translated(row, translate) for row in value]
        return translate(value) if key in _WORDED else value

    return {key: each(key, value) for key, value in data.items()}


def _stats(low: int, high: int, *names: str) -> list[dict[str, Any]]:
    return [{"name": name, "low": low, "high": high} for name in names]


def _outcome(low: int | None, high: int | None, tone: str, name: str, text: str) -> dict[str, Any]:
    narrator = "gm" if tone in ("failure", "mixed") else "player"
    return {
        "low": low,
        "high": high,
        "tone": tone,
        "name": name,
        "text": text,
        "narrator": narrator,
    }


_FAILS = _("It does not work, and things get worse.")
_COSTS = _("It works, but there is a price or a hard choice.")
_WORKS = _("It works as you meant it to.")
_SHINES = _("It works, and you gain something more.")

_TWO_DICE = {
    "advice": _("Give one stat 2, two stats 1, one 0 and one -1."),
    "stats": _stats(-1, 3, _("Nerve"), _("Force"), _("Wits"), _("Charm"), _("Instinct")),
    "checks": [
        {
            "name": _("Take a risk"),
            "text": _("When it could go wrong, and that would matter."),
            "modifier": True,
            "outcomes": [
                _outcome(None, 6, "failure", _("A miss"), _FAILS),
                _outcome(7, 9, "mixed", _("At a cost"), _COSTS),
                _outcome(10, None, "success", _("Full success"), _WORKS),
            ],
        }
    ],
}
_HIGHEST_DIE = {
    "advice": _("Share out five dice, with no more than two in one stat."),
    "stats": _stats(0, 4, _("Force"), _("Stealth"), _("Wits"), _("Charm")),
    "checks": [
        {
            "name": _("Take a risk"),
            "text": _("When it could go wrong, and that would matter."),
            "reading": HIGHEST,
            "dice": 0,
            "critical": True,
            "modifier": True,
            "outcomes": [
                _outcome(1, 3, "failure", _("Bad outcome"), _FAILS),
                _outcome(4, 5, "mixed", _("Partial success"), _COSTS),
                _outcome(6, 6, "success", _("Full success"), _WORKS),
                _outcome(7, 7, "brilliant", _("Critical success"), _SHINES),
            ],
        }
    ],
}
_D20 = {
    "advice": _("Give one stat 3, one 2, one 1 and one -1."),
    "stats": _stats(-5, 10, _("Force"), _("Agility"), _("Wits"), _("Charm")),
    "checks": [
        {
            "name": _("Take a risk"),
            "text": _("An easy task has difficulty 8, a fair one 12, and a hard one 16."),
            "dice": 1,
            "die": "d20",
            "difficulty": 12,
            "advantage": True,
            "modifier": True,
            "outcomes": [
                _outcome(None, -1, "failure", _("Failure"), _FAILS),
                _outcome(0, None, "success", _("Success"), _WORKS),
            ],
        }
    ],
}
_FUDGE = {
    "advice": _("Give one stat 3, two stats 2, one 1 and one 0."),
    "stats": _stats(-2, 6, _("Nerve"), _("Force"), _("Agility"), _("Wits"), _("Charm")),
    "checks": [
        {
            "name": _("Take a risk"),
            "text": _("An easy task has difficulty 0, a fair one 2, and a hard one 4."),
            "dice": 4,
            "die": FUDGE,
            "difficulty": 2,
            "modifier": True,
            "outcomes": [
                _outcome(None, -1, "failure", _("Failure"), _FAILS),
                _outcome(0, 0, "mixed", _("A tie"), _COSTS),
                _outcome(1, 2, "success", _("Success"), _WORKS),
                _outcome(3, None, "brilliant", _("Great success"), _SHINES),
            ],
        }
    ],
}

PRESETS = (
    Preset(
        "two_dice",
        _("Two dice"),
        _("2d6 plus a stat. 7 to 9 works at a cost, and 10 or more in full."),
        _TWO_DICE,
    ),
    Preset(
        "highest_die",
        _("Highest die"),
        _("As many d6 as the stat, and the highest counts. At 0, the lower of two."),
        _HIGHEST_DIE,
    ),
    Preset(
        "d20",
        _("A twenty-sided die"),
        _("d20 plus a stat against a difficulty, perhaps the better or worse of two."),
        _D20,
    ),
    Preset(
        "fudge",
        _("Fudge dice"),
        _("4dF plus a stat against a difficulty: under it, a tie, over it or far over."),
        _FUDGE,
    ),
)
