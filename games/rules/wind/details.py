from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from games.rules import odds
from games.rules.dice import Pool
from games.rules.moves import Option
from games.rules.ruleset import OrdersPreset
from games.rules.state import Hero, Part, Play, Skill
from games.rules.wind import chances, dice, prospects
from games.rules.wind.chances import Ladder, PhaseChances
from games.rules.wind.risks import Risk, risk_of
from games.rules.wind.state import (
    PHASES,
    REPEAT,
    SAME_SKILL,
    Fighter,
    current_round,
    stake,
    wind_left,
    wind_state,
)
from games.rules.wind.step import dice_lost, pool_now, rollable
from games.rules.wind.words import PLAIN_PRESETS, PRESETS


@dataclass(frozen=True)
class Rung:
    phase: str
    harm: str
    lit: bool


@dataclass(frozen=True)
class Progress:
    heroes: tuple[int, ...]
    got: int
    need: int

    @property
    def short(self) -> int:
        return max(0, self.need - self.got)


@dataclass(frozen=True)
class Status:
    rungs: tuple[Rung, ...]
    progress: tuple[Progress, ...]
    stake: int

    @property
    def repeat(self) -> str:
        return next((rung.phase for rung in self.rungs[REPEAT:] if rung.lit), "")


@dataclass(frozen=True)
class SkillNow:
    skill: Skill
    pool: Pool
    hitting: range

    @property
    def has_failed(self) -> bool:
        return any(part.reason == "failure" for part in self.pool.parts)

    @property
    def order(self) -> str:
        return f"roll:{self.skill.name}"


@dataclass(frozen=True)
class Choice(SkillNow):
    alone: Fraction  # The chance that this skill's roll succeeds without help from allies.
    chances: PhaseChances


@dataclass(frozen=True)
class Opposition:
    unopposed: bool
    rivals_to_act: bool
    challenged: bool


@dataclass(frozen=True)
class RollDetails(Opposition):
    choices: tuple[Choice, ...]
    phase: str
    risk: Risk
    short: int
    allies: tuple[int, ...]
    hopeless: bool
    talent_waits: bool

    @property
    def harms_ahead(self) -> tuple[str, ...]:
        return self.risk.harms[PHASES.index(self.phase) :]

    @property
    def must_fail(self) -> bool:
        return all(choice.chances.harm == 1 and not choice.chances.win for choice in self.choices)

    @property
    def may_harm(self) -> bool:
        return any(choice.chances.harm for choice in self.choices)


@dataclass(frozen=True)
class SharedOdds:
    heroes: tuple[int, ...]
    chance: Fraction


@dataclass(frozen=True)
class RollTogether:
    """A roll whose odds are `SharedOdds`. Nothing here changes when an ally rolls."""

    choices: tuple[SkillNow, ...]
    phase: str
    risk: Risk
    talent_waits: bool

    shares_odds = may_harm = True

    @property
    def harms_ahead(self) -> tuple[str, ...]:
        return self.risk.harms[PHASES.index(self.phase) :]


@dataclass(frozen=True)
class StopDetails(Opposition):
    alone: bool
    hopeless: bool


@dataclass(frozen=True)
class WindRollDetails:
    chance: Fraction
    stake: int
    retires: bool


@dataclass(frozen=True)
class PlanDetails:
    skills: tuple[SkillNow, ...]
    presets: tuple[OrdersPreset, ...]
    risk: Risk
    ladder: Ladder | None = None
    allies: int = 0

    @property
    def is_out_of_reach(self) -> bool:
        ladders = (preset.odds for preset in self.presets if isinstance(preset.odds, Ladder))
        return self.ladder is not None and not any(each.win for each in (self.ladder, *ladders))


