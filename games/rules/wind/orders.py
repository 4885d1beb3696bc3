"""The moves of a locked step that need nobody: standing orders, and the stops of the absent."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from games.rules.moves import BY_NO_DICE, BY_NO_HOPE, BY_ORDER, Move
from games.rules.state import Part, Play, Skill
from games.rules.wind import prospects, step
from games.rules.wind.open_phase import GiveOrders
from games.rules.wind.state import INITIAL, PHASES, SAME_SKILL, current_round, orders_of


def automatic_moves(play: Play) -> Iterator[Move]:
    """Every stop comes before the rolls, as it may leave the others with no hope."""
    deciding = {fighter.hero for fighter in current_round(play).fighters if fighter.deciding}
    parts = [
        part
        for part in sorted(play.active(), key=lambda part: part.declared)
        if part.hero in deciding and not play.talent_awaits_gm(play.fight.step, part.hero)
    ]
    ordered: dict[int, Skill] = {}
    for part in parts:
        order, skills = _order_now(play, part), step.rollable(play, part.hero)
        skill = play.heroes[part.hero].skill(order.removeprefix("roll:"))
        if not skills:
            yield step.Stop(part.hero, by=BY_NO_DICE)
        elif order == "stop":
            yield step.Stop(part.hero, by=BY_ORDER)
        elif order and skill and skill in skills:
            ordered[part.hero] = skill
        elif order:
            yield _lapse(play, part)
        elif (by := play.absence(part.hero, play.fight.step)) and play.present(part.side):
            yield step.Stop(part.hero, by=by)
    for part in (part for part in parts if part.hero in ordered):
        if prospects.is_hopeless(play, part.side, ordered):
            yield step.Stop(part.hero, by=BY_NO_HOPE)
        elif _needs_another_skill(play, part, ordered):
            yield _lapse(play, part)
    if ordered:
        yield step.OrderedRolls(next(iter(ordered)), by=BY_ORDER, skills=tuple(ordered.items()))


def _order_now(play: Play, part: Part) -> str:
    """A hero's order for this phase: "" to be asked, "stop", or "roll:" and a skill's name."""
    orders, phase = orders_of(part), current_round(play).phase
    if phase == INITIAL:
        order = SAME_SKILL if orders.at_lock else ""
    else:
        order = getattr(orders, PHASES[phase])
    return "" if not part.ready else f"roll:{part.skill}" if order == SAME_SKILL else order


def _needs_another_skill(play: Play, part: Part, ordered: dict[int, Skill]) -> bool:
    """Whether the ordered rolls must fail, though this hero could do better with another skill.

    An initial roll must use the declared skill, so it is in vain only if a stop follows it.
    """
    if play.fight.duel or prospects.may_win_now(play, part.side, ordered):
        return False
    if current_round(play).phase == INITIAL:
        return orders_of(part).repeat == "stop"
    size = step.pool_now(play, part.hero, ordered[part.hero]).size
    return size < prospects.most_dice(play, part.hero)


def _lapse(play: Play, part: Part) -> Move:
    """Drops a hero's order for this phase, so that the player is asked."""
    phase = current_round(play).phase
    asking: dict[str, Any] = {"at_lock": False} if phase == INITIAL else {PHASES[phase]: ""}
    return GiveOrders(part.hero, by=BY_ORDER, **asdict(replace(orders_of(part), **asking)))
