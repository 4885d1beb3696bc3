from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from games.rules.dice import Dice, Pool, Throw
from games.rules.moves import Event
from games.rules.refusal import Refusal
from games.rules.state import Boost, Cost, Debt, Hero, Play
from games.rules.tracks import Condition
from games.rules.translatable import _

if TYPE_CHECKING:
    from games.rules.ruleset import RuleSet


class Turn:
    """The working state of one move. Methods replace the frozen `play` and collect `events`."""

    def __init__(self, play: Play, rules: "RuleSet", dice: Dice, by: str = "") -> None:
        self.play = play
        self.rules = rules
        self.dice = dice
        self.by = by
        self.events: list[Event] = []
        self._shown_under = 0

    def hero(self, hero: int) -> Hero:
        """A hero, or else one of the sheets that have no seat."""
        return self.play.heroes.get(hero) or self.play.context.others[hero]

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
        context, changed = self.play.context, {hero: replace(self.hero(hero), **changes)}
        if hero in context.heroes:
            self.set(context=replace(context, heroes={**context.heroes, **changed}))
        else:
            self.set(context=replace(context, others={**context.others, **changed}))

    def add_to_track(self, hero: int, key: str, amount: int) -> None:
        tracks = self.hero(hero).tracks
        self.set_hero(hero, tracks={**tracks, key: tracks[key].set_to(tracks[key].value + amount)})

    def add_condition(self, hero: int, condition: Condition) -> None:
        self.set_hero(hero, conditions=(*self.hero(hero).conditions, condition))

    def remove_conditions(self, hero: int, gone: Collection[Condition]) -> None:
        self.set_hero(
            hero, conditions=tuple(c for c in self.hero(hero).conditions if c not in gone)
        )

    def next_id(self) -> int:
        self.set(serial=self.play.serial + 1)
        return self.play.serial

    def show_under(self, step_id: int) -> None:
        """Set the step block in which this move's later events are shown by default."""
        self._shown_under = step_id

    def emit(self, kind: str, hero: int = 0, step_id: int = 0, **data: Any) -> None:
        self.events.append(
            Event(kind, hero, data, step_id, shown_under=step_id or self._shown_under)
        )

    def announce(self, kind: str, hero: int = 0, step_id: int = 0, **data: Any) -> None:
        """Emit the move's main event, noting if it was made automatically or by the GM."""
        self.emit(kind, hero, step_id, **data)
        self.events[-1] = replace(self.events[-1], by=self.by)

    def stand_alone(self) -> None:
        """Take the latest event out of its step block, so that it is never folded away."""
        self.events[-1] = replace(self.events[-1], shown_under=0)

    def conceal(self) -> None:
        """Keep the latest event for the GMs, and for its hero's player."""
        self.events[-1] = replace(self.events[-1], private=True)

    def tell(self, heroes: Iterable[int]) -> None:
        self.events[-1] = replace(self.events[-1], concerns=tuple(heroes))

    def announce_roll(
        self,
        hero: int,
        step_id: int,
        pool: Pool,
        throw: Throw,
        *,
        label: str = "",
        occasion: str = "check",
        verdict: str = "",
        outcome: str = "",
        outcome_text: str = "",
    ) -> None:
        """Emits a roll event. `occasion` and `verdict` are keys of the rule set's wording."""
        self.announce(
            "roll",
            hero,
            step_id,
            pool=[asdict(part) for part in pool.parts],
            label=label,
            occasion=occasion,
            verdict=verdict,
            outcome=outcome,
            outcome_text=outcome_text,
            **vars(throw),
        )

    def owe(
        self,
        topic: str,
        seats: tuple[int, ...],
        step_id: int,
        about: str,
        hero: int = 0,
        note: str = "",
        allies: tuple[int, ...] = (),
    ) -> None:
        debt = Debt(topic, seats, step_id, hero, about, self.next_id(), note, allies)
        self.set(debts=(*self.play.debts, debt))

    def suspend_orders(self, hero: int) -> None:
        """Mark the hero as not ready, so that standing orders do not roll for them."""
        if self.play.conflict and self.play.fight.part(hero):
            self.set_part(hero, ready=False)

    def spend_boosts(self, boosts: tuple[Boost, ...], step_id: int) -> None:
        self.set(boosts=tuple(boost for boost in self.play.boosts if boost not in boosts))
        for boost in boosts:
            self.pay_for_talent(boost.hero, boost.cost or 0, step_id)

    def pay_for_talent(self, hero: int, cost: int, step_id: int = 0) -> None:
        if cost and (track := self.rules.talents_paid_with(self.play)):
            self.add_to_track(hero, track.key, -cost)
            self.rules.announce_payment(self, hero, cost, step_id)

    def note_cost(self, step: int, cost: Cost) -> None:
        undo = self.play.undo
        if undo and undo.conflict.step == step:
            self.set(undo=replace(undo, costs=(*undo.costs, cost)))

    def refund(self, cost: Cost, step_id: int) -> None:
        """Give back what an undone roll cost, and move its bonus dice to step `step_id`."""
        boosts = tuple(
            replace(b, step_id=step_id) for b in cost.boosts if b.hero in self.play.heroes
        )
        if track := self.rules.talents_paid_with(self.play):
            for boost in boosts:
                self.add_to_track(boost.hero, track.key, boost.cost or 0)
        cost.refund(self)
        self.set(boosts=self.play.boosts + boosts)

    def require_text(self, text: str, message: str) -> None:
        if not text.strip() and not self.play.context.in_person:
            raise Refusal("text_missing", message)


def require_between(value: int, low: int, high: int, message: str) -> None:
    if not low <= value <= high:
        raise Refusal("out_of_range", message, low=low, high=high)


def require_somebody(heroes: tuple[int, ...]) -> None:
    if not heroes:
        raise Refusal("nobody", _("Choose at least one character."))


def require_able(turn: Turn, heroes: tuple[int, ...]) -> None:
    if any(hero not in turn.play.heroes or not turn.hero(hero).able for hero in heroes):
        raise Refusal(
            "not_able", _("Only characters who are in the scene and can act may do that.")
        )
