"""Rolling in a step that the GM has locked: the initial roll and up to two repeats."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from games.rules.dice import Pool, count_hits
from games.rules.frame.conflict import Stop as BaseStop
from games.rules.frame.steps import finish_step
from games.rules.moves import Move
from games.rules.names import same_name
from games.rules.refusal import Refusal
from games.rules.state import GM, Boost, Hero, Play, Skill
from games.rules.tracks import Condition
from games.rules.translatable import _
from games.rules.turn import Turn
from games.rules.wind import dice
from games.rules.wind.risks import marks, risk_of
from games.rules.wind.state import (
    HARMS,
    INITIAL,
    PHASES,
    REPEAT,
    SECOND_REPEAT,
    WORDED_HARMS,
    Fall,
    Fighter,
    Round,
    WindCost,
    current_round,
    stake,
    wind_state,
    wounds,
)


def boosts_now(play: Play, hero: int) -> tuple[Boost, ...]:
    boosts = play.boosts_for(play.fight.step, hero)
    return boosts if boosts and initial_roll_ahead(play, hero) else ()


def dice_lost(play: Play, hero: Hero) -> int:
    return wounds(hero) + marks(hero, play.fight)


def pool_now(play: Play, hero: int, skill: Skill) -> Pool:
    running = wind_state(play).round
    fighter = running.fighter(hero) if running else None
    failures = sum(same_name(name, skill.name) for name in fighter.failed) if fighter else 0
    sheet, boosts = play.heroes[hero], boosts_now(play, hero)
    return dice.pool(skill, wounds(sheet), failures, boosts, marks(sheet, play.fight))


def rollable(play: Play, hero: int) -> list[Skill]:
    """The skills a hero may roll now. A step's first roll must use the declared one, if it can."""
    skills, part = play.heroes[hero].skills, play.fight.part(hero)

    def with_dice(among: Iterable[Skill]) -> list[Skill]:
        return [skill for skill in among if pool_now(play, hero, skill).size]

    if part and current_round(play).phase == INITIAL:
        return with_dice(s for s in skills if same_name(s.name, part.skill)) or with_dice(skills)
    return with_dice(skills)


def initial_roll_ahead(play: Play, hero: int) -> bool:
    """Whether a hero has yet to make a step's first roll, the only one that talents can boost."""
    if play.conflict is None or all(part.hero != hero for part in play.active()):
        return False
    if (running := wind_state(play).round) is None:
        return True
    fighter = running.fighter(hero)
    return running.phase == INITIAL and fighter is not None and fighter.deciding


def begin(turn: Turn) -> None:
    fighters = tuple(Fighter(p.hero, p.side, stopped=not p.declared) for p in turn.play.active())
    turn.set_ruleset_state(round=Round(fighters))
    _resolve(turn)


def stop(turn: Turn, hero: int) -> None:
    fighter = current_round(turn.play).fighter(hero)
    if fighter and not fighter.stopped:
        # A hero taken out of a step escapes its harm, so they also forfeit their successes.
        _set_fighter(turn, hero, stopped=True, successes=0)
        turn.announce("stopped", hero, turn.play.fight.step)
        _resolve(turn)


class Stop(BaseStop):
    rule = "W9"


class Roll(Move):
    kind, label, rule, urgency, prominent = "roll", _("Roll"), "W8", 0, True

    skill: str = ""

    def run(self, turn: Turn) -> None:
        play = turn.play
        skill = turn.hero(self.seat).skill(self.skill)
        if skill is None:
            raise Refusal("no_skill", _("Choose a skill from the sheet."))
        if not pool_now(play, self.seat, skill).size:
            raise Refusal("no_dice", _("That skill has no dice left. Pick another, or stop."))
        if skill not in rollable(play, self.seat):
            raise Refusal("not_declared", _("The initial roll uses the skill that you declared."))
        _throw(turn, self.seat, skill)
        _resolve(turn)


class OrderedRolls(Move):
    """All the rolls that standing orders make in a phase. It is judged only after the last."""

    kind = Roll.kind

    skills: tuple[tuple[int, Skill], ...] = ()

    def run(self, turn: Turn) -> None:
        for hero, skill in self.skills:
            _throw(turn, hero, skill)
        _resolve(turn)


def _throw(turn: Turn, hero: int, skill: Skill) -> None:
    play, conflict, pool = turn.play, turn.play.fight, pool_now(turn.play, hero, skill)
    faces = list(turn.dice(pool.size, dice.SIDES))
    read = dice.read(faces, skill.rating, conflict.settings)
    hitting = dice.hitting_faces(skill.rating, conflict.settings)
    throw = count_hits(dice.SIDES, faces, hitting, read)
    _set_fighter(turn, hero, rolled=skill.name, successes=throw.result)
    occasion = PHASES[current_round(play).phase]
    turn.announce_roll(hero, conflict.step, pool, throw, label=skill.name, occasion=occasion)
    if boosts := boosts_now(play, hero):
        turn.spend_boosts(boosts, conflict.step)
        turn.note_cost(conflict.step, WindCost(hero, boosts=boosts))


