from dataclasses import dataclass, replace
from typing import Any

from games.rules.state import Cost, Hero, Orders, Part, Play, Terms
from games.rules.turn import Turn
from games.rules.wind.sheet import OUT, WIND, WOUND

PHASES = ("initial", "repeat", "second_repeat")
INITIAL, REPEAT, SECOND_REPEAT = range(3)
SAME_SKILL = "roll"
HARMS = ("puzzled", "wounded", "out")
# The event kinds for the three levels of harm, used when the GM has renamed those levels.
WORDED_HARMS = ("harmed", "marked", "fallen")


@dataclass(frozen=True)
class WindTerms(Terms):
    stake: int = 1

    def form_values(self) -> dict[str, Any]:
        return {**super().form_values(), "stake": self.stake}

    def only_ease(self, old: Terms) -> bool:
        assert isinstance(old, WindTerms)
        return self.stake <= old.stake and super().only_ease(replace(old, stake=self.stake))


@dataclass(frozen=True)
class WindOrders(Orders):
    """Standing orders for rerolls: "" (ask), "stop", "roll" (same skill) or "roll:<skill>"."""

    repeat: str = ""
    second_repeat: str = ""


@dataclass(frozen=True)
class WindCost(Cost):
    wind: int = 0
    out: bool = False
    retired: bool = False

    def refund(self, turn: Turn) -> None:
        hero = turn.hero(self.hero)
        turn.add_to_track(hero.id, WIND.key, self.wind)
        if self.out:
            turn.remove_conditions(hero.id, hero.having(OUT))
        if self.retired:
            turn.set_hero(hero.id, retired=False)


@dataclass(frozen=True)
class Fighter:
    hero: int
    side: int
    stopped: bool = False
    rolled: str = ""
    successes: int = 0
    # The names of the hero's skills that lost a die by a failed roll, repeated for each die lost.
    failed: tuple[str, ...] = ()

    @property
    def deciding(self) -> bool:
        return not self.stopped and not self.rolled


@dataclass(frozen=True)
class Round:
    fighters: tuple[Fighter, ...]
    phase: int = INITIAL

    def fighter(self, hero: int) -> Fighter | None:
        return next((fighter for fighter in self.fighters if fighter.hero == hero), None)

    def standing(self, side: int) -> list[Fighter]:
        return [f for f in self.fighters if f.side == side and not f.stopped]

    def total(self, side: int) -> int:
        return sum(fighter.successes for fighter in self.fighters if fighter.side == side)


@dataclass(frozen=True)
class Fall:
    """A saving roll that a defeated hero owes. Failing it costs `stake` points of Wind."""

    hero: int
    step: int
    stake: int
    about: str = ""


@dataclass(frozen=True)
class WindState:
    round: Round | None = None
    owed: tuple[Fall, ...] = ()
    # The saving rolls that heroes failed. Each lets the player choose to have the hero die.
    mortal: tuple[Fall, ...] = ()


def wind_state(play: Play) -> WindState:
    return play.ruleset_state


def current_round(play: Play) -> Round:
    running = wind_state(play).round
    assert running is not None
    return running


def stake(play: Play) -> int:
    assert isinstance(play.terms, WindTerms)
    return play.terms.stake


def orders_of(part: Part) -> WindOrders:
    return part.orders if isinstance(part.orders, WindOrders) else WindOrders()


def wind_left(hero: Hero) -> int:
    return hero.tracks[WIND.key].value


def wounds(hero: Hero) -> int:
    return len(hero.having(WOUND))
