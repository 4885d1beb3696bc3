"""The figures that Enigma's templates show: pending checks and their odds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from games.rules import odds
from games.rules.enigma import dice
from games.rules.enigma.rolling import lead_of, step_check
from games.rules.enigma.state import Check, enigma_state, step_id_of
from games.rules.moves import Option
from games.rules.names import distinct_names, find_name
from games.rules.ruleset import Details
from games.rules.state import Play

NO_ROLL: odds.Spread = {-1: Fraction(1)}  # A side that does not roll scores below every roll.


@dataclass(frozen=True)
class Choice:
    """One amount of effort, and what rolling with it would come to."""

    attempt: dice.Attempt
    win: Fraction | None  # In a duel, the chance of taking the step.

    @property
    def impossible(self) -> bool:
        return self.attempt.impossible if self.win is None else not self.win


def status(play: Play) -> Details:
    in_open_phase = play.conflict and not play.conflict.locked
    sides = play.fight.sides if in_open_phase else ()
    return {
        "checks": [
            {"check": c, "attempt": dice.Attempt.of(play, c)}
            for c in enigma_state(play).checks
            if c.hero in play.heroes
        ],
        "leads": list(filter(None, (_expected_lead(play, side) for side in sides))),
    }


def _expected_lead(play: Play, side: int) -> int:
    """One whom the GM has named leads, even before they have declared."""
    named = play.fight.terms.leads[side] if play.fight.terms else 0
    if any(part.hero == named for part in play.present(side)):
        return named
    lead = lead_of(play, side)
    return lead.hero if lead else 0


def _skills(play: Play, hero: int, also: str = "") -> dict[str, int | None]:
    """A hero's skills with their levels or, for the GM, the names of everyone's."""
    if hero not in play.heroes:
        names = (skill.name for other in play.heroes.values() for skill in other.skills)
        return dict.fromkeys(distinct_names(names))
    levels: dict[str, int | None] = {s.name: s.rating for s in play.heroes[hero].skills}
    return {also: None, **levels} if also and not find_name(also, levels) else levels


def details(play: Play, option: Option, values: Mapping[str, Any]) -> Details:
    others = [hero.id for hero in play.heroes.values() if hero.able and hero.id != option.seat]
    match option.kind:
        case "call":
            return {"others": others, "skills": _skills(play, option.seat)}
        case "propose":
            effort = play.free_effort(option.seat)
            return {"others": others, "skills": _skills(play, option.seat), "effort": effort}
        case "agree":
            check = enigma_state(play).check(option.target_id)
            skills = _skills(play, check.hero, check.skill)
            return {
                "check": check,
                "others": [hero for hero in others if hero != check.hero],
                "skills": skills,
                "starting": {
                    "skill": find_name(check.skill, skills),
                    "difficulty": check.difficulty,
                    "gear": check.gear,
                    "helpers": sorted(check.helpers + check.asked),
                },
            }
        case "roll":
            return _roll(play, enigma_state(play).check(option.target_id))
        case "stop":
            check = next(
                check for check in enigma_state(play).step_checks if check.hero == option.seat
            )
            return _duel(play, check)
        case "help" | "cancel_check":
            return {"check": enigma_state(play).check(option.target_id)}
        case "rewind_check":
            return {
                "check": next(
                    p.check for p in enigma_state(play).rolled if p.check.id == option.target_id
                )
            }
        case "declare" | "orders":
            return {
                "skills": _skills(play, option.seat),
                "effort": play.free_effort(option.seat),
                "choice": _planned(play, option.seat, values),
            }
    return {}


def _rival(play: Play, check: Check) -> Check | None:
    """The other lead's check in a duel, as it is or as it would be at the lock."""
    side = 1 - (check.side or 0)
    if play.fight.locked:
        return next((other for other in enigma_state(play).step_checks if other.side == side), None)
    lead = lead_of(play, side)
    return step_check(play, lead) if lead else None


def _duel(play: Play, check: Check) -> Details:
    if check.difficulty:
        return {}
    rival = _rival(play, check)
    return {
        "unopposed": rival is None or rival.stopped,
        "rival": rival,
        "challenged": check.side == 1,
    }


def _choices(play: Play, check: Check) -> list[Choice]:
    attempts = dice.attempts(play, check)
    if check.difficulty:
        return [Choice(attempt, None) for attempt in attempts]
    rival = _rival(play, check)
    if rival is None or rival.stopped:
        theirs = NO_ROLL
    elif rival.successes is None:
        theirs = dice.Attempt.of(play, rival).successes
    else:
        theirs = {rival.successes: Fraction(1)}
    return [Choice(attempt, attempt.beats(theirs, check.side or 0)) for attempt in attempts]


def _roll(play: Play, check: Check) -> Details:
    choices = _choices(play, check)
    part = play.fight.part(check.hero) if check.side is not None else None
    meant = part.orders.effort if part else check.effort
    return {
        "check": check,
        "choices": choices,
        "bought": [boost for boost in choices[0].attempt.boosts if boost.cost],
        "talent_waits": play.talent_awaits_gm(step_id_of(play, check), *check.team),
        "starting": {"effort": meant if meant < len(choices) else 0},
        **_duel(play, check),
    }


def _planned(play: Play, hero: int, values: Mapping[str, Any]) -> Choice | None:
    part = play.fight.part(hero)
    if part is None or play.fight.terms is None:
        return None
    check = step_check(play, replace(part, skill=str(values.get("skill", ""))))
    if not check.difficulty and _rival(play, check) is None:
        return None  # There is nobody yet to measure it against.
    choices = _choices(play, check)
    wanted = str(values.get("effort"))
    return next((c for c in choices if str(c.attempt.effort) == wanted), choices[0])
