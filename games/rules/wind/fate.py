"""The wind roll, death and retirement (W11-W13), and what heals when a scene ends."""

from dataclasses import dataclass, replace

from games.rules.dice import HIT, MISS, Pool, PoolPart
from games.rules.moves import Move
from games.rules.state import GM, Cost
from games.rules.translatable import _
from games.rules.turn import Turn
from games.rules.wind.dice import SIDES
from games.rules.wind.state import Fall, wind_state


def roll_wind(turn: Turn, fall: Fall) -> None:
    hero = turn.hero(fall.hero)
    turn.set_ruleset_state(
        owed=tuple(other for other in wind_state(turn.play).owed if other != fall)
    )
    [face] = turn.dice(1, SIDES)
    saved = face <= hero.wind
    turn.announce_roll(
        hero.id,
        fall.step,
        Pool.of(PoolPart("dice", 1)),
        label="",
        occasion="wind",
        sides=SIDES,
        faces=[face],
        marks=[HIT if saved else MISS],
        successes=int(saved),
        hitting=[1, hero.wind],
        verdict="success" if saved else "failure",
    )
    turn.owe("fate", (hero.id if saved else GM,), fall.step, fall.about, hero.id)
    if saved:
        return
    lost = min(fall.stake, hero.wind)
    spent = lost == hero.wind and not hero.retired
    turn.set_hero(hero.id, wind=hero.wind - lost, retired=hero.retired or spent)
    turn.set_ruleset_state(mortal=(*wind_state(turn.play).mortal, fall))
    turn.note_cost(fall.step, Cost(hero.id, wind=lost, retired=spent))
    turn.emit("wind_lost", hero.id, fall.step, lost=lost, left=hero.wind - lost)
    if spent:
        turn.emit("retired", hero.id, fall.step)


@dataclass(frozen=True)
class WindRoll(Move):
    kind, label, rule, urgency = "wind_roll", _("Make the wind roll"), "W11", 0

    def run(self, turn: Turn) -> None:
        roll_wind(
            turn,
            next(
                f
                for f in wind_state(turn.play).owed
                if (f.hero, f.step) == (self.seat, self.target_id)
            ),
        )


@dataclass(frozen=True)
class Die(Move):
    kind, label, rule, players_own = "die", _("Choose my character's death"), "W11", True

    def run(self, turn: Turn) -> None:
        mortal = wind_state(turn.play).mortal
        fall = [fall for fall in mortal if fall.hero == self.seat][-1]
        turn.note_cost(fall.step, Cost(self.seat, retired=not turn.hero(self.seat).retired))
        turn.set_hero(self.seat, retired=True)
        turn.set_ruleset_state(mortal=tuple(other for other in mortal if other.hero != self.seat))
        debts = tuple(d for d in turn.play.debts if (d.topic, d.hero) != ("fate", self.seat))
        turn.set(debts=debts)
        turn.owe("death", (self.seat,), fall.step, fall.about, self.seat)
        turn.emit("died", self.seat, fall.step)


def depart(turn: Turn, hero_id: int) -> None:
    # A wind roll stays owed (F8), and one who has left could not be asked for it.
    for fall in wind_state(turn.play).owed:
        if fall.hero == hero_id:
            roll_wind(turn, fall)
    turn.set_ruleset_state(
        mortal=tuple(fall for fall in wind_state(turn.play).mortal if fall.hero != hero_id)
    )
    hero, scene = turn.hero(hero_id), turn.play.context.scene
    lasting = tuple(wound for wound in hero.wounds if not (wound.passing and wound.scene == scene))
    healed = replace(hero, wounds=lasting, out_in=None if hero.out_in == scene else hero.out_in)
    turn.set_hero(hero_id, wounds=healed.wounds, out_in=healed.out_in)
    for _wound in range(len(hero.wounds) - len(lasting)):
        turn.emit("healed", hero_id)
    if healed.able and not hero.able:
        turn.emit("recovered", hero_id)
