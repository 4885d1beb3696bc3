from games.rules.dice import UNDER
from games.rules.homebrew.presets.parts import Data, changes, outcome, stats
from games.rules.rulebook import Translate


def _skills(_: Translate) -> dict[str, dict[str, int]]:
    return {
        _("Action skills"): {
            _("Climbing"): 20,
            _("Swimming"): 20,
            _("Jumping"): 25,
            _("Dodging"): 25,
            _("Fisticuffs"): 30,
            _("Shooting"): 20,
            _("Throwing"): 20,
            _("Stealth"): 20,
            _("Riding"): 10,
            _("Driving"): 15,
        },
        _("Social skills"): {
            _("Persuasion"): 15,
            _("Deception"): 10,
            _("Intimidation"): 15,
            _("Flattery"): 15,
            _("Haggling"): 10,
            _("Etiquette"): 15,
            _("Disguise"): 5,
            _("Reading people"): 10,
            _("Streetwise"): 10,
            _("Performing"): 5,
        },
        _("Learned skills"): {
            _("History"): 10,
            _("Law"): 5,
            _("Medicine"): 1,
            _("Chemistry"): 1,
            _("Natural history"): 10,
            _("Folklore"): 10,
            _("The occult"): 5,
            _("Dead languages"): 1,
            _("Bookkeeping"): 5,
            _("Archive work"): 20,
        },
        _("Practical skills"): {
            _("Keen eye"): 25,
            _("Keen ear"): 25,
            _("Tracking"): 10,
            _("Finding the way"): 10,
            _("Survival"): 10,
            _("First aid"): 30,
            _("Mending"): 15,
            _("Lockpicking"): 1,
            _("Sleight of hand"): 10,
            _("Photography"): 5,
        },
    }


def _test(_: Translate, name: str, when: str, *effects: list[Data]) -> Data:
    """`effects` are those of its five outcomes, from the worst to the best."""
    outcomes = [
        outcome(_, None, None, "failure", _("Fumble"), totals="99-100"),
        outcome(_, None, -1, "failure", _("Failure")),
        outcome(_, 0, None, "success", _("Success")),
        outcome(_, None, None, "success", _("Strong success"), share="1/2"),
        outcome(_, None, None, "brilliant", _("Superb success"), share="1/5"),
    ]
    for each, own in zip(outcomes, effects, strict=False):
        each["effects"] = own
    dice = {"reading": UNDER, "dice": 1, "die": "d100", "advantage": True}
    return {"name": name, "text": when, "outcomes": outcomes, **dice}


def rules(_: Translate) -> Data:
    stamina, bulk, will = _("Stamina"), _("Bulk"), _("Willpower")
    health, sanity = _("Hit points"), _("Sanity")
    qualities = (
        _("Force"),
        stamina,
        bulk,
        _("Agility"),
        _("Wits"),
        _("Schooling"),
        _("Charm"),
        will,
    )
    groups = [
        {
            "name": name,
            "stats": [s for skill, n in own.items() for s in stats(0, 99, skill, usual=n)],
        }
        for name, own in _skills(_).items()
    ]
    horror = {
        "name": _("Face the horror"),
        "text": _("When you see what should not be."),
        "reading": UNDER,
        "dice": 1,
        "die": "d100",
        "stat": sanity,
        "outcomes": [
            outcome(_, None, -1, "failure", _("Shaken"), changes(sanity, "-1d6"))
            | {"text": _("For a moment you are not in command of yourself.")},
            outcome(_, 0, None, "success", _("Unshaken"), text=_("You keep your head.")),
        ],
    }
    blows = ([changes(health, by, "target")] for by in ("-1d4", "-1d6", "-2d6"))
    strike = _test(_, _("Strike a blow"), _("When you try to hurt someone."), [], [], *blows)
    contest = _test(_, _("Contest"), _("When someone is set against you."))
    return {
        "advice": _(
            "Give your first eight stats 30 to 80, and share out 250 points among the skills."
        ),
        "stats": stats(1, 99, *qualities, usual=50),
        "groups": groups,
        "tracks": [
            {"name": health, "starts": "full", "size_formula": f"({stamina} + {bulk}) / 10"},
            {"name": sanity, "size": 99, "starts": "full", "start_formula": will},
        ],
        "checks": [
            _test(_, _("Take a risk"), _("When it could go wrong, and that would matter."))
            | {"modifier": True},
            horror,
            contest | {"opposed": "target"},
            strike | {"stat": groups[0]["name"]},
        ],
    }
