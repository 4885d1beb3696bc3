"""A move keeps what is cached, unless it changes a sheet, an absence, the cast or the scene."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.access import fetch
from games.actions import members
from games.actions.scene import moves
from games.models import Membership, Scene
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from tests.caches import clear_caches
from tests.live_page import LivePage


def start(table, dice):
    table.start()


def wound(table, dice):
    dice.queue([7, 8])
    table.move(table.main, table.anna, "roll", skill="Sword")


def up_to_a_wound(table, dice):
    table.start(heroes=[table.anna])
    table.declare(table.anna)
    dice.queue([7, 8, 9])
    table.move(table.main, table.anna, "roll", skill="Sword")


def be_away(table, dice):
    table.start()
    Membership.objects.filter(user=table.ann.user).update(away=True)


def declare(table, dice):
    table.declare(table.anna)


def lose_the_goal(table, dice):
    Scene.objects.filter(pk=table.main.pk).update(goal="")


def start_with_a_goal(table, dice):
    move = engine.move_types("wind")["start"](0, about="Rain", heroes=(table.anna.pk,))
    table.run_action(None, moves.make_move, table.main, move, moves.Extras(scene_goal="Stay dry"))


def nothing(table, dice):
    pass


@pytest.mark.parametrize(
    ("prepare", "move"),
    [
        (nothing, start),
        (start, declare),
        (up_to_a_wound, wound),
        (be_away, declare),
        (lose_the_goal, start_with_a_goal),
    ],
)
def test_a_page_after_a_move_is_the_same_with_nothing_cached(wind, dice, prepare, move):
    urls = [wind.url, wind.add_scene("The yard", [wind.anna]).get_absolute_url()]

    def pages():
        return [LivePage(person, url).shown for person in (wind.master, wind.ann) for url in urls]

    prepare(wind, dice)
    clear_caches()
    before = pages()
    move(wind, dice)
    cached = pages()
    clear_caches()
    assert before != cached == pages()


def test_an_ordinary_move_reads_no_sheet(wind):
    wind.start()
    page = LivePage(wind.ann, wind.url)
    with CaptureQueriesContext(connection) as queries:
        page.submit("declare", goal="In", intention="Push")
    assert [query["sql"] for query in queries if "games_character" in query["sql"]] == []


def test_two_readers_who_were_overtaken_by_a_change_of_cast_both_read_again(wind):
    wind.start()
    wind.declare()
    readers = [fetch.scene(wind.gm, wind.main.pk) for _ in range(2)]
    wind.run_action(None, members.remove, wind.member(wind.bo), False)
    clear_caches()
    for viewer, scene in readers:
        play = scene_snapshot(viewer.campaign, scene).play
        assert [part.hero for part in play.conflict.parts] == list(play.heroes) == [wind.anna.pk]
