"""Random games in several scenes on a moving clock, with a slow GM and a player who vanishes."""

import random
from collections import Counter
from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone

from games.actions import campaigns, deadlines
from games.actions.scene import moves
from games.models import Entry, Wait
from games.rules import engine
from games.rules.refusal import Refusal
from games.rules.state import GM

HOUR = timedelta(hours=1)
PACES = (6, 24, 72)
TURNS = 45
REQUESTS = ("help", "consent")
MOVES = ("declare", "roll", "wind_roll")


class Game:
    """Ann makes each move just before the deadline that she first saw, and ignores requests."""

    def __init__(self, table, rng):
        self.table, self.rng = table, rng
        self.heroes = (table.anna, table.boris)
        self.scenes = [table.main, *(table.add_scene(name, self.heroes) for name in "BC")]
        self.first_shown, self.acted, self.seen = {}, {}, Counter()

    def options(self, scene, seat):
        return [o for o in self.table.scene_snapshot(scene).options if o.seat == seat]

    def attempt(self, scene, hero, option):
        table, rng = self.table, self.rng
        both = tuple(rng.sample([hero.pk for hero in self.heroes], 2))
        ruleset = table.campaign.ruleset
        duel = {"heroes": both[:1], "rivals": both[1:]} if rng.random() < 0.3 else {"heroes": both}
        talent = hero and hero.talents.values_list("pk", flat=True).first()
        fields = {
            "start": {"about": "x", "tempo": "combo", **duel},
            "terms": {"about": "y"} if ruleset == "freeform" else {"need": rng.randint(1, 3)},
            "declare": {"goal": "g", "intention": "i", "skill": "Talk", "ready": True},
            "ask": {"text": "?"},
            "answer": {"text": "!"},
            "lock": {"without_silent": True},
            "consent": {"agree": True},
            "use_talent": {"talent": talent},
            "confirm_talent": {"agree": rng.random() < 0.5, "dice": 1},
            "roll": {"skill": "Talk"} if ruleset == "wind" else {},
            "propose": {"skill": "Talk", "helpers": both, "at_once": rng.random() < 0.5},
            "call": {"skill": "Talk", "heroes": both[:1], "helpers": both},
            "agree": {"skill": "Talk", "helpers": both},
            "help": {"answer": "once"},
            "set_turns": {"seats": both},
        }.get(option.kind, {})
        move = engine.move_types(ruleset)[option.kind](option.seat, option.target_id, **fields)
        table.run_action(hero and hero.player, moves.make_move, scene, move, moves.Extras("Told"))
        self.note_action(hero)

    def note_action(self, hero):
        if hero:
            self.acted[hero.player_id] = timezone.now()
            assert hero.player_id not in self.away()

    def maybe(self, hero, kinds=()):
        """One move of these kinds, or else one that is awaited, in any scene."""
        wanted = [
            (scene, option)
            for scene in self.scenes
            for option in self.options(scene, hero.pk if hero else GM)
            if (option.kind in kinds if kinds else option.awaited)
        ]
        with suppress(Refusal):
            if wanted:
                scene, option = self.rng.choice(wanted)
                self.attempt(scene, hero, option)

    def others_act(self):
        table, rng, luck = self.table, self.rng, self.rng.random()
        if luck < 0.5:
            self.maybe(None, () if rng.random() < 0.8 else ("terms",))
            self.maybe(None, ("start", "call", "set_turns"))
        elif luck < 0.68:
            self.maybe(table.boris)
        elif luck < 0.78:
            table.post(rng.choice(self.scenes), table.boris, "", ooc="Soon")
            self.note_action(table.boris)
        elif luck < 0.9:
            self.maybe(table.anna, ("ask", "use_talent", "propose"))
        elif luck < 0.96:
            fields = {"pace_hours": rng.choice(PACES), "paused": rng.random() < 0.2}
            table.run_action(None, campaigns.configure, fields)
        else:
            until = max([timezone.now(), *self.first_shown.values()]) + rng.randint(1, 99) * HOUR
            with suppress(Refusal):
                table.run_action(None, deadlines.extend, rng.choice(self.scenes), until)

    def ann_looks(self):
        """Her moves and turns, by the deadline that she first saw. She never narrates."""
        owed = Wait.objects.filter(user=self.table.ann.user, kind__in=(*MOVES, "turn"))
        running = {wait.pk: wait for wait in owed if wait.due}
        for pk, wait in running.items():
            assert wait.due >= self.first_shown.get(pk, timezone.now() + (min(PACES) - 0.1) * HOUR)
        self.first_shown = {pk: self.first_shown.get(pk, w.due) for pk, w in running.items()}
        return sorted(running.values(), key=lambda wait: self.first_shown[wait.pk])

    def ann_pays(self, wait):
        hero, ref = self.table.anna, int(wait.token.split(":")[2])
        options = {(o.kind, o.target_id): o for o in self.options(wait.scene, hero.pk)}
        try:
            self.attempt(wait.scene, hero, options[wait.kind, ref])
        except Refusal:  # That skill has no dice left.
            self.attempt(wait.scene, hero, options["stop", 0])
        self.seen["paid"] += 1

    def away(self):
        return set(self.table.campaign.memberships.filter(away=True).values_list("user", flat=True))

    def waits(self):
        return list(Wait.objects.exclude(user=self.table.gm))

    def let_time_pass(self, hours_pass, hours):
        """Asserts S7 of all that the clock does meanwhile."""
        before, was_away, newest = self.waits(), self.away(), Entry.objects.latest("seq").seq
        hours_pass(hours)
        after, away = self.waits(), self.away()
        late = [wait for wait in before if wait.due and wait.due <= timezone.now()]
        silent = [w for w in late if self.acted.get(w.user_id, w.since) <= w.since + HOUR / 60]
        assert {w.user_id for w in silent if w.kind in MOVES} <= away
        assert away - was_away <= {w.user_id for w in silent if w.kind in (*MOVES, "turn")}
        # Where nothing was missed, every deadline runs on, even of one who is now away.
        calm = [w for w in before if w.scene_id not in {wait.scene_id for wait in late}]
        assert {(w.pk, w.due) for w in calm} <= {(w.pk, w.due) for w in after}
        assert not [w for w in after if w not in before and w.user_id in away]
        assert not [w for w in after if w in late and w.kind != "narrate"]
        for entry in Entry.objects.filter(seq__gt=newest, data__has_key="by"):
            whose = (entry.scene_id, entry.character and entry.character.player_id)
            if entry.data["by"] == "deadline":
                assert whose in {(wait.scene_id, wait.user_id) for wait in late}
            assert entry.data["by"] != "absence" or whose[1] in away
        self.seen.update(away=len(away - was_away), lapsed=sum(w.kind in REQUESTS for w in late))
        self.seen.update(kept=sum(wait.user_id in away for wait in calm))


