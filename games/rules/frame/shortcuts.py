"""One-tap versions of the moves that rule sets share, for the GM's remote control page."""

from collections.abc import Iterable

from games.rules.frame.open_phase import MOST_NEED
from games.rules.frame.ruleset import current_terms
from games.rules.moves import Option, Shortcut, Tap
from games.rules.ruleset import RuleSet, Values
from games.rules.state import GM, Play
from games.rules.translatable import Verbatim, _

_TEMPOS = {"whole": _("One step"), "combo": _("To two"), "action": _("To three")}
NEEDS_OFFERED = 5


def just_do(label: str, usual: bool = True) -> Shortcut:
    return Shortcut("", (Tap("", label, usual=usual),), {})


def dice(count: int, sides: int) -> str:
    return Verbatim(f"{count}d{sides}")


def numbers(values: Iterable[int], usual: int) -> tuple[Tap, ...]:
    return tuple(Tap(n, Verbatim(str(n)), usual=n == usual) for n in values)


def skills(play: Play, hero: int, usual: str = "") -> tuple[Tap, ...]:
    names = (skill.name for skill in play.heroes[hero].skills)
    return tuple(Tap(name, Verbatim(name), usual=name == usual) for name in names)


def declaration(play: Play, rules: RuleSet, hero: int, at_lock: bool) -> Shortcut:
    """One-tap buttons to declare a skill. They reset standing orders left from an earlier step,
    which could otherwise spend the hero's points without asking.
    """
    part = play.part_of(hero)
    orders = {} if part.declared else vars(rules.orders_type(at_lock=at_lock))
    return Shortcut("skill", skills(play, hero, part.skill if part.ready else ""), orders)


def terms(play: Play, rules: RuleSet, caption: str, most: int = MOST_NEED) -> Shortcut:
    if play.fight.duel:
        return just_do(_("Set the terms"))
    usual = current_terms(play, rules).needs[0]
    lowest = max(1, min(usual - NEEDS_OFFERED // 2, most - NEEDS_OFFERED + 1))
    needs = range(lowest, min(most + 1, lowest + NEEDS_OFFERED))
    return Shortcut("need", numbers(needs, usual), {}, caption)


def shortcut(play: Play, rules: RuleSet, option: Option, values: Values) -> Shortcut | None:
    match option.kind:
        case "start" if option.seat == GM:
            taps = tuple(Tap(key, _TEMPOS[key], usual=key == values["tempo"]) for key in _TEMPOS)
            return Shortcut("tempo", taps, {"risk": 0}, _("Start a conflict"))
        case "terms":
            return terms(play, rules, _("Successes needed"))
        case "declare":
            return declaration(play, rules, option.seat, at_lock=True)
        case "lock" if not play.undeclared():
            return just_do(_("Lock the phase"))
        case "lock":
            warning = _("Those who have not declared will count as having stopped.")
            return Shortcut(
                "", (Tap("", _("Lock without them")),), {"without_silent": True}, "", warning
            )
        case "consent":
            taps = (Tap(1, _("Accept")), Tap(0, _("Decline")))
            return Shortcut("agree", taps, {})
        case "stop":
            return just_do(_("Stop"), usual=False)
        case "cancel_check":
            return just_do(_("Cancel the check"), usual=False)
        case "narrate":
            return just_do(_("Told aloud"))
    return None
