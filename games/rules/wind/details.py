"""The figures that Wind's templates show: pools, odds and the risk ladder."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from games.rules import odds
from games.rules.moves import Option
from games.rules.ruleset import Details
from games.rules.state import Play, Skill
from games.rules.wind import dice
from games.rules.wind.state import HARMS, PHASES, current_round, own
from games.rules.wind.step import pool_now, rollable


def status(play: Play) -> Details:
    if play.conflict is None:
        return {}
    running, terms = own(play).round, play.conflict.terms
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
            fall = next(f for f in own(play).owed if (f.hero, f.step) == (option.seat, option.ref))
            return {
                "stake": fall.stake,
                "chance": Fraction(play.heroes[fall.hero].wind, dice.SIDES),
            }
    return {}


def _spread(play: Play, hero: int, skill: Skill) -> odds.Spread:
    return dice.spread(pool_now(play, hero, skill).size, skill.rating, play.fight.settings)


def _declared_skill(play: Play, hero: int) -> Skill | None:
    part = play.fight.part(hero)
    return play.heroes[hero].skill(part.skill) if part and part.declared else None


def _best_skill(play: Play, hero: int) -> Skill | None:
    return max(
        play.heroes[hero].skills,
        key=lambda s: odds.at_least(_spread(play, hero, s), 1),
        default=None,
    )


def _roll(play: Play, hero: int) -> Details:
    running = current_round(play)
    me = running.fighter(hero)
    assert me is not None
    short = play.terms.needs[me.side] - running.total(me.side)
    allies = [
        _spread(play, fighter.hero, skill)
        for fighter in running.standing(me.side)
        if fighter.deciding and fighter != me and (skill := _declared_skill(play, fighter.hero))
    ]
    together = odds.combine(allies)
    choices: list[Details] = [
        {
            "skill": skill,
            "pool": pool_now(play, hero, skill),
            "hitting": dice.hitting_faces(skill.rating, play.fight.settings),
            "alone": odds.at_least(_spread(play, hero, skill), short),
            "together": odds.at_least(odds.combine([together, _spread(play, hero, skill)]), short),
        }
        for skill in rollable(play, hero)
    ]
    return {
        "choices": sorted(choices, key=lambda choice: -choice["together"]),
        "short": max(0, short),
        "allies": len(allies),
        "phase": PHASES[running.phase],
        "harm": HARMS[running.phase],
    }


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
    allies = [
        _plan_of(play, ally.hero, (skill,) * len(PHASES))
        for ally in play.present(part.side)
        if ally != part
        and (skill := _declared_skill(play, ally.hero) or _best_skill(play, ally.hero))
    ]
    need = play.terms.needs[part.side]
    ladder = dice.ladder(_plan_of(play, hero_id, tuple(chosen)), allies, need, play.fight.settings)
    return {**shown, "ladder": ladder, "allies": len(allies)}


def _plan_of(play: Play, hero: int, skills: tuple[Skill, ...]) -> dice.Plan:
    return dice.Plan(skills, len(play.heroes[hero].wounds), play.boosts_of(hero))
