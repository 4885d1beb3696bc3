"""Clocks (H6)."""

import json

import pytest

from games.models import ProgressClock
from games.table.actions import screens
from tests.pages import Page


def set_clock(table, name="Alarm", scene=None, **fields):
    url = (scene or table.main).get_absolute_url()
    table.master.submit(f"{url}clocks/new/", name=name, **{"size": 4, **fields})
    return f"{url}clocks/{ProgressClock.objects.get(name=name).pk}/"


def tick(table, forward=1, url=None):
    return table.master.attempt(url or table.url, "tick", forward=forward)


def dials(person, url):
    source = person.page(url).source.partition('id="dials"')[2].partition("</ul>")[0]
    return source.count('class="filled"'), source.count("<path")


def table_url(table):
    table.run_action(None, screens.create_screen)
    return table.campaign.screens.get().get_absolute_url()


@pytest.mark.parametrize("ruleset", ["wind", "enigma", "freeform", "homebrew"])
def test_a_clock_is_drawn_in_the_scene_and_on_the_table_and_each_tick_is_recorded(
    table_of, ruleset
):
    table = table_of(ruleset)
    set_clock(table)
    for forward in (1, 1, 0):
        tick(table, forward)
    assert dials(table.bo, table.url) == dials(table.outsider, table_url(table)) == (1, 4)
    assert "ticks on: 2 of 4. “Alarm” turns back: 1 of 4." in table.bo.page(table.url).text


def test_it_stops_at_both_ends(wind):
    set_clock(wind, size=2)
    assert [tick(wind, way).status_code for way in (0, 1, 1, 1)] == [422, 302, 302, 422]
    assert "The clock “Alarm” is full." in wind.bo.page(wind.url).text


@pytest.mark.parametrize("fields", [{"size": 1}, {"size": 13}, {"filled": 5}, {"name": " "}])
def test_a_clock_past_the_limits_is_refused(wind, fields):
    fields = {"name": "Alarm", "size": 4, **fields}
    assert wind.master.attempt(f"{wind.url}clocks/new/", **fields).status_code == 422


def test_two_gms_who_see_one_failure_tick_once(wind):
    set_clock(wind)
    stale = wind.master.page(wind.url).form("tick")
    tick(wind)
    assert "Filled: 1" in Page(wind.master.send(stale, forward=1).text).text
    assert ProgressClock.objects.get().filled == 1


def test_a_secret_clock_leaves_no_trace_until_it_is_shown(wind, published):
    screen, cursor = table_url(wind), wind.bo.page(wind.url).by_id["entries"]["data-cursor"]
    published.clear()
    clock = set_clock(wind, secret="on")
    tick(wind)
    assert all(message["users"] == [wind.gm.pk] for _group, message in published)
    assert wind.bo.page(wind.url).by_id["entries"]["data-cursor"] == cursor
    assert "Alarm" not in wind.bo.page(wind.url).source + wind.bo.page(screen).source
    wind.master.submit(f"{clock}edit/", secret=None)
    text = wind.bo.page(wind.url).text
    assert ("A clock is set: “Alarm”, 1 of 4." in text, "ticks on" in text) == (True, False)


def test_a_clock_that_turns_secret_does_not_tell_its_new_name(wind):
    wind.master.submit(f"{set_clock(wind)}edit/", name="The traitor", secret="on")
    text = wind.bo.page(wind.url).text
    assert ("“Alarm” is put away" in text, "traitor" in text) == (True, False)


def test_a_clock_is_of_one_scene_or_of_all(wind):
    other = wind.add_scene("The docks", [wind.anna]).get_absolute_url()
    set_clock(wind)
    set_clock(wind, "Winter", size=12, everywhere="on")
    tick(wind, url=other)
    assert (dials(wind.bo, wind.url), dials(wind.bo, other)) == ((1, 16), (1, 12))


def test_a_clock_is_prepared_in_a_draft_with_nothing_in_its_story(wind):
    draft = wind.add_scene("Later", [wind.anna], as_draft=True)
    set_clock(wind, scene=draft)
    assert not draft.entries.filter(data__has_key="clock").exists()


def test_it_is_exported_and_can_be_put_away(wind):
    clock = set_clock(wind, filled=3)
    export = json.loads(b"".join(wind.master.get(f"{wind.home}export.json")))
    assert export["clocks"] == [
        {"scene": wind.main.pk, "name": "Alarm", "size": 4, "filled": 3, "secret": False}
    ]
    wind.master.submit(f"{clock}remove/")
    assert dials(wind.bo, wind.url) == (0, 0)
