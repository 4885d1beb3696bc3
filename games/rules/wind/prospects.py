"""Whether a side can still take a locked step, if every die that it rolls is a hit."""

from collections.abc import Collection, Mapping

from games.rules.names import same_name
from games.rules.state import Play, Skill
from games.rules.wind import chances, dice
from games.rules.wind.state import INITIAL, REPEAT, SECOND_REPEAT, Fighter, current_round
from games.rules.wind.step import dice_lost, pool_now, rollable


def shortfall(play: Play, side: int) -> int:
    """The successes that a side still needs in this phase."""
    running, needs = current_round(play), play.terms.needs
    need = chances.to_beat(running.total(1 - side), side, needs) if play.fight.duel else needs[side]
    return max(0, need - running.total(side))


def most_dice(play: Play, hero: int) -> int:
    return max((pool_now(play, hero, skill).size for skill in rollable(play, hero)), default=0)


def may_win_now(play: Play, side: int, chosen: Mapping[int, Skill]) -> bool:
    """Whether this phase can be won, if the heroes in `chosen` roll those skills."""
    deciding = [f.hero for f in current_round(play).standing(side) if f.deciding]
    pools = (
        pool_now(play, h, chosen[h]).size if h in chosen else most_dice(play, h) for h in deciding
    )
    return sum(pools) >= shortfall(play, side)


def is_hopeless(play: Play, side: int, about_to_roll: Collection[int] = ()) -> bool:
    """Whether a side can win the step neither in this phase nor in a later one."""
    running = current_round(play)
    may_get_dice = running.phase == INITIAL and any(use.talent.dice for use in play.talent_uses)
    if may_get_dice or may_win_now(play, side, {}):
        return False
    if play.fight.duel:
        return _has_lost_duel(play, side, about_to_roll)
    if running.phase == SECOND_REPEAT:
        return True
    # Pools only shrink from one phase to the next, so the next phase is the best chance left.
    return sum(_most_dice_next(play, f) for f in running.standing(side)) < play.terms.needs[side]


def _has_lost_duel(play: Play, side: int, about_to_roll: Collection[int]) -> bool:
    """A side that must fall short has hope while its opponents may yet stop, or fall with it."""
    running, needs = current_round(play), play.terms.needs
    most = running.total(side) + sum(
        most_dice(play, f.hero) for f in running.standing(side) if f.deciding
    )
    if most >= needs[side]:
        return False  # It may lose the step, but reaching its need still spares it the harm.
    rivals_stay = any(f.rolled or f.hero in about_to_roll for f in running.standing(1 - side))
    loses_the_last_tie = side == 0 and running.phase == SECOND_REPEAT and rivals_stay
    return loses_the_last_tie or running.total(1 - side) >= needs[1 - side]


def _most_dice_next(play: Play, fighter: Fighter) -> int:
    """A hero's largest pool in the next phase, after the harm of failing this one."""
    hero, phase = play.heroes[fighter.hero], current_round(play).phase
    lost = dice_lost(play, hero) + (phase == REPEAT)
    costs_a_die = phase == INITIAL or play.fight.settings["stacking"]
    rolled = [fighter.rolled] if fighter.rolled else [s.name for s in rollable(play, hero.id)]
    failures = [(*fighter.failed, name) if costs_a_die else fighter.failed for name in rolled]
    return max(
        (
            dice.pool(skill, lost, sum(same_name(name, skill.name) for name in failed)).size
            for failed in failures
            for skill in hero.skills
        ),
        default=0,
    )
