from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from games.rules import odds
from games.rules.enigma import dice
from games.rules.enigma.rolling import lead_of, step_check
from games.rules.enigma.state import (
    Check,
    enigma_state,
    enigma_terms,
    free_effort,
    named_lead,
    orders_of,
    step_id_of,
)
from games.rules.enigma.words import PRESETS
from games.rules.moves import Option
from games.rules.names import distinct_names, find_name
from games.rules.ruleset import OrdersPreset, Values
from games.rules.state import Boost, Play

# A duel's side that does not roll always scores -1, so it loses to any roll.
NO_ROLL: odds.Spread = {-1: Fraction(1)}


@dataclass(frozen=True)
class Choice:
    """One amount of effort that the player could spend, with the resulting dice and odds."""

    attempt: dice.Attempt
    win: Fraction | None

    @property
    def impossible(self) -> bool:
        return self.attempt.impossible if self.win is None else not self.win


@dataclass(frozen=True)
class Pending:
    check: Check
    attempt: dice.Attempt


@dataclass(frozen=True)
class Status:
    checks: tuple[Pending, ...]
    leads: tuple[int, ...]
    gear: tuple[int, ...]


@dataclass(frozen=True)
class SkillOffered:
    name: str
    level: int | None  # None on a GM's form that is not for one particular hero.


@dataclass(frozen=True)
class Offer:
    skills: tuple[SkillOffered, ...]
    others: tuple[int, ...] = ()
    effort: int = 0
    check: Check | None = None
    choice: Choice | None = None
    presets: tuple[OrdersPreset, ...] = ()


@dataclass(frozen=True)
class AboutCheck:
    check: Check


@dataclass(frozen=True)
class Opposition(AboutCheck):
    rival: Check | None

    @property
    def unopposed(self) -> bool:
        return not self.check.difficulty and (self.rival is None or self.rival.stopped)

    @property
    def challenged(self) -> bool:
        return self.check.side == 1


@dataclass(frozen=True)
class RollDetails(Opposition):
    choices: tuple[Choice, ...]
    bought: tuple[Boost, ...]
    talent_waits: bool


def status(play: Play) -> Status:
    checks = [check for check in enigma_state(play).checks if check.hero in play.heroes]
    pending = tuple(Pending(check, dice.Attempt.of(play, check)) for check in checks)
    if play.conflict is None or play.conflict.locked:
        return Status(pending, (), ())
    sides = play.conflict.sides
    leads = tuple(filter(None, (_expected_lead(play, side) for side in sides)))
    gear = enigma_terms(play).gear[: len(sides)] if play.conflict.terms else ()
    return Status(pending, leads, gear if any(gear) else ())


def _expected_lead(play: Play, side: int) -> int:
    """The hero expected to roll for a side, or 0. One named by the GM need not have declared."""
    named = named_lead(play, side)
    if any(part.hero == named for part in play.present(side)):
        return named
    lead = lead_of(play, side)
    return lead.hero if lead else 0


def _skills(play: Play, hero: int, also: str = "") -> tuple[SkillOffered, ...]:
    """The skills a form offers: the hero's (for the GM, everyone's), then other known ones."""
    if hero in play.heroes:
        offered = [SkillOffered(skill.name, skill.rating) for skill in play.heroes[hero].skills]
    else:
        names = (skill.name for other in play.heroes.values() for skill in other.skills)
        offered = [SkillOffered(name, None) for name in distinct_names(names)]
    known = [skill.name for skill in offered]
    others = distinct_names(filter(None, (also, *play.context.skill_list)))
    return (*offered, *(SkillOffered(name, 0) for name in others if not find_name(name, known)))


def starting_values(play: Play, option: Option) -> Values:
    if option.kind == "declare" and not play.part_of(option.seat).declared:
        # The form repeats the hero's last declaration. If they can no longer afford the effort
        # points that it spent, start that field at 0.
        habit = play.habit_of(option.seat)
        spent = getattr(habit and habit.orders, "effort", 0) > free_effort(play, option.seat)
        return {"effort": 0} if spent else {}
    if option.kind not in ("agree", "roll"):
        return {}
    check = enigma_state(play).check(option.target_id)
    if option.kind == "roll":
        meant = check.effort if check.side is None else orders_of(play.part_of(check.hero)).effort
        return {"effort": meant if meant < len(dice.attempts(play, check)) else 0}
    offered = (skill.name for skill in _skills(play, check.hero, check.skill))
    return {
        "skill": find_name(check.skill, offered),
        "difficulty": check.difficulty,
        "gear": check.gear,
        "helpers": sorted(check.helpers + check.asked),
    }


def details(play: Play, option: Option, values: Mapping[str, Any]) -> object:
    state, seat = enigma_state(play), option.seat
    others = tuple(hero for hero in play.able if hero != seat)
    match option.kind:
        case "call":
            return Offer(_skills(play, seat), others)
        case "propose":
            return Offer(_skills(play, seat), others, free_effort(play, seat))
        case "agree":
            check = state.check(option.target_id)
            helpers = tuple(hero for hero in others if hero != check.hero)
            return Offer(_skills(play, check.hero, check.skill), helpers, check=check)
        case "declare" | "orders":
            choice = _planned(play, seat, values)
            effort, presets = free_effort(play, seat), _presets(play, seat, values)
            return Offer(_skills(play, seat), effort=effort, choice=choice, presets=presets)
        case "roll":
            return _roll(play, state.check(option.target_id))
        case "stop":
            check = next(check for check in state.step_checks if check.hero == seat)
            return Opposition(check, _rival(play, check))
        case "help" | "cancel_check":
            return AboutCheck(state.check(option.target_id))
        case "rewind_check":
            return AboutCheck(next(p.check for p in state.rolled if p.check.id == option.target_id))
    return None


def _rival(play: Play, check: Check) -> Check | None:
    if check.difficulty:
        return None
    side = 1 - (check.side or 0)
    if play.fight.locked:
        return next((other for other in enigma_state(play).step_checks if other.side == side), None)
    lead = lead_of(play, side)
    return step_check(play, lead) if lead else None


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


def _roll(play: Play, check: Check) -> RollDetails:
    choices = tuple(_choices(play, check))
    return RollDetails(
        check,
        _rival(play, check),
        choices,
        bought=tuple(boost for boost in choices[0].attempt.boosts if boost.cost),
        talent_waits=play.talent_awaits_gm(step_id_of(play, check), *check.team),
    )


def _planned(play: Play, hero: int, values: Mapping[str, Any]) -> Choice | None:
    part = play.fight.part(hero)
    if part is None or play.fight.terms is None:
        return None
    check = step_check(play, replace(part, skill=str(values.get("skill", ""))))
    if not check.difficulty and _rival(play, check) is None:
        return None  # A duel's odds are unknown until the other side has a hero to roll for it.
    choices = _choices(play, check)
    wanted = str(values.get("effort"))
    return next((c for c in choices if str(c.attempt.effort) == wanted), choices[0])


def _presets(play: Play, hero: int, values: Mapping[str, Any]) -> tuple[OrdersPreset, ...]:
    presets = (OrdersPreset.among(values, *preset) for preset in PRESETS)
    return tuple(
        replace(preset, odds=_planned(play, hero, {**values, **preset.values}))
        for preset in presets
        if preset.values["effort"] <= free_effort(play, hero)
    )
