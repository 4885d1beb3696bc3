"""The admin's first page, with a moved clock."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from games.actions import campaigns, deadlines
from games.actions.scene import closing, scenes
from games.demo.troupe import Troupe
from games.models import Role
from tests.cast import Person, Table

DAY = 24


def overview(person):
    return person.page("/admin/")


def order(person):
    """Each game's state, and under it its scenes."""
    found = re.findall(r'class="tile game (\w+)"|#now">([^<]+)</a>', overview(person).source)
    return [state or title for state, title in found]


def set_up(table, **fields):
    table.run_action(None, campaigns.configure, fields)


def ask_ann(table, scene):
    table.post(scene, None, "Well?", awaits=frozenset({table.ann.user.pk}))


def test_a_stalled_scene_is_at_the_top_of_its_gms_page_and_on_no_others(wind, hours_pass):
    other = Table(prefix="x")
    later = Troupe(wind.gm, title="Later", ruleset="freeform", language="en", pace_hours=DAY)
    later.join(wind.ann.user)
    later.join(other.gm)
    lively, cellar = (later.scene([], title=title, place="P") for title in ("Fair", "Cellar"))
    later.post(cellar, None, "Well?", awaits=frozenset({wind.ann.user.pk}))
    assert "stalled" not in order(wind.master)
    hours_pass(30)
    wind.post(wind.main, wind.anna, "Still here")
    later.post(lively, None, "And here")
    assert order(wind.master) == ["stalled", "Cellar", "Fair", "moving", "The gate"]
    assert "ann · Reply 30 hours ago · due 6 hours ago" in overview(wind.master).text
    assert "Cellar" not in overview(other.master).text
    assert other.master.get(f"/admin/health/{later.campaign.pk}/").status_code == 404


def test_a_scene_with_a_gm_of_its_own_is_not_on_another_gms_page(wind, hours_pass):
    helper = Person("helper")
    wind.join(helper.user, Role.CO_GM)
    wind.run_action(helper.user, scenes.claim, wind.main, True)
    hours_pass(7 * DAY)
    assert order(helper) == ["stalled", "The gate"]
    assert "The gate" not in order(wind.master)


@pytest.mark.parametrize(("hours", "state"), [(11, "moving"), (13, "slowing"), (25, "stalled")])
def test_a_wait_is_measured_against_the_pace(wind, hours_pass, hours, state):
    set_up(wind, pace_hours=DAY)
    ask_ann(wind, wind.main)
    hours_pass(hours)
    assert order(wind.master)[0] == state


def test_an_extension_counts_and_a_pause_rests(wind, hours_pass):
    set_up(wind, pace_hours=DAY)
    ask_ann(wind, wind.main)
    hours_pass(25)
    wind.run_action(None, deadlines.extend, wind.main, timezone.now() + timedelta(days=9))
    assert order(wind.master)[0] == "moving"
    set_up(wind, paused=True)
    hours_pass(30 * DAY)
    assert order(wind.master)[0] == "resting"
    wind.add_scene("Idle", [])
    hours_pass(30 * DAY)
    set_up(wind, paused=False)
    assert order(wind.master)[0] == "moving"
    assert "Gone quiet" not in overview(wind.master).text


def test_a_fresh_search_does_not_hide_a_long_silence(wind, hours_pass):
    hours_pass(60 * DAY)
    wind.examine()
    assert order(wind.master)[0] == "stalled"


def test_between_scenes_a_game_slows_and_an_unanswered_application_stalls_it(wind, hours_pass):
    wind.run_action(None, closing.close_scene, wind.main)
    states = []
    for days in (0, 10, 60):
        hours_pass(days * DAY)
        states += order(wind.master)
    assert states == ["moving", "slowing", "resting"]
    wind.apply()
    hours_pass(4 * DAY)
    assert order(wind.master) == ["stalled"]
    assert "You · Decide on an application 4 days ago" in overview(wind.master).text


def test_of_scenes_that_are_moving_those_that_await_someone_come_first(wind, hours_pass):
    wind.move(wind.main, None, "set_turns", way="free")
    hours_pass(1)
    ask_ann(wind, wind.add_scene("The inn", [wind.anna]))
    assert order(wind.master) == ["moving", "The inn", "The gate"]


def test_a_scene_whose_players_all_missed_their_deadline_says_so(wind, hours_pass):
    set_up(wind, pace_hours=DAY)
    wind.start()
    hours_pass(25)
    assert order(wind.master)[0] == "stalled"
    assert "All its players are away." in overview(wind.master).text
    assert re.search(r"Away (ann bo|bo ann)", overview(wind.master).text)


def test_a_gm_who_holds_the_game_up_is_told_so_and_cannot_nudge_anyone(wind):
    wind.move(wind.main, None, "start", about="The guard", heroes=(wind.anna.pk,))
    assert "You · Set the terms" in overview(wind.master).text
    assert not overview(wind.master).has_form("nudge")


def test_a_nudge_reaches_the_awaited_comes_back_and_revives_nothing(wind, hours_pass):
    ask_ann(wind, wind.main)
    hours_pass(4 * DAY)
    stale = overview(wind.master).form("nudge")
    assert wind.master.submit("/admin/", "nudge") == "/admin/"
    assert "A nudge from the GM" in wind.ann.page(wind.url).text
    assert order(wind.master)[0] == "stalled"
    for hero in (wind.anna, wind.boris):
        wind.post(wind.main, hero, "Sorry")
    wind.master.send(stale)
    assert "Nobody else is awaited here." in overview(wind.master).text


def test_the_quiet_and_those_without_a_scene_are_named(wind, hours_pass):
    wind.run_action(None, closing.close_scene, wind.main)
    hours_pass(6 * DAY)
    assert not re.search("Gone quiet|Without a scene", overview(wind.master).text)
    wind.post(wind.add_scene("The inn", [wind.anna]), wind.anna, "Ale!")
    hours_pass(3 * DAY)
    said = "Gone quiet bo last move 9 days ago Without a scene Boris 9 days ago Awaiting"
    assert said in overview(wind.master).text


def test_the_chart_counts_the_storys_posts_by_week(wind, hours_pass):
    for count in (3, 0, 2):
        hours_pass(7 * DAY + 2)
        for _ in range(count):
            wind.post(wind.main, wind.anna, "Onward")
    wind.post(wind.campaign.scenes.get(status="talk"), None, "Nice weather")
    assert "Posts a week: 0, 0, 0, 0, 0, 3, 0, 2" in overview(wind.master).source


def test_more_scenes_than_a_glance_takes_are_on_the_games_own_page(wind):
    for number in range(22):
        wind.add_scene(f"Room {number}", [])
    assert "More scenes: 20" in overview(wind.master).text
    pages = (wind.master.page(f"/admin/health/{wind.campaign.pk}/?page={n}") for n in (1, 2))
    assert [page.source.count('<li id="scene-') for page in pages] == [20, 3]
