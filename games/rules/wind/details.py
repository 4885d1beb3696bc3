"""The figures that Wind's templates show: pools, odds and the risk ladder."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

from games.rules import odds
from games.rules.moves import Option
from games.rules.ruleset import Details
from games.rules.state import Part, Play, Skill
from games.rules.wind import chances, dice
from games.rules.wind.state import (
    HARMS,
    PHASES,
    REPEAT,
    SECOND_REPEAT,
    Fighter,
    current_round,
    wind_state,
)
from games.rules.wind.step import pool_now, rollable


def status(play: Play) -> Details:
    if play.conflict is None:
        return {}
    running, terms = wind_state(play).round, play.conflict.terms
    return {
        "rungs": [
            {"phase": phase, "harm": harm, "lit": running is not None and running.phase == index}
            for index, (phase, harm) in enumerate(zip(PHASES, HARMS, strict=True))
        ],
        "progress": [
            {"side": side, "need": need, "got": running.total(side) if running else 0}
            for side, need in enumerate(terms.needs if terms else ())
        ],
        "stopped": [fighter.hero for fighter in running.fighters if fighter.stopped]
        if running
        else [],
    }


def details(play: Play, option: Option, values: Mapping[str, Any]) -> Details:
    match option.kind:
        case "roll":
            return _roll(play, option.seat)
        case "declare" | "orders":
            return _plan(play, option.seat, values)
        case "wind_roll":
            fall = next(
                f
                for f in wind_state(play).owed
                if (f.hero, f.step) == (option.seat, option.target_id)
            )
            wind = play.heroes[fall.hero].wind
            return {
                "stake": min(fall.stake, wind),
                "retires": fall.stake >= wind,
                "chance": Fraction(wind, dice.SIDES),
            }
        case "stop":
            me = _fighter(play, option.seat)
            return {"alone": current_round(play).standing(me.side) == [me], **_duel(play, me)}
    return {}


def _spread(play: Play, hero: int, skill: Skill) -> odds.Spread:
    return dice.spread(pool_now(play, hero, skill).size, skill.rating, play.fight.settings)


def _declared_skill(play: Play, hero: int) -> Skill | None:
    part = play.fight.part(hero)
    return play.heroes[hero].skill(part.skill) if part and part.declared else None


def _best_skill(play: Play, hero: int, skills: Iterable[Skill]) -> Skill | None:
    return max(skills, key=lambda s: odds.at_least(_spread(play, hero, s), 1), default=None)


def assumed_skill(play: Play, hero: int) -> Skill | None:
    """What another who has yet to act is expected to roll: the declared skill, if it has dice."""
    skills, declared = rollable(play, hero), _declared_skill(play, hero)
    return declared if declared in skills else _best_skill(play, hero, skills)


def _fighter(play: Play, hero: int) -> Fighter:
    fighter = current_round(play).fighter(hero)
    assert fighter is not None
    return fighter


def _expected(play: Play, fighters: Iterable[Fighter]) -> list[odds.Spread]:
    """The successes of each who has rolled in this phase, or is expected to."""
    spreads: list[odds.Spread] = []
    for fighter in fighters:
        if not fighter.deciding:
            spreads.append({fighter.successes: Fraction(1)})
        elif skill := assumed_skill(play, fighter.hero):
            spreads.append(_spread(play, fighter.hero, skill))
    return spreads


def _duel(play: Play, me: Fighter) -> Details:
    rivals = current_round(play).standing(1 - me.side)
    return {
        "unopposed": play.fight.duel and not rivals,
        "rivals_to_act": any(rival.deciding for rival in rivals),
        "challenged": me.side == 1,
    }


def _roll(play: Play, hero: int) -> Details:
    running, me, needs = current_round(play), _fighter(play, hero), play.terms.needs
    allies = [fighter for fighter in running.standing(me.side) if fighter != me]
    ours, theirs = _expected(play, allies), _expected(play, running.standing(1 - me.side))
    need = needs[me.side]
    if play.fight.duel:
        need = chances.to_beat(running.total(1 - me.side), me.side, needs)
    short = max(0, need - running.total(me.side))

    def choice(skill: Skill) -> Details:
        mine = _spread(play, hero, skill)
        total = odds.combine([mine, *ours])
        if play.fight.duel:
            rivals = odds.combine(theirs) if theirs else None
            outcome = chances.in_a_duel(total, rivals, me.side, needs, running.phase)
        else:
            outcome = chances.against_the_gm(total, need, running.phase)
        return {
            "skill": skill,
            "pool": pool_now(play, hero, skill),
            "hitting": dice.hitting_faces(skill.rating, play.fight.settings),
            "alone": odds.at_least(mine, short),
            "chances": outcome,
        }

    choices = sorted(map(choice, rollable(play, hero)), key=lambda c: -c["chances"].win)
    return {
        "choices": choices,
        "may_harm": any(c["chances"].harm for c in choices),
        "talent_waits": play.talent_awaits_gm(play.fight.step, hero),
        "short": short,
        "allies": sum(ally.deciding for ally in allies),
        "phase": PHASES[running.phase],
        "harm": HARMS[running.phase],
        "hopeless": _hopeless(play, me, short),
        **_duel(play, me),
    }


def _hopeless(play: Play, me: Fighter, short: int) -> bool:
    """Whether no skill and no luck could take the step, in this phase or a later one."""
    running = current_round(play)
    standing = running.standing(me.side)
    most_now = sum(
        max((pool_now(play, f.hero, skill).size for skill in rollable(play, f.hero)), default=0)
        for f in standing
        if f.deciding
    )
    if most_now >= short or any(use.talent.dice for use in play.talent_uses):
        return False
    if play.fight.duel:
        # Until the other side has its need, it may yet stop or fall.
        return running.total(1 - me.side) >= play.terms.needs[1 - me.side]
    if running.phase == SECOND_REPEAT:
        return True
    heroes = [play.heroes[fighter.hero] for fighter in standing]
    new_wounds = 1 if running.phase == REPEAT else 0
    most_later = sum(
        max((dice.pool(s, len(hero.wounds) + new_wounds, 0).size for s in hero.skills), default=0)
        for hero in heroes
    )
    return most_later < play.terms.needs[me.side]


def _plan(play: Play, hero_id: int, values: Mapping[str, Any]) -> Details:
    hero, part = play.heroes[hero_id], play.fight.part(hero_id)
    assert part is not None
    shown: Details = {
        "skills": [
            {
                "skill": skill,
                "pool": pool_now(play, hero_id, skill),
                "order": f"roll:{skill.name}",
                "hitting": dice.hitting_faces(skill.rating, play.fight.settings),
            }
            for skill in hero.skills
        ]
    }
    if play.fight.terms is None or play.fight.locked:
        return shown
    names = [values.get("skill", "")]
    names += [str(values.get(phase, "")).partition("roll:")[2] for phase in PHASES[1:]]
    chosen: list[Skill] = []
    while names and (skill := hero.skill(names.pop(0))):
        chosen.append(skill)
    allies = _plans(play, [ally for ally in play.present(part.side) if ally != part])
    ladder = chances.ladder(
        _plan_of(play, hero_id, tuple(chosen)),
        allies,
        play.terms.needs,
        play.fight.settings,
        _plans(play, play.active(1 - part.side)),
        part.side,
    )
    return {**shown, "ladder": ladder, "allies": len(allies)}


def _plans(play: Play, parts: list[Part]) -> list[dice.RollPlan]:
    """Others are expected to keep to their declared skill or, until they declare, their best."""
    return [
        _plan_of(play, hero, (skill,) * len(PHASES))
        for hero in (part.hero for part in parts)
        if (
            skill := _declared_skill(play, hero)
            or _best_skill(play, hero, play.heroes[hero].skills)
        )
    ]


def _plan_of(play: Play, hero: int, skills: tuple[Skill, ...]) -> dice.RollPlan:
    return dice.RollPlan(
        skills, len(play.heroes[hero].wounds), play.boosts_for(play.fight.step, hero)
    )
