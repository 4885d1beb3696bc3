"""A defeated hero's saving roll (the wind roll), death, retirement, and healing after a scene."""

from games.rules.dice import Pool, count_hits
from games.rules.moves import Move
from games.rules.state import GM
from games.rules.translatable import _
from games.rules.turn import Turn
from games.rules.wind.dice import SIDES
from games.rules.wind.sheet import WIND, WOUND
from games.rules.wind.state import Fall, WindCost, wind_left, wind_state


def roll_wind(turn: Turn, fall: Fall) -> None:
    hero = turn.hero(fall.hero)
    turn.set_ruleset_state(
        owed=tuple(other for other in wind_state(turn.play).owed if other != fall)
    )
    wind = wind_left(hero)
    throw = count_hits(SIDES, turn.dice(1, SIDES), range(1, wind + 1))
    saved = throw.result > 0
    verdict = "success" if saved else "failure"
    turn.announce_roll(hero.id, fall.step, Pool.plain(1), throw, occasion="wind", verdict=verdict)
    turn.owe("fate", (hero.id if saved else GM,), fall.step, fall.about, hero.id)
    if saved:
        return
    lost = min(fall.stake, wind)
    spent = lost == wind and not hero.retired
    turn.add_to_track(hero.id, WIND.key, -lost)
    turn.set_hero(hero.id, retired=hero.retired or spent)
    turn.set_ruleset_state(mortal=(*wind_state(turn.play).mortal, fall))
    turn.note_cost(fall.step, WindCost(hero.id, wind=lost, retired=spent))
    turn.emit("wind_lost", hero.id, fall.step, lost=lost, left=wind - lost)
    if spent:
        turn.emit("retired", hero.id, fall.step)


class WindRoll(Move):
    kind, label, rule, urgency = "wind_roll", _("Make the wind roll"), "W11", 0

    def run(self, turn: Turn) -> None:
        owed = wind_state(turn.play).owed
        roll_wind(turn, next(f for f in owed if (f.hero, f.step) == (self.seat, self.target_id)))


class Die(Move):
    kind, label, rule, players_own = "die", _("Choose my character's death"), "W11", True
    fleeting = True

    def run(self, turn: Turn) -> None:
        mortal = wind_state(turn.play).mortal
        fall = [fall for fall in mortal if fall.hero == self.seat][-1]
        turn.note_cost(fall.step, WindCost(self.seat, retired=not turn.hero(self.seat).retired))
        turn.set_hero(self.seat, retired=True)
        turn.set_ruleset_state(mortal=tuple(other for other in mortal if other.hero != self.seat))
        debts = tuple(d for d in turn.play.debts if (d.topic, d.hero) != ("fate", self.seat))
        turn.set(debts=debts)
        turn.owe("death", (self.seat,), fall.step, fall.about, self.seat)
        turn.emit("died", self.seat, fall.step)
        turn.stand_alone()


def depart(turn: Turn, hero: int) -> None:
    # A hero who leaves the scene cannot be asked later, so make any saving rolls they owe now.
    for fall in wind_state(turn.play).owed:
        if fall.hero == hero:
            roll_wind(turn, fall)
    turn.set_ruleset_state(
        mortal=tuple(fall for fall in wind_state(turn.play).mortal if fall.hero != hero)
    )
    before, scene = turn.hero(hero), turn.play.context.scene
    ending = [c for c in before.conditions if c.passing and c.scene == scene]
    turn.remove_conditions(hero, ending)
    for condition in ending:
        if condition.spec == WOUND:
            turn.emit("healed", hero)
        elif not (condition.spec.disabling or condition.spec.barring):
            turn.emit("mark_healed", hero, harm=condition.spec.label)
    if turn.hero(hero).able and not before.able:
        turn.emit("recovered", hero)
