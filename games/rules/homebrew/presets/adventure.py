from games.rules.homebrew.presets.parts import Data, changes, outcome, stats
from games.rules.rulebook import Translate


def _attack(_: Translate, health: str) -> Data:
    def damage(dice: str) -> Data:
        return changes(health, _("-max(1, %(dice)s + stat)") % {"dice": dice}, "target")

    return {
        "name": _("Attack"),
        "text": _("When you try to hurt someone."),
        "against": _("Defence"),
        "outcomes": [
            outcome(_, None, None, "failure", _("Fumble"), totals="1"),
            outcome(_, None, -1, "failure", _("A miss"), text=_("The blow does not land.")),
            outcome(_, 0, None, "success", _("A hit"), damage("1d8"), text=_("The blow lands.")),
            outcome(_, None, None, "brilliant", _("A critical hit"), damage("2d8"), totals="20")
            | {"text": _("The blow lands where it hurts most.")},
        ],
    }


def rules(_: Translate) -> Data:
    scores = {
        _("Force"): _("Force bonus"),
        _("Agility"): _("Agility bonus"),
        _("Stamina"): _("Stamina bonus"),
        _("Wits"): _("Wits bonus"),
        _("Instinct"): _("Instinct bonus"),
        _("Charm"): _("Charm bonus"),
    }
    _force, agility, stamina, wits, *_rest = scores.values()
    level, armour, health, bonuses = _("Level"), _("Armour"), _("Hit points"), _("Modifiers")
    derived = [{"name": name, "formula": f"({score} - 10) / 2"} for score, name in scores.items()]
    d20 = {"dice": 1, "die": "d20", "stat": bonuses, "advantage": True, "modifier": True}
    risk = {
        "name": _("Take a risk"),
        "text": _("An easy task has difficulty 8, a fair one 12, and a hard one 16."),
        "difficulty": 12,
        "outcomes": [
            outcome(_, None, -1, "failure", _("Failure")),
            outcome(_, 0, None, "success", _("Success")),
        ],
    }
    dressing = {
        "name": _("Field dressing"),
        "text": _("When you patch someone up with what is at hand."),
        "stat": wits,
        "outcomes": [
            outcome(_, None, 9, "failure", _("Failure")),
            outcome(_, 10, None, "success", _("Success"), changes(health, "1d6", "target")),
        ],
    }
    return {
        "advice": _(
            "Give your scores 16, 14, 13, 11, 10 and 8. Leather armour is 2, and mail is 4."
        ),
        "stats": [
            *stats(1, 10, level),
            *stats(0, 8, armour),
            {"name": _("Defence"), "formula": f"10 + {armour} + {agility}"},
        ],
        "groups": [
            {"name": _("Scores"), "stats": stats(3, 20, *scores, usual=10)},
            {"name": bonuses, "stats": derived},
        ],
        "tracks": [
            {"name": health, "starts": "full", "refills": "chapter"}
            | {"size_formula": f"5 + {level} * (5 + {stamina})"}
        ],
        "initiative": f"d20 + {agility}",
        "checks": [d20 | risk, d20 | _attack(_, health), d20 | dressing],
    }
