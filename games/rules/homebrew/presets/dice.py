"""The four plain starting points: a few stats and one check."""

from games.rules.dice import HIGHEST
from games.rules.homebrew.checks import FUDGE
from games.rules.homebrew.presets.parts import Data, outcome, stats
from games.rules.rulebook import Translate


def two_dice(_: Translate) -> Data:
    return {
        "advice": _("Give one stat 2, two stats 1, one 0 and one -1."),
        "stats": stats(-1, 3, _("Nerve"), _("Force"), _("Wits"), _("Charm"), _("Instinct")),
        "checks": [
            {
                "name": _("Take a risk"),
                "text": _("When it could go wrong, and that would matter."),
                "modifier": True,
                "outcomes": [
                    outcome(_, None, 6, "failure", _("A miss")),
                    outcome(_, 7, 9, "mixed", _("At a cost")),
                    outcome(_, 10, None, "success", _("Full success")),
                ],
            }
        ],
    }


def highest_die(_: Translate) -> Data:
    return {
        "advice": _("Share out five dice, with no more than two in one stat."),
        "stats": stats(0, 4, _("Force"), _("Stealth"), _("Wits"), _("Charm")),
        "checks": [
            {
                "name": _("Take a risk"),
                "text": _("When it could go wrong, and that would matter."),
                "reading": HIGHEST,
                "dice": 0,
                "critical": True,
                "modifier": True,
                "outcomes": [
                    outcome(_, 1, 3, "failure", _("Bad outcome")),
                    outcome(_, 4, 5, "mixed", _("Partial success")),
                    outcome(_, 6, 6, "success", _("Full success")),
                    outcome(_, 7, 7, "brilliant", _("Critical success")),
                ],
            }
        ],
    }


def d20(_: Translate) -> Data:
    return {
        "advice": _("Give one stat 3, one 2, one 1 and one -1."),
        "stats": stats(-5, 10, _("Force"), _("Agility"), _("Wits"), _("Charm")),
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
                    outcome(_, None, -1, "failure", _("Failure")),
                    outcome(_, 0, None, "success", _("Success")),
                ],
            }
        ],
    }


def fudge(_: Translate) -> Data:
    return {
        "advice": _("Give one stat 3, two stats 2, one 1 and one 0."),
        "stats": stats(-2, 6, _("Nerve"), _("Force"), _("Agility"), _("Wits"), _("Charm")),
        "checks": [
            {
                "name": _("Take a risk"),
                "text": _("An easy task has difficulty 0, a fair one 2, and a hard one 4."),
                "dice": 4,
                "die": FUDGE,
                "difficulty": 2,
                "modifier": True,
                "outcomes": [
                    outcome(_, None, -1, "failure", _("Failure")),
                    outcome(_, 0, 0, "mixed", _("A tie")),
                    outcome(_, 1, 2, "success", _("Success")),
                    outcome(_, 3, None, "brilliant", _("Great success")),
                ],
            }
        ],
    }
