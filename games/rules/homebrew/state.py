from dataclasses import dataclass, replace
from typing import Any

from games.rules.homebrew.definition import Definition, definition_in
from games.rules.homebrew.dice import Attempt, ClockChosen
from games.rules.names import same_name
from games.rules.state import Clock, Cost, Play
from games.rules.tracks import Bonus
from games.rules.turn import Turn


@dataclass(frozen=True)
class Pending:
    id: int
    hero: int  # Who rolls: a hero or an NPC.
    attempt: Attempt
    purpose: str = ""
    agreed: bool = True
    proposed: bool = False
    at_once: bool = False
    edition: int = 0
    step: int = 0  # The step id of the round that the check is declared for; 0 outside a round.
    asked: int = 0  # The ally whose answer to a call for help is awaited.
    helper: int = 0
    rival: Attempt | None = None  # The target's side of an opposed check.
    consented: bool = False  # Whether a hero who is that target has agreed to roll.

    @property
    def block(self) -> int:
        """The id under which the scene groups this check's lines: its round's, or else its own."""
        return self.step or self.id


@dataclass(frozen=True)
class Altered(Cost):
    """One thing that a roll changed: a track or a bonus on the sheet of `hero`, or a clock."""

    track: str = ""
    change: int = 0
    clock: ClockChosen | None = None
    bonus: Bonus | None = None  # It was gained if `change` is 1, and spent if -1.

    def refund(self, turn: Turn) -> None:
        sheet = turn.play.sheet(self.hero)
        if self.clock:
            if clock := find_clock(turn.play, self.clock):
                move_clock(turn, clock, -self.change)
        elif sheet and self.bonus and self.change > 0 and self.bonus not in sheet.bonuses:
            _forget_spending(turn, replace(self, change=-1))
        elif sheet and self.bonus:
            change_bonus(turn, self.hero, self.bonus, gained=self.change < 0)
        elif sheet and self.track in sheet.tracks:
            turn.add_to_track(self.hero, self.track, -self.change)


@dataclass(frozen=True)
class Rolled:
    pending: Pending
    costs: tuple[Altered, ...] = ()

    @staticmethod
    def upgraded(data: dict[str, Any]) -> dict[str, Any]:
        """A roll was once stored with a single `cost`."""
        return {"pending": data["pending"], "costs": [data["cost"]]} if "cost" in data else data


@dataclass(frozen=True)
class Amendment:
    """A record that the GM changed a hero's declared check in this round."""

    step: int
    hero: int


@dataclass(frozen=True)
class Picking:
    """An outcome's list, from which its roller has yet to choose."""

    id: int
    hero: int
    step_id: int
    about: str
    count: int
    lines: tuple[str, ...]
    gm_tells: bool = False  # The GM owes the narration, but only once the choice is known.


@dataclass(frozen=True)
class Checks:
    pending: tuple[Pending, ...] = ()
    rolled: tuple[Rolled, ...] = ()  # Each hero's latest check outside a round, kept for a rewind.
    amended: tuple[Amendment, ...] = ()
    picking: tuple[Picking, ...] = ()


def _forget_spending(turn: Turn, spent: Altered) -> None:
    """A later roll has spent a bonus whose source is rewound, so must not give it back either."""
    rolled, undo = checks_in(turn.play).rolled, turn.play.undo
    turn.set_ruleset_state(
        rolled=tuple(replace(r, costs=tuple(c for c in r.costs if c != spent)) for r in rolled)
    )
    turn.set(undo=undo and replace(undo, costs=tuple(c for c in undo.costs if c != spent)))


def definition_of(play: Play) -> Definition:
    return definition_in(play.context.settings)


def checks_in(play: Play) -> Checks:
    return play.ruleset_state


def lone(play: Play) -> list[Pending]:
    return [pending for pending in checks_in(play).pending if not pending.step]


def declared(play: Play) -> dict[int, Pending]:
    """The checks yet to be rolled in the current round, by hero or NPC."""
    if (conflict := play.conflict) is None:
        return {}
    rolling = {p.hero for p in play.active() if (p.due if conflict.locked else p.declared)}
    rolling |= set(conflict.queue if conflict.locked else conflict.npcs)
    return {p.hero: p for p in at_step(play, conflict.step) if p.hero in rolling}


def at_step(play: Play, step: int) -> list[Pending]:
    return [pending for pending in checks_in(play).pending if pending.step == step]


def under_way(play: Play) -> list[Pending]:
    return [*lone(play), *declared(play).values()]


def find(play: Play, check_id: int) -> Pending:
    rolled = (past.pending for past in checks_in(play).rolled)
    return next(p for p in (*checks_in(play).pending, *rolled) if p.id == check_id)


def find_picking(play: Play, picking_id: int) -> Picking:
    return next(each for each in checks_in(play).picking if each.id == picking_id)


def put(turn: Turn, pending: Pending) -> None:
    by_id = {each.id: each for each in checks_in(turn.play).pending} | {pending.id: pending}
    turn.set_ruleset_state(pending=tuple(by_id.values()))


def drop(turn: Turn, *ids: int) -> None:
    turn.set_ruleset_state(
        pending=tuple(p for p in checks_in(turn.play).pending if p.id not in ids)
    )


def drop_declared(turn: Turn, hero: int) -> None:
    """Forget the check that a character declared for this round, or never rolled in an earlier."""
    state = checks_in(turn.play)
    drop(turn, *(pending.id for pending in state.pending if pending.step and pending.hero == hero))


def drop_picking(turn: Turn, step_id: int) -> None:
    picking = checks_in(turn.play).picking
    turn.set_ruleset_state(picking=tuple(each for each in picking if each.step_id != step_id))


def find_clock(play: Play, chosen: ClockChosen) -> Clock | None:
    clocks = play.context.clocks if chosen.id else ()
    alike = (c for c in clocks if c.id == chosen.id or same_name(c.name, chosen.name))
    return min(alike, key=lambda clock: clock.id != chosen.id, default=None)


def move_clock(turn: Turn, clock: Clock, by: int) -> Clock:
    moved, context = (
        replace(clock, filled=max(0, min(clock.filled + by, clock.size))),
        turn.play.context,
    )
    clocks = tuple(moved if each.id == clock.id else each for each in context.clocks)
    turn.set(context=replace(context, clocks=clocks))
    return moved


def change_bonus(turn: Turn, hero: int, bonus: Bonus, gained: bool) -> None:
    held = list(turn.hero(hero).bonuses)
    if gained:
        held.append(bonus)
    elif bonus in held:
        held.remove(bonus)
    turn.set_hero(hero, bonuses=tuple(sorted(held)))
