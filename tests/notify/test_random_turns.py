"""Random prose games on a moving clock: somebody is always awaited (S8), and S7 holds."""

import random
from contextlib import suppress

import pytest
from django.utils import timezone

from games.actions import campaigns, members
from games.actions.scene import scenes
from games.models import Wait
from games.rules.refusal import Refusal
from games.rules.state import GM
from tests.cast import Person
from tests.notify.test_random_deadlines import HOUR, Game

ROUNDS = 70


class Prose(Game):
    def __init__(self, table, rng):
        super().__init__(table, rng)
        cy = Person("cy")
        table.join(cy.user)
        self.heroes = (*self.heroes, table.add_hero(cy, "Cyril"))
        self.scenes = self.scenes[:2]
        self.missed_in_a_row = dict.fromkeys((hero.player_id for hero in self.heroes), 0)

    def note_action(self, hero):
        super().note_action(hero)
        if hero:
            self.missed_in_a_row[hero.player_id] = 0

    def cast(self, scene):
        return [
            hero for hero in self.heroes if hero.pk in self.table.scene_snapshot(scene).play.heroes
        ]

    def something_happens(self):
        table, rng, luck = self.table, self.rng, self.rng.random()
        scene = rng.choice(self.scenes)
        hero, anyone = rng.choice(self.cast(scene)), rng.choice(self.heroes)
        if luck < 0.35:
            table.post(scene, None, "Well?", not_next=frozenset({anyone.pk} if luck < 0.1 else ()))
        elif luck < 0.55:
            table.post(scene, hero, "I act.")
            self.note_action(hero)
        elif luck < 0.65:
            self.maybe(hero, ("turn",))
        elif luck < 0.7:
            table.post(scene, hero, "", ooc="Soon")
            self.note_action(hero)
        elif luck < 0.77:
            table.run_action(anyone.player, members.set_away, timezone.now() + 60 * HOUR)
            self.acted[anyone.player_id] = timezone.now()
        elif luck < 0.87:
            seats = rng.sample([GM, *(each.pk for each in self.cast(scene))], 2)
            table.move(
                scene, None, "set_turns", way=rng.choice(["gm", "order"]), seats=tuple(seats)
            )
        else:
            moving = {
                "leaving" if anyone in self.cast(scene) else "entering": frozenset({anyone.pk})
            }
            if len(self.cast(scene)) > 1 or "entering" in moving:
                edit = scenes.SceneEdit({}, **{"entering": frozenset(), **moving})
                table.run_action(None, scenes.edit_scene, scene, edit)

    def let_time_pass(self, hours_pass, hours):
        """Also asserts that it takes two missed turns to be marked away."""
        was_away, until = self.away(), timezone.now() + hours * HOUR
        late = {wait.user_id for wait in self.waits() if wait.due <= until}
        super().let_time_pass(hours_pass, hours)
        for user in late:
            self.missed_in_a_row[user] += 1
        assert all(self.missed_in_a_row[user] >= 2 for user in self.away() - was_away)

    def check(self):
        away = self.away()
        for scene in self.scenes:
            awaited = set(Wait.objects.filter(scene=scene).values_list("user", flat=True))
            players = {hero.player_id for hero in self.cast(scene)}
            assert awaited or players <= away
            assert awaited <= players or awaited == {self.table.gm.pk}
            self.seen["deserted" if not awaited else "players" if awaited <= players else "gm"] += 1


@pytest.mark.parametrize(
    ("ruleset", "seed"),
    [("wind", 0), *(pytest.param("freeform", seed, marks=pytest.mark.slow) for seed in (1, 2))],
)
def test_a_scene_always_awaits_somebody_unless_all_are_away(table_of, hours_pass, ruleset, seed):
    table = table_of(ruleset)
    table.run_action(None, campaigns.configure, {"pace_hours": 24})
    game = Prose(table, random.Random(seed))
    for _ in range(ROUNDS):
        with suppress(Refusal):
            game.something_happens()
        game.check()
        game.let_time_pass(hours_pass, game.rng.choice([1, 5, 23]))
        game.check()
    assert all(game.seen[what] for what in ("gm", "players", "deserted", "away"))
