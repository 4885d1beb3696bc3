from games.rules.homebrew.presets.parts import Data, bonus, changes, choose, outcome, stats
from games.rules.rulebook import Translate


def _move(_: Translate, name: str, when: str, stat: str, partly: Data, fully: Data) -> Data:
    return {
        "name": name,
        "text": when,
        "stat": stat,
        "modifier": True,
        "outcomes": [
            outcome(_, None, 6, "failure", _("A miss"), changes(_("Experience"), 1)),
            outcome(_, 7, 9, "mixed", _("At a cost")) | partly,
            outcome(_, 10, None, "success", _("Full success")) | fully,
        ],
    }


def _one_or_two(*lines: str, **more: object) -> tuple[Data, Data]:
    return choose(1, *lines) | more, choose(2, *lines) | more


def _for_everyone(_: Translate) -> list[Data]:
    blows = (_("You hurt them badly"), _("You drive them back"), _("You take something from them"))
    questions = (
        _("What here is not as it seems?"),
        _("Who is the real threat?"),
        _("What is the safest way on?"),
    )
    traded, clean = _one_or_two(*blows)
    answered = {"text": _("The GM answers truly."), "narrator": "gm", "effects": [bonus(1)]}
    return [
        _move(
            _,
            _("Take a risk"),
            _("When it could go wrong, and that would matter."),
            _("Nerve"),
            {},
            {},
        ),
        _move(
            _,
            _("Come to blows"),
            _("When you fight someone who fights back."),
            _("Force"),
            traded | {"effects": [changes(_("Injuries"), 1)]},
            clean,
        ),
        _move(
            _,
            _("Size things up"),
            _("When you stop to look closely."),
            _("Wits"),
            *_one_or_two(*questions, **answered),
        ),
        _move(
            _,
            _("Win them over"),
            _("When you ask for what they would rather keep."),
            _("Charm"),
            {},
            {},
        ),
        _move(
            _,
            _("Back someone up"),
            _("When you see what a friend needs before they do."),
            _("Instinct"),
            {"effects": [bonus(1, "target")]},
            {"effects": [bonus(2, "target")]},
        ),
    ]


def _role(_: Translate, name: str, text: str, values: str, *talents: tuple[str, str]) -> Data:
    names = (_("Nerve"), _("Force"), _("Wits"), _("Charm"), _("Instinct"))
    return {
        "name": name,
        "text": text,
        "picks": 1,
        "starts": [{"stat": s, "value": n} for s, n in zip(names, values.split(), strict=True)],
        "talents": [{"name": title, "text": what, "optional": True} for title, what in talents],
    }


def _shield(_: Translate) -> tuple[Data, list[Data]]:
    role = _role(
        _,
        _("The Shield"),
        _("You stand between your friends and whatever is coming."),
        "1 2 0 -1 1",
        (_("Old campaigner"), _("Wherever there are soldiers, one of them owes you a drink.")),
    )
    ways = (_("Nobody gets past you"), _("They turn on you alone"), _("You are not hurt"))
    hold = _move(
        _, _("Hold the line"), _("When you will not give way."), _("Force"), *_one_or_two(*ways)
    )
    dressing = _move(
        _,
        _("Field dressing"),
        _("When you patch someone up with what is at hand."),
        _("Nerve"),
        {"effects": [changes(_("Injuries"), -1, "target")]},
        {"effects": [changes(_("Injuries"), -2, "target")]},
    )
    return role, [hold, dressing | {"optional": True}]


def _seer(_: Translate) -> tuple[Data, list[Data]]:
    role = _role(
        _,
        _("The Seer"),
        _("You know things that nobody has told you."),
        "0 -1 1 1 2",
        (_("Light sleeper"), _("Nothing ever takes you by surprise at night.")),
    )
    signs = (_("What happened here?"), _("What is about to happen?"), _("Who is thinking of us?"))
    told = {"text": _("The GM answers truly."), "narrator": "gm"}
    omens = _move(
        _,
        _("Read the omens"),
        _("When you ask the world for a sign."),
        _("Instinct"),
        *_one_or_two(*signs, **told),
    )
    dream = _move(
        _,
        _("I dreamed of this"),
        _("When you recognise a moment that has not happened yet."),
        _("Wits"),
        {"effects": [bonus(1)]},
        {"effects": [bonus(2)]},
    )
    return role, [omens, dream | {"optional": True}]


def _fox(_: Translate) -> tuple[Data, list[Data]]:
    role = _role(
        _,
        _("The Fox"),
        _("You have never met a door or a person that stayed shut."),
        "1 -1 1 2 0",
        (
            _("Deep pockets"),
            _("Once in a scene, you turn out to have just the small thing needed."),
        ),
    )
    luck = (_("They believe it for long"), _("They tell you a secret"), _("They forget your face"))
    tale = _move(
        _, _("Spin a tale"), _("When you pass for someone else."), _("Charm"), *_one_or_two(*luck)
    )
    away = _move(_, _("Slip away"), _("When you would rather not be here."), _("Wits"), {}, {})
    return role, [tale, away | {"optional": True}]


def rules(_: Translate) -> Data:
    roles = [_shield(_), _seer(_), _fox(_)]
    own = (check | {"role": role["name"]} for role, checks in roles for check in checks)
    return {
        "advice": _(
            "Your role sets your stats. With five experience, clear it and ask for an advance."
        ),
        "stats": stats(-1, 3, _("Nerve"), _("Force"), _("Wits"), _("Charm"), _("Instinct")),
        "tracks": [{"name": _("Injuries"), "size": 6}, {"name": _("Experience"), "size": 5}],
        "roles": [role for role, _checks in roles],
        "checks": [*_for_everyone(_), *own],
    }