@pytest.mark.parametrize(
    ("ruleset", "seed", "reaches"),
    [
        ("enigma", 4, ["lapsed", "kept"]),
        pytest.param("enigma", 1, ["lapsed", "kept"], marks=pytest.mark.slow),
        pytest.param("wind", 5, ["lapsed"], marks=pytest.mark.slow),
        pytest.param("freeform", 1, ["kept"], marks=pytest.mark.slow),
    ],
)
def test_a_missed_deadline_costs_only_what_was_owed(
    table_of, hours_pass, monkeypatch, ruleset, seed, reaches
):
    rng = random.Random(seed)
    monkeypatch.setattr(
        "games.actions.dice.roll", lambda count, sides: rng.choices(range(1, sides + 1), k=count)
    )
    table = table_of(ruleset)
    table.run_action(None, campaigns.configure, {"pace_hours": 24})
    game = Game(table, rng)
    for _ in range(TURNS):
        game.others_act()
        owed, idle = game.ann_looks(), rng.choice([1, 5, 12, 30])
        left = (game.first_shown[owed[0].pk] - timezone.now()) / HOUR - 0.5 if owed else idle + 1
        game.let_time_pass(hours_pass, max(0, min(idle, left)))
        while due := [
            w for w in game.ann_looks() if game.first_shown[w.pk] < timezone.now() + HOUR
        ]:
            game.ann_pays(due[0])
        assert table.ann.user.pk not in game.away()
    made_for_her = Entry.objects.filter(character=table.anna, data__by__in=("absence", "deadline"))
    lapses = {"will_not_help", "declined", "narration_passed", "narration_left"}
    assert {entry.data.get("event") for entry in made_for_her} <= lapses | {"left_conflict"}
    assert game.seen["paid"] >= 3
    assert all(game.seen[what] for what in ("away", *reaches))
