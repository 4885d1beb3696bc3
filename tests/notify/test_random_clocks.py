"""Random games on a moving clock, with a slow GM and a player who sometimes vanishes."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone

from games.actions import campaigns, deadlines, moves
from games.queries import inbox
from games.rules import engine
from games.rules.refusal import Refusal
from games.rules.state import GM
from tests.cast import Table

HOUR = timedelta(hours=1)
PACES = (6, 24, 72)
TURNS = 70


class Game:
    """Ann looks at each thing that she owes once, and does it just before the deadline shown."""

    def __init__(self, table, rng):
        self.table, self.rng = table, rng
        self.first_shown, self.moves_made = {}, 0

    def options(self, seat):
        return [o for o in self.table.scene_snapshot(self.table.main).options if o.seat == seat]

    def attempt(self, hero, option):
        table, rng = self.table, self.rng
        both = (table.anna.pk, table.boris.pk)
        duel = {"heroes": both[:1], "rivals": both[1:]} if rng.random() < 0.3 else {"heroes": both}
        talent = hero and hero.talents.get().pk
        fields = {
            "start": {"about": "x", "tempo": "combo", **duel},
            "terms": {"need": rng.randint(1, 3)},
            "declare": {"goal": "g", "intention": "i", "skill": "Talk", "ready": True},
            "ask": {"text": "?"},
            "answer": {"text": "!"},
            "lock": {"without_silent": True},
            "consent": {"agree": True},
            "use_talent": {"talent": talent},
            "confirm_talent": {"agree": rng.random() < 0.5, "dice": 1},
            "roll": {"skill": "Talk"} if table.campaign.ruleset == "wind" else {},
            "propose": {"skill": "Talk", "helpers": both, "at_once": rng.random() < 0.5},
            "agree": {"skill": "Talk", "helpers": both},
            "help": {"answer": "once"},
        }.get(option.kind, {})
        move = engine.move_types(table.campaign.ruleset)[option.kind]
        move = move(option.seat, option.target_id, **fields)
        table.run_action(
            hero and hero.player, moves.make_move, table.main, move, moves.Extras("Told")
        )

    def maybe(self, hero, kinds):
        """One move of these kinds, or else one that is awaited."""
        options = self.options(hero.pk if hero else GM)
        wanted = [o for o in options if (o.kind in kinds if kinds else o.awaited)]
        with suppress(Refusal):
            if wanted:
                self.attempt(hero, self.rng.choice(wanted))

    def others_act(self):
        table, rng, luck = self.table, self.rng, self.rng.random()
        if luck < 0.45:
            self.maybe(None, () if rng.random() < 0.8 else ("terms",))
            self.maybe(None, ("start",))
        elif luck < 0.7:
            self.maybe(table.boris, ())
        elif luck < 0.85:
            self.maybe(table.anna, ("ask", "use_talent", "propose"))
        elif luck < 0.95:
            fields = {"pace_hours": rng.choice(PACES), "paused": rng.random() < 0.2}
            table.run_action(None, campaigns.configure, fields)
        else:
            until = max([timezone.now(), *self.first_shown.values()]) + rng.randint(1, 99) * HOUR
            with suppress(Refusal):
                table.run_action(None, deadlines.extend, table.main, until)

    def ann_looks(self):
        """What she owes, by the deadline that she first saw. She never gets round to narrating."""
        owed = {w.pk: w for w in inbox.waits(self.table.ann.user.pk) if w.kind != "narrate"}
        running = {pk: wait for pk, wait in owed.items() if wait.due}
        for pk, wait in running.items():
            assert wait.due >= self.first_shown.get(pk, timezone.now() + (min(PACES) - 0.1) * HOUR)
        self.first_shown = {pk: self.first_shown.get(pk, w.due) for pk, w in running.items()}
        return sorted(running.values(), key=lambda wait: self.first_shown[wait.pk])

    def ann_pays(self, wait):
        hero, ref = self.table.anna, int(wait.token.split(":")[2])
        option = next(o for o in self.options(hero.pk) if (o.kind, o.target_id) == (wait.kind, ref))
        try:
            self.attempt(hero, option)
        except Refusal:  # That skill has no dice left.
            self.maybe(hero, ("stop",))
        self.moves_made += 1


@pytest.mark.parametrize("ruleset", ["wind", "enigma"])
@pytest.mark.parametrize("seed", range(3))
def test_one_who_keeps_the_deadlines_shown_is_never_away_or_stopped(
    db, hours_pass, monkeypatch, ruleset, seed
):
    rng = random.Random(seed)
    monkeypatch.setattr(
        "games.actions.dice.roll", lambda count, sides: rng.choices(range(1, sides + 1), k=count)
    )
    table = Table(ruleset, pace_hours=24)
    game = Game(table, rng)
    for _ in range(TURNS):
        game.others_act()
        owed, idle = game.ann_looks(), rng.choice([1, 5, 30, 100])
        left = (game.first_shown[owed[0].pk] - timezone.now()) / HOUR - 0.05 if owed else idle + 1
        hours_pass(max(0, min(idle, left)))
        if left <= idle and owed[0] in game.ann_looks():
            game.ann_pays(owed[0])
        assert not table.member(table.ann).away
    assert not table.main.entries.filter(character=table.anna, data__by="absence").exists()
    assert game.moves_made >= 3
