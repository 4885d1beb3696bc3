from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from games.rules import odds
from games.rules.state import Settings
from games.rules.wind import dice
from games.rules.wind.state import INITIAL, REPEAT, SECOND_REPEAT

NEVER, ALWAYS = Fraction(0), Fraction(1)


@dataclass(frozen=True)
class PhaseChances:
    win: Fraction
    harm: Fraction
    goes_on: Fraction


def against_the_gm(mine: odds.Spread, need: int, phase: int) -> PhaseChances:
    win = odds.at_least(mine, need)
    return PhaseChances(win, 1 - win, NEVER if phase == SECOND_REPEAT else 1 - win)


def in_a_duel(
    mine: odds.Spread, theirs: odds.Spread | None, side: int, needs: Sequence[int], phase: int
) -> PhaseChances:
    """A hero's odds in one phase of a duel. `theirs` is None if no opponent is still rolling."""
    if theirs is None:
        return PhaseChances(ALWAYS, NEVER, NEVER)
    need, their_need = needs[side], needs[1 - side]
    short = 1 - odds.at_least(mine, need)
    wins = (p * odds.at_least(mine, to_beat(count, side, needs)) for count, p in theirs.items())
    win = sum(wins, NEVER)
    both_short = short * (1 - odds.at_least(theirs, their_need))
    if phase != SECOND_REPEAT:
        return PhaseChances(win, short, both_short)
    return PhaseChances(win + both_short if side == 1 else win, short, NEVER)


def to_beat(their_successes: int, side: int, needs: Sequence[int]) -> int:
    """The successes that a side needs to win a duel's step. A tie goes to the challenged side."""
    surplus = their_successes - needs[1 - side]
    if surplus < 0:
        return needs[side]
    return needs[side] + surplus + (1 if side == 0 else 0)


@dataclass(frozen=True)
class Ladder:
    wins: tuple[Fraction, ...]
    wound: Fraction
    out: Fraction

    @property
    def win(self) -> Fraction:
        return sum(self.wins, NEVER)


def ladder(
    mine: dice.RollPlan,
    allies: Sequence[dice.RollPlan],
    needs: Sequence[int],
    settings: Settings,
    rivals: Sequence[dice.RollPlan] = (),
    side: int = 0,
) -> Ladder:
    dice_rules = tuple((name, settings.get(name)) for name in dice.SETTINGS)
    return _ladder(mine, tuple(allies), tuple(needs), dice_rules, tuple(rivals), side)


@lru_cache(maxsize=4096)  # Each declaration asks again for those of every ally.
def _ladder(
    mine: dice.RollPlan,
    allies: tuple[dice.RollPlan, ...],
    needs: tuple[int, ...],
    dice_rules: tuple[tuple[str, object], ...],
    rivals: tuple[dice.RollPlan, ...],
    side: int,
) -> Ladder:
    settings, wins, harms, reached = dict(dice_rules), [], [NEVER] * 3, ALWAYS
    for phase in range(len(mine.pools(settings))):
        ours = odds.combine(_rolls((mine, *allies), phase, settings))
        if len(needs) == 1:
            chances = against_the_gm(ours, needs[0], phase)
        else:
            theirs = _rolls(rivals, phase, settings)
            chances = in_a_duel(ours, odds.combine(theirs) if theirs else None, side, needs, phase)
        if phase != INITIAL and len(needs) == 1 and not chances.win:
            reached = NEVER  # No order makes a repeat that must fail.
        wins.append(reached * chances.win)
        harms[phase] = reached * chances.harm
        reached *= chances.goes_on
    return Ladder(tuple(wins), wound=harms[REPEAT], out=harms[SECOND_REPEAT])


def _rolls(plans: Sequence[dice.RollPlan], phase: int, settings: Settings) -> list[odds.Spread]:
    return [
        dice.spread(sizes[phase], plan.skills[phase].rating, settings)
        for plan in plans
        if phase < len(sizes := plan.pools(settings))
    ]