def status(play: Play) -> Status | None:
    if play.conflict is None or play.conflict.terms is None:
        return None
    running = wind_state(play).round
    rungs = tuple(
        Rung(phase, harm, lit=running is not None and running.phase == index)
        for index, (phase, harm) in enumerate(zip(PHASES, risk_of(play.fight).harms, strict=True))
    )
    progress = tuple(
        Progress(play.fight.heroes_by_side[side], running.total(side) if running else 0, need)
        for side, need in enumerate(play.terms.needs)
    )
    return Status(rungs, progress, stake(play))


def details(play: Play, option: Option, values: Mapping[str, Any]) -> object:
    match option.kind:
        case "roll":
            return _roll(play, option.seat)
        case "declare" | "orders":
            return _plan(play, option.seat, values)
        case "wind_roll":
            owed = (f for f in wind_state(play).owed if f.hero == option.seat)
            fall = next(fall for fall in owed if fall.step == option.target_id)
            wind = wind_left(play.heroes[fall.hero])
            chance = Fraction(wind, dice.SIDES)
            return WindRollDetails(chance, min(fall.stake, wind), retires=fall.stake >= wind)
        case "stop":
            me = _fighter(play, option.seat)
            alone = current_round(play).standing(me.side) == [me]
            hopeless = prospects.is_hopeless(play, me.side)
            return StopDetails(**vars(_opposition(play, me)), alone=alone, hopeless=hopeless)
    return None


def _skill_now(play: Play, hero: int, skill: Skill) -> SkillNow:
    hitting = dice.hitting_faces(skill.rating, play.fight.settings)
    return SkillNow(skill, pool_now(play, hero, skill), hitting)


def _spread(play: Play, hero: int, skill: Skill) -> odds.Spread:
    return dice.spread(pool_now(play, hero, skill).size, skill.rating, play.fight.settings)


def _declared_skill(play: Play, hero: int) -> Skill | None:
    part = play.fight.part(hero)
    return play.heroes[hero].skill(part.skill) if part and part.declared else None


def _best_skill(play: Play, hero: int, skills: Iterable[Skill]) -> Skill | None:
    return max(skills, key=lambda s: odds.at_least(_spread(play, hero, s), 1), default=None)


def assumed_skill(play: Play, hero: int) -> Skill | None:
    """The skill that odds assume a hero will roll: the declared one if usable, else the best."""
    skills, declared = rollable(play, hero), _declared_skill(play, hero)
    return declared if declared in skills else _best_skill(play, hero, skills)


def _fighter(play: Play, hero: int) -> Fighter:
    fighter = current_round(play).fighter(hero)
    assert fighter is not None
    return fighter


def _expected(play: Play, fighters: Iterable[Fighter]) -> list[odds.Spread]:
    spreads: list[odds.Spread] = []
    for fighter in fighters:
        if not fighter.deciding:
            spreads.append({fighter.successes: Fraction(1)})
        elif skill := assumed_skill(play, fighter.hero):
            spreads.append(_spread(play, fighter.hero, skill))
    return spreads


def _opposition(play: Play, me: Fighter) -> Opposition:
    rivals = current_round(play).standing(1 - me.side)
    return Opposition(
        unopposed=play.fight.duel and not rivals,
        rivals_to_act=any(rival.deciding for rival in rivals),
        challenged=me.side == 1,
    )


def shared_odds(play: Play) -> SharedOdds | None:
    """The chance of a step in doubt, while several allies must roll and none has a choice."""
    running = wind_state(play).round
    if running is None or play.fight.duel:
        return None
    heroes = tuple(fighter.hero for fighter in running.standing(0) if fighter.deciding)
    if len(heroes) < 2 or any(len(rollable(play, hero)) != 1 for hero in heroes):
        return None
    chance = odds.at_least(odds.combine(_expected(play, running.standing(0))), play.terms.needs[0])
    return SharedOdds(heroes, chance) if 0 < chance < 1 else None


