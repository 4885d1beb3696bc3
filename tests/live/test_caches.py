"""A move keeps what is cached, unless it changes a sheet, an absence, the cast or the scene."""

import operator

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.access import fetch
from games.actions import members
from games.actions.change import keeps_state
from games.actions.scene import moves
from games.models import Campaign, Character, Membership, Scene
from games.queries.memo import Memo, cached_state
from games.queries.roster import roster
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


def rename(change, character, marks):
    for mark in marks:
        getattr(change, f"mark_{mark}_changed")()
    Character.objects.filter(pk=character.pk).update(name="Hanna")


@pytest.mark.parametrize(
    ("marks", "stale"),
    [([], "roster"), (["state"], "HTML"), (["state", "appearance"], None)],
)
def test_an_action_that_changes_a_sheet_and_does_not_say_so_is_caught(
    wind, cache_faults, marks, stale
):
    wind.post(wind.main, wind.anna, "It rains.")
    wind.ann.get(wind.url)
    wind.run_action(None, keeps_state(rename), wind.anna, marks)
    wind.ann.get(wind.url)
    found = [fault for fault in cache_faults if fault.startswith(stale or "")]
    cache_faults.clear()
    assert any("Hanna" in fault for fault in found) if stale else not found


def test_a_reader_of_an_older_campaign_row_is_no_fault(wind, cache_faults):
    older = Campaign.objects.get(pk=wind.campaign.pk)
    roster(older)
    wind.run_action(None, keeps_state(rename), wind.anna, ["state"])
    assert roster(older).characters[wind.anna.pk].name != "Hanna"
    assert not cache_faults


def test_a_change_that_lands_during_the_check_is_no_fault(wind, cache_check):
    campaign = Campaign.objects.get(pk=wind.campaign.pk)
    cached_state(campaign, "answer", lambda: "old")
    cache_check.start_afresh()

    def overtaken():
        Campaign.objects.update(last_tick=campaign.last_tick + 1)
        return "new"

    assert cached_state(campaign, "answer", overtaken) == "old"
    assert not cache_check.faults


def test_a_mutable_value_is_caught(cache_faults):
    cached_state(Campaign(pk=1), "rows", lambda: ([], Character()))
    assert cache_faults == ["rows.0 is a mutable list", "rows.1 is a mutable Character"]
    cache_faults.clear()


@pytest.mark.parametrize(
    "change",
    [
        lambda people, hero: people.characters.pop(hero.pk),
        lambda people, hero: setattr(hero, "name", "Hanna"),
        lambda people, hero: delattr(hero, "name"),
        lambda people, hero: operator.setitem(hero.tracks, "luck", {}),
        lambda people, hero: setattr(hero.portrait, "name", "another.png"),
        lambda people, hero: setattr(people.members[hero.player_id].user, "username", "x"),
        lambda people, hero: hero.save(),
        lambda people, hero: hero.delete(),
        lambda people, hero: hero.refresh_from_db(),
        lambda people, hero: hero.biography,
    ],
)
def test_a_reader_cannot_change_what_is_cached(wind, change):
    people = roster(wind.campaign)
    with pytest.raises(TypeError, match="is shared"):
        change(people, people.characters[wind.anna.pk])


def test_a_related_row_that_a_reader_loads_is_not_shared(wind):
    hero = roster(wind.campaign).characters[wind.anna.pk]
    hero.player.username = "changed"
    assert hero.player.username == wind.ann.user.username


def test_html_that_outweighs_its_cache_is_still_given():
    html = Memo(3, 0, len).html(Campaign(pk=1), {1: "key"}, lambda ids: {1: "long"})
    assert html == {1: "long"}


def test_a_cache_grows_with_the_rooms_that_are_open_and_shrinks_after(wind, sockets):
    memo = Memo(2, 3)

    def filled():
        for key in range(20):
            memo.put(key, key)
        return len(memo.items)

    assert filled() == 2
    for scene in (wind.main, wind.main, wind.add_scene("The yard", [])):
        sockets.connect(wind.master, scene.get_absolute_url())
    assert filled() == 8
    sockets.run(sockets.close())
    assert filled() == 2
