"""A side's odds for each need that the GM may set, and the need to suggest."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from games.rules import odds
from games.rules.frame.open_phase import MOST_NEED
from games.rules.state import GM, Conflict, Part, Play
from games.rules.wind import dice
from games.rules.wind.details import roll_plans
from games.rules.wind.words import DIFFICULTIES

SUGGESTED_CHANCE = Fraction(2, 3)


@dataclass(frozen=True)
class Need:
    successes: int
    chance: Fraction  # The chance that the side's initial roll reaches it.

    @property
    def word(self) -> str:
        return next(word for least, word in DIFFICULTIES if self.chance >= least)


@dataclass(frozen=True)
class Needs:
    field: str
    heroes: tuple[int, ...]
    choices: tuple[Need, ...]

    @property
    def suggested(self) -> Need:
        return min(self.choices, key=lambda need: abs(need.chance - SUGGESTED_CHANCE))


def needs_of(play: Play, side: int) -> Needs:
    """Assumes that each hero who is present rolls their declared skill, or else their best."""
    settings = play.fight.settings
    plans = roll_plans(play, play.present(side) or play.active(side))
    total = odds.combine(
        dice.spread(size, plan.skills[0].rating, settings)
        for plan in plans
        for size in plan.pools(settings)[:1]
    )
    choices = tuple(Need(n, odds.at_least(total, n)) for n in range(1, MOST_NEED + 1))
    return Needs(("need", "rival_need")[side], play.fight.heroes_by_side[side], choices)


def for_terms(play: Play) -> tuple[Needs, ...]:
    return tuple(needs_of(play, side) for side in play.fight.sides)


def for_start(play: Play, values: Mapping[str, Any]) -> tuple[Needs, ...]:
    """The odds of the heroes who are ticked on the form that starts a conflict."""
    rivals = set(_ticked(play, values.get("rivals")))
    parts = tuple(Part(hero) for hero in _ticked(play, values.get("heroes")) if hero not in rivals)
    risk = str(values.get("risk", ""))
    conflict = Conflict(
        about="",
        action="",
        tempo="whole",
        starter=GM,
        duel=False,
        parts=parts,
        settings=play.context.settings,
        step=play.serial + 1,
        risk=int(risk) if risk.isdecimal() and len(risk) < 6 else play.context.risk,
    )
    return for_terms(replace(play, conflict=conflict))


def _ticked(play: Play, sent: object) -> Iterable[int]:
    ticked = set(map(str, sent if isinstance(sent, list | tuple) else [sent]))
    return (hero for hero in play.heroes if str(hero) in ticked)
