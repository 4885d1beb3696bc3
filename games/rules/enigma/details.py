"""The figures that Enigma's templates show: pending checks and their odds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from games.rules.enigma import dice
from games.rules.enigma.rolling import lead_of, step_check
from games.rules.enigma.state import own
from games.rules.moves import Option
from games.rules.ruleset import Details
from games.rules.state import Play


def status(play: Play) -> Details:
    in_open_phase = play.conflict and not play.conflict.locked
    leads = [lead_of(play, side) for side in play.fight.sides] if in_open_phase else []
    return {
        "checks": [
            {"check": c, "attempt": dice.Attempt.of(play, c)}
            for c in own(play).checks
            if c.hero in play.heroes
        ],
        "leads": [lead.hero for lead in leads if lead],
    }


def _skills(play: Play, hero: int, *also: str) -> dict[str, int | None]:
    """A hero's skills with their levels or, for the GM, the names of everyone's."""
    if hero in play.heroes:
        return {**dict.fromkeys(also), **{s.name: s.rating for s in play.heroes[hero].skills}}
    return dict.fromkeys(skill.name for other in play.heroes.values() for skill in other.skills)


def details(play: Play, option: Option, values: Mapping[str, Any]) -> Details:
    others = [hero.id for hero in play.heroes.values() if hero.able and hero.id != option.seat]
    match option.kind:
        case "propose" | "call":
            return {"others": others, "skills": _skills(play, option.seat)}
        case "agree":
            check = own(play).check(option.ref)
            terms = {"skill": check.skill, "difficulty": check.difficulty, "gear": check.gear}
            return {
                "check": check,
                "others": [hero for hero in others if hero != check.hero],
                "skills": _skills(play, check.hero, check.skill),
                "starting": {**terms, "helpers": [*check.helpers, *check.asked]},
            }
        case "roll":
            check = own(play).check(option.ref)
            return {"check": check, "attempts": dice.attempts(play, check)}
        case "help" | "cancel_check":
            return {"check": own(play).check(option.ref)}
        case "rewind_check":
            return {"check": next(p.check for p in own(play).rolled if p.check.id == option.ref)}
        case "declare" | "orders":
            return {
                "skills": _skills(play, option.seat),
                "attempt": _planned(play, option.seat, values),
            }
    return {}


def _planned(play: Play, hero: int, values: Mapping[str, Any]) -> dice.Attempt | None:
    part = play.fight.part(hero)
    if part is None or play.fight.terms is None:
        return None
    attempts = dice.attempts(
        play, step_check(play, replace(part, skill=str(values.get("skill", ""))))
    )
    return next((a for a in attempts if str(a.effort) == str(values.get("effort"))), attempts[0])
