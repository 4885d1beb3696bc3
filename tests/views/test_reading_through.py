"""Reading a campaign as a story: from its start, in order, and with its players' words in it."""

import re
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from games.actions import campaigns
from games.actions.scene import closing, scenes
from games.models import Scene
from tests.cast import Person
from tests.importing import downloaded, unzipped

TITLES = "The gate|Opened last|Opened second|The cellar"


@pytest.fixture
def saga(wind):
    """A public campaign, whose scenes were not played in the order in which they were made."""
    wind.run_action(None, campaigns.configure, {"public": True})
    wind.third = wind.add_scene("Opened last", [wind.anna], as_draft=True)
    wind.second = wind.add_scene("Opened second", [wind.anna])
    wind.add_scene("The cellar", [wind.anna], private=True)
    wind.run_action(None, scenes.open_scene, wind.third)
    return wind


def contents(person, table):
    return re.findall(TITLES, person.page(f"{table.home}contents/").text)


def books(person, table, query="story"):
    epub = unzipped(downloaded(person, f"{table.home}export.epub?{query}"))
    chapters = b"".join(content for name, content in epub.items() if name.endswith("xhtml"))
    return downloaded(person, f"{table.home}export.html?{query}").decode(), chapters.decode()


def test_a_newcomer_starts_at_the_beginning_and_can_jump_to_now(saga):
    for number in range(55):
        saga.post(saga.main, saga.anna, f"Number {number}.")
    for reader in (Person(), saga.outsider, saga.watcher):
        text = reader.page(saga.url).text
        assert ["Number 0." in text, "Number 54." in text, "Skip to now" in text] == [1, 0, 1]
        assert "Number 54." in reader.page(f"{saga.url}?newest").text


def test_the_story_is_in_the_order_of_play_and_each_scene_leads_on(saga):
    guest = Person()
    assert contents(guest, saga) == ["The gate", "Opened second", "Opened last"]
    assert contents(saga.ann, saga) == ["The gate", "Opened second", "The cellar", "Opened last"]
    assert f'href="{saga.url}?from=1"' in guest.page(saga.home).source
    page = guest.page(saga.second.get_absolute_url())
    assert page.by_id["sequel"]["href"] == f"{saga.third.get_absolute_url()}?from=1"
    assert "Next: scene 3 of 3" in page.text
    assert "sequel" not in guest.page(saga.third.get_absolute_url()).by_id


def test_a_gm_changes_the_order_and_books_follow(saga):
    saga.master.press(f"{saga.second.get_absolute_url()}place/", up="1")
    wanted = ["Opened second", "The gate", "Opened last"]
    assert contents(saga.bo, saga) == wanted
    for book in books(saga.bo, saga):
        assert list(dict.fromkeys(re.findall(TITLES, book))) == wanted


def test_scenes_that_a_release_stored_get_the_order_of_play(saga):
    before = contents(saga.master, saga)
    Scene.objects.update(story_place=0)
    assert contents(saga.master, saga) != before
    import_module("games.migrations.0031_story_order").place_scenes(
        apps, connection.schema_editor()
    )
    assert contents(saga.master, saga) == before


def test_a_list_shows_an_ending_only_to_those_who_have_read_it(saga, dice):
    saga.start(heroes=[saga.anna])
    dice.queue([1, 1, 1])
    saga.declare(saga.anna, at_lock=True)
    saga.run_action(None, closing.close_scene, saga.main, True)
    saga.watcher.press(f"{saga.url}read/", all="1")
    lists = [p.page(f"{saga.home}scenes/").text for p in (Person(), saga.bo, saga.watcher)]
    assert [" won " in text for text in lists] == [False, False, True]


def test_a_follower_has_the_open_story_in_their_inbox_while_it_is_public(saga):
    saga.outsider.submit(saga.home, "follow_campaign")
    saga.post(saga.main, saga.anna, "Hello")
    saga.post(saga.main, saga.anna, "Psst", to_gms=True)
    saga.post(saga.campaign.scenes.get(private=True), saga.anna, "Below")
    assert re.search(r"Saga Waiting for the GM \(.*\) 1 new ", saga.outsider.page("/inbox/").text)
    saga.run_action(None, campaigns.configure, {"public": False})
    assert "Saga" not in saga.outsider.page("/inbox/").text


def test_following_can_be_stopped(saga):
    for _ in range(2):
        saga.outsider.submit(saga.home, "follow_campaign")
    assert "Saga" not in saga.outsider.page("/inbox/").text


def test_a_declaration_is_story_as_it_last_stood(wind):
    wind.start()
    for intention in ("Shoves the guard", "Bribes the *guard*"):
        wind.ann.submit(wind.url, "declare", goal="In", intention=intention)
    for text in (wind.bo.page(f"{wind.url}?story").source, *books(wind.bo, wind)):
        assert ("Bribes the <em>guard</em>" in text, "Shoves" in text) == (True, False)
        assert "declares" not in text
    assert "Bribes the guard" in wind.bo.page(f"{wind.home}?q=bribes").text


def test_a_checks_intention_is_story_and_its_haggling_is_folded(enigma, dice):
    enigma.move(enigma.main, enigma.anna, "propose", skill="Talk", difficulty=1, text="Charms him")
    enigma.move(enigma.main, None, "agree", skill="Talk", difficulty=1)
    dice.queue([6, 1])
    enigma.move(enigma.main, enigma.anna, "roll")
    story = enigma.bo.page(f"{enigma.url}?story")
    assert ("Charms him" in story.text, "proposes" in story.text, story.count("roll")) == (1, 0, 0)
    assert re.search(r"as-routine.*?is agreed", enigma.bo.page(enigma.url).source, re.S)


def test_a_step_folds_only_once_it_has_been_read(wind, dice):
    wind.start(heroes=[wind.anna])
    dice.queue([1, 1, 1])
    wind.declare(wind.anna, at_lock=True)
    assert 'class="unread step over' in wind.bo.page(wind.url).source
    wind.bo.press(f"{wind.url}read/", all="1")
    assert 'class="step over' in wind.bo.page(wind.url).source
