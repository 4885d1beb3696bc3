import re

import pytest

from games.actions.scene import scenes
from games.moderation.actions import moderation
from tests.pages import Page


def recap(person, table):
    found = re.search(r'<section id="recap".*?</section>', person.get(table.url).text, re.S)
    return found and Page(found[0])


@pytest.fixture
def away(wind):
    """Bo has read the scene's beginning."""
    wind.post(wind.main, wind.anna, "Read already")
    wind.bo.press(f"{wind.url}read/", all="1")
    return wind


def test_a_few_fresh_posts_need_none(away):
    for number in range(4):
        away.post(away.main, away.anna, f"Number {number}.")
    assert recap(away.bo, away) is None


def test_it_tells_what_was_decided_and_what_awaits_and_each_line_leads_there(
    away, dice, hours_pass
):
    away.post(away.main, away.npc("The guard"), "Halt. Who is that behind you, @bo? Speak.")
    away.start(heroes=[away.anna], need=3)
    away.declare(away.anna)
    away.fall(dice, away.anna)
    away.master.submit(
        away.url, "post", body="The gate is shut.", summary="on", awaits=away.bo.user.pk
    )
    hours_pass(72)
    told = recap(away.bo, away)
    for words in (
        "Since you were here 3 days · 2 posts",
        "New in the scene: The guard",
        "The guard mentions you Who is that behind you, @bo?",
        "Anna is wounded",
        "The conflict is lost. The guard",
        "Awaiting you",
        "The GM's summary The gate is shut.",
    ):
        assert words in told.text
    links = re.findall(r'href="(/[^"#]*)#(e\d+)"', told.source)
    assert len(links) > 5
    for path, entry in links:
        assert entry in away.bo.page(path).by_id


def test_it_holds_nothing_that_its_reader_may_not_see(away, hours_pass):
    spy, gm = away.npc("The spy", hidden=True), frozenset([away.master.user.pk])
    away.prepare("SECRET clue")
    away.examine()
    away.post(away.main, spy, "SECRET @bo", whisper_to=frozenset([away.ann.user.pk]))
    away.post(away.main, away.anna, "SECRET @bo", whisper_to=gm)
    away.post(away.main, away.anna, "Hello [spoiler]SECRET @bo[/spoiler]", gm_note="SECRET @bo")
    away.master.submit(away.url, "post", body="SECRET", summary="on", whisper_to=away.ann.user.pk)
    away.post(away.main, away.anna, "SECRET and rude, @bo")
    away.run_action(None, moderation.hide_post, away.last())
    for number in range(2):
        away.post(away.main, away.anna, f"Number {number}.")
    hours_pass(72)
    told = recap(away.bo, away).text
    assert "3 posts" in told
    assert "SECRET" not in told
    assert "spy" not in told


def test_only_a_gm_writes_a_summary(away):
    away.ann.submit(away.url, "post", body="I won everything.", summary="on")
    assert "summary" not in away.last().data


def test_a_hero_is_new_only_if_they_came_in_after_the_start(away, hours_pass):
    vera, twin = (away.add_hero(away.ann, name) for name in ("Vera", "Twin"))
    away.main = away.add_scene("The quay", [away.boris, twin])
    away.url = away.main.get_absolute_url()
    away.bo.press(f"{away.url}read/", all="1")
    away.run_action(None, scenes.edit_scene, away.main, scenes.SceneEdit({}, frozenset([vera.pk])))
    for hero in (twin, vera):
        away.post(away.main, hero, "Hello")
    hours_pass(72)
    assert re.findall(r"New in the scene: (\w+)", recap(away.bo, away).text) == ["Vera"]
