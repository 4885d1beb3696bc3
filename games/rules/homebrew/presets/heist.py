from games.rules.dice import HIGHEST
from games.rules.homebrew.presets.parts import Data, bonus, changes, outcome, stats
from games.rules.rulebook import Translate


def _group(_: Translate, name: str, resistance: str, *actions: str) -> Data:
    derived = {"name": resistance, "formula": _("count(%(group)s)") % {"group": name}}
    return {"name": name, "stats": [*stats(0, 4, *actions), derived]}


def _option(name: str, *texts: tuple[str, str]) -> Data:
    return {"name": name, "texts": [{"outcome": which, "text": text} for which, text in texts]}


def _action(_: Translate) -> Data:
    bad, cost, full = _("Bad outcome"), _("At a cost"), _("Full success")
    danger = [
        _option(
            _("middling"),
            (bad, _("It fails, and you are hurt or found out.")),
            (cost, _("You are hurt, or something goes wrong.")),
        ),
        _option(
            _("slight"),
            (bad, _("It fails, but you can still back away.")),
            (cost, _("There is a small snag.")),
        ),
        _option(
            _("grave"),
            (bad, _("It fails, and the worst happens.")),
            (cost, _("You are badly hurt, or in deep trouble.")),
        ),
    ]
    effect = [
        _option(name, (cost, text), (full, text))
        for name, text in (
            (_("ordinary"), _("You get what you were after.")),
            (_("partial"), _("You get only a part of it.")),
            (_("great"), _("You get it, and more besides.")),
        )
    ]
    push = {"name": _("Push yourself"), "dice": 1, "track": _("Stress"), "change": 2}
    trouble = {"kind": "clock", "clock": _("Trouble brewing")}
    return {
        "name": _("Take a risk"),
        "text": _("When it could go wrong, and that would matter."),
        "reading": HIGHEST,
        "dice": 0,
        "critical": True,
        "choices": [
            {"name": _("Danger"), "by": "gm", "options": danger},
            {"name": _("Effect"), "by": "gm", "options": effect},
            {"name": _("Push yourself"), "options": [push]},
        ],
        "help": [{"name": _("A helping hand"), "dice": 1, "track": _("Stress"), "change": 1}],
        "offers": True,
        "outcomes": [
            outcome(_, 1, 3, "failure", bad, trouble | {"by": 2}, changes(_("Heat"), 1)),
            outcome(_, 4, 5, "mixed", cost, trouble | {"by": 1}),
            outcome(_, 6, 6, "success", full),
            outcome(_, 7, 7, "brilliant", _("Critical success")),
        ],
    }


def _resistance(_: Translate) -> Data:
    price, relief = changes(_("Stress"), _("6 - result")), changes(_("Stress"), -1)
    lessened = _("What the GM told is lessened, or does not happen. Say how.")
    return {
        "name": _("Resist"),
        "text": _(
            "When you refuse a consequence. It always works, and the dice say at what price."
        ),
        "reading": HIGHEST,
        "dice": 0,
        "stat": "=",
        "critical": True,
        "outcomes": [
            outcome(_, 1, 6, "mixed", _("Resisted"), price, text=lessened, narrator="player"),
            outcome(_, 7, 7, "brilliant", _("Shrugged off"), relief, text=lessened),
        ],
    }


def rules(_: Translate) -> Data:
    heat, coin, standing = _("Heat"), _("Coin"), _("Reputation in town")
    pool = {"reading": HIGHEST, "dice": 0}
    casing = {
        "name": _("Case the place"),
        "text": _("When you take the time to watch before you move."),
        "stat": _("Observe"),
        "outcomes": [
            outcome(_, 1, 3, "failure", _("Bad outcome"), changes(heat, 1)),
            outcome(_, 4, 6, "success", _("Success"), bonus(1), text=_("You spot a weak point.")),
        ],
    }
    hiding = {
        "name": _("Lie low"),
        "text": _("When the crew keeps its head down between jobs."),
        "stat": standing,
        "outcomes": [
            outcome(_, 1, 3, "mixed", _("At a cost"), changes(heat, -1), changes(coin, -1)),
            outcome(_, 4, 6, "success", _("Success"), changes(heat, "-1d3")),
        ],
    }
    return {
        "advice": _("Share out seven dice, with no more than two in one stat."),
        "groups": [
            _group(_, _("Body"), _("Toughness"), _("Sneak"), _("Brawl"), _("Pilfer"), _("Smash")),
            _group(_, _("Head"), _("Alertness"), _("Observe"), _("Recall"), _("Shadow"), _("Rig")),
            _group(
                _, _("Tongue"), _("Composure"), _("Bluff"), _("Coax"), _("Browbeat"), _("Mingle")
            ),
        ],
        "tracks": [
            {"name": _("Stress"), "size": 9, "refills": "chapter"},
            {"name": _("Injuries"), "size": 3},
        ],
        "shared": {
            "name": _("The crew"),
            "stats": stats(0, 4, standing, usual=1),
            "tracks": [{"name": coin, "size": 8, "start_formula": "2"}, {"name": heat, "size": 9}],
        },
        "checks": [_action(_), _resistance(_), pool | casing, pool | hiding],
    }