def _set_fighter(turn: Turn, hero: int, **changes: Any) -> None:
    running = current_round(turn.play)
    fighters = tuple(replace(f, **changes) if f.hero == hero else f for f in running.fighters)
    turn.set_ruleset_state(round=replace(running, fighters=fighters))


def _resolve(turn: Turn) -> None:
    running, conflict = current_round(turn.play), turn.play.fight
    if not conflict.duel and running.total(0) >= turn.play.terms.needs[0]:
        _win(turn, 0)
    elif any(fighter.deciding for fighter in running.fighters):
        return
    elif conflict.duel:
        _resolve_duel(turn)
    elif not running.standing(0):
        _finish(turn, 1, (GM,))
    else:
        _fail(turn, 0)
        if running.phase == SECOND_REPEAT:
            _finish(turn, 1, ())
        else:
            _next_phase(turn)


def _resolve_duel(turn: Turn) -> None:
    running = current_round(turn.play)
    surplus = [running.total(side) - turn.play.terms.needs[side] for side in (0, 1)]
    if not running.standing(0) or not running.standing(1):
        _win(turn, 0 if running.standing(0) else 1)
    elif max(surplus) >= 0:
        winner = 0 if surplus[0] > surplus[1] else 1
        if surplus[0] == surplus[1]:
            turn.emit("tied", step_id=turn.play.fight.step)
        if surplus[1 - winner] < 0:
            _fail(turn, 1 - winner)
        _win(turn, winner)
    else:
        _fail(turn, 0)
        _fail(turn, 1)
        if running.phase == SECOND_REPEAT:
            turn.emit("tied", step_id=turn.play.fight.step)
            _finish(turn, 1, turn.play.fight.heroes_by_side[1])
        else:
            _next_phase(turn)


def _fail(turn: Turn, side: int) -> None:
    running, conflict = current_round(turn.play), turn.play.fight
    scene, step, risk = turn.play.context.scene, conflict.step, risk_of(conflict)
    turn.emit("fell_short", step_id=step, got=running.total(side), need=turn.play.terms.needs[side])
    for fighter in running.standing(side):
        hero = turn.hero(fighter.hero)
        if risk.is_original:
            turn.emit(HARMS[running.phase], hero.id, step)
        else:
            turn.emit(WORDED_HARMS[running.phase], hero.id, step, harm=risk.harms[running.phase])
        if running.phase == SECOND_REPEAT:
            turn.add_condition(hero.id, Condition(risk.fall, scene, step, passing=True))
            fall = Fall(hero.id, step, stake(turn.play), conflict.about)
            turn.set_ruleset_state(owed=(*wind_state(turn.play).owed, fall))
            turn.note_cost(step, WindCost(hero.id, out=risk.is_health))
            continue
        plain = risk.is_original or running.phase == INITIAL
        turn.owe(
            HARMS[running.phase] if plain else "marked", (hero.id,), step, conflict.about, hero.id
        )
        if running.phase == REPEAT:
            turn.add_condition(hero.id, Condition(risk.mark, scene, step))
            turn.note_cost(step, WindCost(hero.id))
        if running.phase == INITIAL or conflict.settings["stacking"]:
            _set_fighter(turn, hero.id, failed=(*fighter.failed, fighter.rolled))


def _win(turn: Turn, side: int) -> None:
    running = current_round(turn.play)
    here = (turn.play.context.scene, turn.play.fight.step)
    for fighter in running.standing(side) if running.phase == SECOND_REPEAT else ():
        old = turn.hero(fighter.hero).conditions
        new = tuple(replace(c, passing=True) if (c.scene, c.step) == here else c for c in old)
        if new != old:
            turn.set_hero(fighter.hero, conditions=new)
            kind = "wound_passing" if risk_of(turn.play.fight).is_health else "mark_passing"
            turn.emit(kind, fighter.hero, turn.play.fight.step)
    _finish(turn, side, tuple(part.hero for part in turn.play.active(side)))


def _next_phase(turn: Turn) -> None:
    running = current_round(turn.play)
    fighters = tuple(replace(fighter, rolled="", successes=0) for fighter in running.fighters)
    turn.set_ruleset_state(round=Round(fighters, running.phase + 1))


def _finish(turn: Turn, winner: int, narrators: tuple[int, ...]) -> None:
    running = current_round(turn.play)
    earned = {fighter.hero: fighter.successes for fighter in running.standing(winner)}
    turn.set_ruleset_state(round=None)
    finish_step(turn, winner, narrators, earned, phase=PHASES[running.phase])