def _roll(play: Play, hero: int) -> RollDetails | RollTogether:
    running, me, needs = current_round(play), _fighter(play, hero), play.terms.needs
    phase, risk = PHASES[running.phase], risk_of(play.fight)
    talent_waits = play.talent_awaits_gm(play.fight.step, hero)
    if shared_odds(play):
        skills = tuple(_skill_now(play, hero, skill) for skill in rollable(play, hero))
        return RollTogether(skills, phase, risk, talent_waits)
    allies = [fighter for fighter in running.standing(me.side) if fighter != me]
    ours, theirs = _expected(play, allies), _expected(play, running.standing(1 - me.side))
    short = prospects.shortfall(play, me.side)

    def choice(skill: Skill) -> Choice:
        mine = _spread(play, hero, skill)
        total = odds.combine([mine, *ours])
        if play.fight.duel:
            rivals = odds.combine(theirs) if theirs else None
            outcome = chances.in_a_duel(total, rivals, me.side, needs, running.phase)
        else:
            outcome = chances.against_the_gm(total, needs[0], running.phase)
        alone = odds.at_least(mine, short)
        return Choice(**vars(_skill_now(play, hero, skill)), alone=alone, chances=outcome)

    return RollDetails(
        **vars(_opposition(play, me)),
        choices=tuple(sorted(map(choice, rollable(play, hero)), key=lambda c: -c.chances.win)),
        phase=phase,
        risk=risk,
        short=short,
        allies=tuple(ally.hero for ally in allies if ally.deciding),
        hopeless=prospects.is_hopeless(play, me.side),
        talent_waits=talent_waits,
    )


def _plan(play: Play, hero_id: int, values: Mapping[str, Any]) -> PlanDetails:
    hero, part = play.heroes[hero_id], play.part_of(hero_id)
    skills = tuple(_skill_now(play, hero_id, skill) for skill in hero.skills)
    every = (OrdersPreset.among(values, *preset) for preset in PRESETS)
    presets = tuple(p for place, p in enumerate(every) if place < PLAIN_PRESETS or p.chosen)
    if play.fight.terms is None or play.fight.locked:
        return PlanDetails(skills, presets, risk_of(play.fight))
    allies = list(roll_plans(play, [ally for ally in play.present(part.side) if ally != part]))
    rivals = list(roll_plans(play, play.active(1 - part.side)))

    def ladder(orders: Mapping[str, Any]) -> Ladder:
        mine = _plan_of(play, hero_id, _ordered(hero, str(values.get("skill", "")), orders))
        return chances.ladder(
            mine, allies, play.terms.needs, play.fight.settings, rivals, part.side
        )

    presets = tuple(
        replace(preset, odds=ladder(preset.values)) if preset.values["at_lock"] else preset
        for preset in presets
    )
    return PlanDetails(skills, presets, risk_of(play.fight), ladder(values), len(allies))


def _ordered(hero: Hero, declared: str, orders: Mapping[str, Any]) -> tuple[Skill, ...]:
    repeats = [str(orders.get(phase, "")) for phase in PHASES[1:]]
    names = [declared, *(declared if o == SAME_SKILL else o.partition("roll:")[2] for o in repeats)]
    chosen: list[Skill] = []
    while names and (skill := hero.skill(names.pop(0))):
        chosen.append(skill)
    return tuple(chosen)


def roll_plans(play: Play, parts: list[Part]) -> Iterator[dice.RollPlan]:
    """For estimating odds, assume that each hero rolls their declared skill, or else their best."""
    for hero in (play.heroes[part.hero] for part in parts):
        if skill := _declared_skill(play, hero.id) or _best_skill(play, hero.id, hero.skills):
            yield _plan_of(play, hero.id, (skill,) * len(PHASES))


def _plan_of(play: Play, hero: int, skills: tuple[Skill, ...]) -> dice.RollPlan:
    lost = dice_lost(play, play.heroes[hero])
    return dice.RollPlan(skills, lost, play.boosts_for(play.fight.step, hero))
