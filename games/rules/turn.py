from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from games.rules.dice import Dice, Pool
from games.rules.moves import Event
from games.rules.refusal import Refusal
from games.rules.state import Boost, Cost, Debt, Hero, Play
from games.rules.translatable import _

if TYPE_CHECKING:
    from games.rules.ruleset import RuleSet


class Turn:
    """The scratch pad of one move: each method swaps in a new frozen state."""

    def __init__(self, play: Play, rules: "RuleSet", dice: Dice, by: str = "") -> None:
        self.play = play
        self.rules = rules
        self.dice = dice
        self.by = by
        self.events: list[Event] = []

    def hero(self, hero: int) -> Hero:
        return self.play.heroes[hero]

    def set(self, **changes: Any) -> None:
        self.play = replace(self.play, **changes)

    def set_ruleset_state(self, **changes: Any) -> None:
        self.set(ruleset_state=replace(self.play.ruleset_state, **changes))

    def set_conflict(self, **changes: Any) -> None:
        self.set(conflict=replace(self.play.fight, **changes))

    def set_part(self, hero: int, **changes: Any) -> None:
        parts = self.play.fight.parts
        self.set_conflict(
            parts=tuple(replace(p, **changes) if p.hero == hero else p for p in parts)
        )

    def set_hero(self, hero: int, **changes: Any) -> None:
        heroes = {**self.play.heroes, hero: replace(self.hero(hero), **changes)}
        self.set(context=replace(self.play.context, heroes=heroes))

    def next_id(self) -> int:
        self.set(serial=self.play.serial + 1)
        return self.play.serial

    def emit(self, kind: str, hero: int = 0, step_id: int = 0, **data: Any) -> None:
        self.events.append(Event(kind, hero, data, step_id))

    def announce(self, kind: str, hero: int = 0, step_id: int = 0, **data: Any) -> None:
        """Emit the move's own event, which says so if its seat did not make it in person."""
        self.events.append(Event(kind, hero, data, step_id, self.by))

    def tell(self, heroes: Iterable[int]) -> None:
        """The latest event decides something about these heroes."""
        self.events[-1] = replace(self.events[-1], concerns=tuple(heroes))

    def announce_roll(self, hero: int, step_id: int, pool: Pool, **data: Any) -> None:
        self.announce("roll", hero, step_id, pool=[asdict(part) for part in pool.parts], **data)

    def owe(
        self, topic: str, seats: tuple[int, ...], step_id: int, about: str, hero: int = 0
    ) -> None:
        debt = Debt(topic, seats, step_id, hero, about, self.next_id())
        self.set(debts=(*self.play.debts, debt))

    def suspend_orders(self, hero: int) -> None:
        """The hero must read something before dice are rolled for them."""
        if self.play.conflict and self.play.fight.part(hero):
            self.set_part(hero, ready=False)

    def spend_boosts(self, boosts: tuple[Boost, ...], step_id: int) -> None:
        self.set(boosts=tuple(boost for boost in self.play.boosts if boost not in boosts))
        for boost in boosts:
            if boost.cost:
                self.set_hero(boost.hero, effort=self.hero(boost.hero).effort - boost.cost)
                self.emit("effort_paid", boost.hero, step_id, effort=boost.cost)

    def note_cost(self, step: int, cost: Cost) -> None:
        undo = self.play.undo
        if undo and undo.conflict.step == step:
            self.set(undo=replace(undo, costs=(*undo.costs, cost)))

    def refund(self, cost: Cost, step_id: int) -> None:
        """Talents' dice wait again, for the step or check that replaces the rewound one."""
        boosts = tuple(
            replace(b, step_id=step_id) for b in cost.boosts if b.hero in self.play.heroes
        )
        for boost in boosts:
            self.refund(Cost(boost.hero, effort=boost.cost or 0), step_id)
        hero = self.hero(cost.hero)
        self.set_hero(
            hero.id,
            wind=min(hero.wind + cost.wind, max(hero.wind, self.rules.sheet.most_wind)),
            effort=min(hero.effort + cost.effort, max(hero.effort, hero.max_effort)),
            out_in=None if cost.out else hero.out_in,
            retired=hero.retired and not cost.retired,
        )
        self.set(boosts=self.play.boosts + boosts)

    def require_text(self, text: str, message: str) -> None:
        if not text.strip() and not self.play.context.in_person:
            raise Refusal("text_missing", message)


def require_between(value: int, low: int, high: int, message: str) -> None:
    if not low <= value <= high:
        raise Refusal("out_of_range", message, low=low, high=high)


def require_effort(play: Play, hero: int, amount: int) -> None:
    if not 0 <= amount <= play.free_effort(hero):
        raise Refusal("no_effort", _("There is not enough effort left for that."))


def require_able(turn: Turn, heroes: tuple[int, ...]) -> None:
    if any(hero not in turn.play.heroes or not turn.hero(hero).able for hero in heroes):
        raise Refusal(
            "not_able", _("Only characters who are in the scene and can act may do that.")
        )
