"""A rule set made as docs/internals/extending.md says, unknown to the rest of the code."""

import pytest

from games.models import Character, Roll
from games.rules.dice import Pool, add_up, take_highest
from games.rules.moves import Input, Move, Option
from games.rules.refusal import Refusal
from games.rules.registry import RULESETS
from games.rules.ruleset import RuleSet
from games.rules.sheet import SheetSpec, SkillSpec
from games.rules.tracks import TrackSpec
from games.table.actions import screens
from tests.cast import Table

LUCK = TrackSpec("luck", "Luck", range(4), start=3, shows_size=True)


class Risk(Move):
    kind, label, prominent = "risk", "Take a risk", True
    stat: str = ""

    def run(self, turn):
        if (stat := turn.hero(self.seat).skill(self.stat)) is None:
            raise Refusal("no_stat", "Choose a stat.")
        throw = add_up(6, turn.dice(2, 6), stat.rating)
        verdict = "success" if throw.result >= 7 else "miss"
        turn.announce_roll(self.seat, 0, Pool.plain(2), throw, label=stat.name, verdict=verdict)
        if verdict == "miss":
            turn.add_to_track(self.seat, LUCK.key, -1)


class Gamble(Move):
    kind, label, prominent = "gamble", "Gamble", True

    def run(self, turn):
        turn.announce_roll(self.seat, 0, Pool.plain(3), take_highest(6, turn.dice(3, 6)))


class TwoDice(RuleSet):
    key, name, summary = "twodice", "Two dice", "Add a stat to two dice."
    sheet = SheetSpec(skills=SkillSpec(range(-1, 4), label="Stats"), tracks=(LUCK,))
    moves = (Risk, Gamble)
    words = {"verdict": {"success": "it works", "miss": "a miss"}}

    def options(self, play):
        return (Option(hero, move.kind) for hero in play.heroes for move in self.moves)

    def inputs(self, play, option):
        stats = tuple(stat.name for stat in play.heroes[option.seat].skills)
        return (Input("stat", "Stat", stats),) if option.kind == Risk.kind else ()


@pytest.fixture
def table(db, monkeypatch):
    monkeypatch.setitem(RULESETS, TwoDice.key, TwoDice())
    table = Table(TwoDice.key)
    stats = {"skills-0-name": "Grit", "skills-0-rating": -1}
    table.bo.submit(f"{table.home}characters/new/", "sheet", name="Vi", **stats)
    table.vi = Character.objects.get(name="Vi")
    table.master.submit(table.vi.get_absolute_url(), agree=1)
    table.url = table.add_scene("The bridge", [table.vi]).get_absolute_url()
    return table


def test_a_stat_can_be_below_zero(table):
    assert "Grit -1" in table.ann.page(table.vi.get_absolute_url()).text


def test_a_roll_is_a_sum_and_costs_what_the_rule_set_says(table, dice):
    dice.queue([3, 4])
    table.bo.submit(table.url, "risk")
    seen = table.ann.page(table.url).text
    assert "= 6 · a miss" in seen
    assert "their sum − 1" in seen
    assert "Luck 2/3" in seen


def test_a_roll_is_its_highest_die(table, dice):
    dice.queue([2, 5, 5])
    table.bo.submit(table.url, "gamble")
    roll = Roll.objects.get()
    assert (roll.result, [die["mark"] for die in roll.dice]) == (5, ["dropped", "plain", "dropped"])


def test_it_is_offered_no_conflicts(table):
    assert {option.kind for option in table.scene_snapshot(table.main).options} == {
        *("risk", "gamble"),
        *("set_turns", "turn"),
    }
    assert "conflict" not in table.master.page(table.url).text.lower()


@pytest.mark.parametrize("language", ["en", "ru"])
def test_every_page_opens(table, dice, language):
    dice.queue([6, 6])
    table.bo.submit(table.url, "risk")
    table.run_action(None, screens.create_screen)
    table.master.cookies["django_language"] = language
    of_campaign = ("", "settings/", "dice/", "clues/", "scenes/new/", "export.html", "export.json")
    urls = [
        *(table.home + page for page in of_campaign),
        f"{table.vi.get_absolute_url()}edit/",
        table.campaign.rules_url,
        table.campaign.screens.get().get_absolute_url(),
        "/admin/games/character/",
        f"/admin/games/character/{table.vi.pk}/change/",
        "/admin/games/roll/",
    ]
    assert {url: table.master.get(url).status_code for url in urls} == dict.fromkeys(urls, 200)
