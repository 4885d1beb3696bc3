from games.rules.dice import COUNT
from games.rules.homebrew.presets.parts import Data, outcome, stats
from games.rules.rulebook import Translate


def rules(_: Translate) -> Data:
    nature, training, resolve = _("Inborn"), _("Trained"), _("Resolve")
    inborn = (_("Force"), _("Agility"), _("Stamina"), _("Wits"), _("Charm"), _("Nerve"))
    trained = (
        *(_("Athletics"), _("Fisticuffs"), _("Shooting"), _("Stealth"), _("Persuasion")),
        *(_("Deception"), _("Keen eye"), _("Mending"), _("The occult")),
    )
    digging = {"name": _("Dig deep"), "number": 1, "track": resolve, "change": -1}
    check = {
        "name": _("Take a risk"),
        "text": _("When it could go wrong, and that would matter."),
        "reading": COUNT,
        "dice": 0,
        "die": "d10",
        "hit": 7,
        "stat": nature,
        "second": training,
        "explodes": True,
        "cancels": 1,
        "modifier": True,
        "choices": [{"name": digging["name"], "options": [digging]}],
        "outcomes": [
            outcome(
                _, None, -1, "failure", _("Disaster"), text=_("It fails, and the worst happens.")
            ),
            outcome(_, 0, 0, "failure", _("Failure")),
            outcome(_, 1, 1, "mixed", _("At a cost")),
            outcome(_, 2, 4, "success", _("Success")),
            outcome(_, 5, None, "brilliant", _("Great success")),
        ],
    }
    contest = {"name": _("Contest"), "text": _("When someone is set against you.")}
    return {
        "advice": _(
            "Add three points to what is inborn, and share out twelve among what is trained."
        ),
        "groups": [
            {"name": nature, "stats": stats(1, 5, *inborn, usual=2)},
            {"name": training, "stats": stats(0, 5, *trained)},
        ],
        "tracks": [
            {"name": _("Injuries"), "size": 7},
            {"name": resolve, "starts": "full", "refills": "chapter"}
            | {"size_formula": inborn[-1] + " + 2"},
        ],
        "checks": [check, check | contest | {"opposed": "target"}],
    }
