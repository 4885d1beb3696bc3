from dataclasses import dataclass, replace
from typing import Any

from games.rules.enigma.sheet import EFFORT
from games.rules.state import Cost, Orders, Part, Play, Terms
from games.rules.turn import Turn


@dataclass(frozen=True)
class EnigmaTerms(Terms):
    gear: tuple[int, ...] = (0, 0)
    # The id of the hero who rolls for each side; 0 means whoever declares first.
    leads: tuple[int, ...] = (0, 0)

    def form_values(self) -> dict[str, Any]:
        return {
            **super().form_values(),
            "gear": self.gear[0],
            "rival_gear": self.gear[1],
            "lead": self.leads[0],
            "rival_lead": self.leads[1],
        }


@dataclass(frozen=True)
class EnigmaOrders(Orders):
    effort: int = 0


@dataclass(frozen=True)
class EnigmaCost(Cost):
    effort: int = 0

    def refund(self, turn: Turn) -> None:
        turn.add_to_track(self.hero, EFFORT.key, self.effort)


@dataclass(frozen=True)
class Check:
    id: int
    hero: int
    skill: str
    difficulty: int  # The successes needed. 0 in a duel, where more successes win.
    untrained: bool
    purpose: str = ""
    gear: int = 0
    helpers: tuple[int, ...] = ()
    asked: tuple[int, ...] = ()  # The heroes who were asked to help and have not yet answered.
    proposed: bool = False
    agreed: bool = True
    edition: int = 0
    # A standing order: if set, roll with this much effort as soon as the GM agrees to the check.
    order: int | None = None
    side: int | None = None
    # In a duel, this check's successes, stored until the other side has rolled.
    successes: int | None = None
    stopped: bool = False
    effort: int = 0  # The effort that the player plans to spend on the roll.

    @property
    def team(self) -> tuple[int, ...]:
        return (self.hero, *self.helpers)

    @property
    def open(self) -> bool:
        return self.successes is None and not self.stopped


@dataclass(frozen=True)
class Rolled:
    check: Check
    cost: EnigmaCost


@dataclass(frozen=True)
class Pledge:
    """One hero's consent to help another with every check in the scene."""

    helper: int
    hero: int


@dataclass(frozen=True)
class EnigmaState:
    checks: tuple[Check, ...] = ()
    pledges: tuple[Pledge, ...] = ()
    rolled: tuple[Rolled, ...] = ()  # Each hero's last check outside a conflict, for a rewind.

    def check(self, check_id: int) -> Check:
        return next(check for check in self.checks if check.id == check_id)

    @property
    def step_checks(self) -> list[Check]:
        return [check for check in self.checks if check.side is not None]


def enigma_state(play: Play) -> EnigmaState:
    return play.ruleset_state


def enigma_terms(play: Play) -> EnigmaTerms:
    assert isinstance(play.terms, EnigmaTerms)
    return play.terms


def named_lead(play: Play, side: int) -> int:
    return enigma_terms(play).leads[side] if play.fight.terms else 0


def orders_of(part: Part) -> EnigmaOrders:
    return part.orders if isinstance(part.orders, EnigmaOrders) else EnigmaOrders()


def free_effort(play: Play, hero: int) -> int:
    return play.spendable(hero, EFFORT.key)


def step_id_of(play: Play, check: Check) -> int:
    return check.id if check.side is None else play.fight.step


def set_check(turn: Turn, check_id: int, **changes: Any) -> None:
    checks = enigma_state(turn.play).checks
    turn.set_ruleset_state(
        checks=tuple(replace(c, **changes) if c.id == check_id else c for c in checks)
    )


def add_check(turn: Turn, check: Check) -> None:
    turn.set_ruleset_state(checks=(*enigma_state(turn.play).checks, check))


def drop_check(turn: Turn, check_id: int) -> None:
    turn.set_ruleset_state(
        checks=tuple(check for check in enigma_state(turn.play).checks if check.id != check_id)
    )
