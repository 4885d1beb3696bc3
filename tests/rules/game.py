"""A scene at the rules' level, so that tests read like play."""

from dataclasses import replace

import pytest

from games.rules import codec, engine
from games.rules.enigma.sheet import EFFORT
from games.rules.refusal import Refusal
from games.rules.registry import RULESETS
from games.rules.state import GM, Hero, SceneContext, Skill, Talent
from games.rules.tracks import Condition
from games.rules.wind.sheet import WIND, WOUND
from tests.dice import ScriptedDice

ANN, BO, CY = 1, 2, 3
MISS3, MISS2, MISS1 = [7, 8, 9], [7, 8], [9]


def wind_hero(hero, wind=5, wounds=0, **changes):
    skills, talents = (Skill("sword", 6, 3), Skill("talk", 5, 3)), (Talent(hero, "Luck", dice=1),)
    return replace(Hero(hero, skills, talents, **wind_state(wind, wounds)), **changes)


def wind_state(wind, wounds):
    return {"tracks": {"wind": WIND.holding(wind)}, "conditions": (Condition(WOUND),) * wounds}


def enigma_hero(hero, effort=3, **changes):
    skills = (Skill("sword", 2), Skill("talk", 4))
    talents = (Talent(hero, "Luck", cost=1, dice=1),)
    tracks = {"effort": EFFORT.holding(effort, size=max(3, effort))}
    return replace(Hero(hero, skills, talents, tracks), **changes)


class Game:
    def __init__(self, ruleset="wind", heroes=2, settings=None, **context):
        if isinstance(heroes, int):
            heroes = map(wind_hero if ruleset == "wind" else enigma_hero, range(1, heroes + 1))
        settings = RULESETS[ruleset].with_defaults(settings or {})
        self.play = engine.new_play(
            SceneContext(ruleset, 7, {h.id: h for h in heroes}, settings, **context)
        )
        self.dice = ScriptedDice()
        self.events = []

    def _keep(self, outcome):
        play, events = outcome
        self.play = codec.load(play.context, codec.dump(play))
        assert self.play == play
        self.events += events
        return events

    def move(self, seat, kind, *rolls, **fields):
        """Make a move and all that follows by itself. Every scripted roll must be used."""
        self.dice.queue(*rolls)
        if "target_id" not in fields:
            fields["target_id"] = next(
                (o.target_id for o in self.options(seat) if o.kind == kind), 0
            )
        move = engine.move_types(self.play.context.ruleset)[kind](seat, **fields)
        return self._keep(engine.apply(self.play, move, self.dice)) + self.catch_up()

    def post(self, seat, not_next=()):
        self._keep((engine.posted(self.play, seat, not_next, self.dice), []))
        self.catch_up()
        return self

    def catch_up(self, *rolls):
        self.dice.queue(*rolls)
        events = self._keep(engine.make_automatic_moves(self.play, self.dice))
        assert not self.dice.rolls
        return events

    def refused(self, seat, kind, **fields):
        with pytest.raises(Refusal) as caught:
            self.move(seat, kind, **fields)
        return caught.value.code

    def change(self, hero, *rolls, **changes):
        heroes = {**self.play.heroes, hero: replace(self.hero(hero), **changes)}
        self.play = replace(self.play, context=replace(self.play.context, heroes=heroes))
        return self.catch_up(*rolls)

    def close(self):
        self._keep(engine.close(self.play, self.dice, waive=True))

    def start(self, tempo="whole", heroes=None, rivals=(), **terms):
        heroes = heroes or tuple(hero for hero in self.play.heroes if hero not in rivals)
        self.move(GM, "start", about="The gate", tempo=tempo, heroes=heroes, rivals=rivals)
        for hero in heroes + rivals if rivals else ():
            self.move(hero, "consent", agree=True)
        self.move(GM, "terms", **terms)
        return self

    def declare(self, hero, *rolls, skill="sword", ready=True, **fields):
        return self.move(
            hero,
            "declare",
            *rolls,
            goal="Pass",
            intention="Try",
            skill=skill,
            ready=ready,
            **fields,
        )

    def lock(self):
        for part in self.play.active():
            if not part.declared:
                self.declare(part.hero)
        self.move(GM, "lock")
        return self

    def roll(self, hero, faces, skill="sword"):
        return self.move(hero, "roll", faces, skill=skill)

    def hero(self, hero):
        return self.play.heroes[hero]

    def left(self, hero, track):
        return self.hero(hero).tracks[track].value

    def options(self, seat):
        return [option for option in engine.options(self.play) if option.seat == seat]

    def kinds(self, seat):
        return {option.kind for option in self.options(seat)}

    def awaited(self):
        return {
            (o.seat, o.kind) for o in engine.options(self.play) if o.awaited and o.kind != "narrate"
        }

    def happened(self, *kinds):
        return [event for event in self.events if event.kind in kinds]

    def harmed(self, kind):
        return [event.hero for event in self.happened(kind)]
