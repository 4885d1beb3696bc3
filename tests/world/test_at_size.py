"""A world's pages hold a part of each list, and the rest is a page or a search away."""

import re
from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.actions.scene.free_rolls import TypedRolls
from games.demo.world import Size, add_world
from games.models import Character, Roll, Scene, User
from games.queries.dice_log import roll_entries, tallies
from tests.cast import Person
from tests.large import pages
from tests.pages import Page

SMALL = Size(rolls=200)


def signed_in(name):
    person = Person()
    person.force_login(User.objects.get(username=name))
    return person


@pytest.fixture
def world(db):
    return add_world("small", SMALL, "")


@pytest.mark.slow
@pytest.mark.once
def test_no_page_grows_with_the_world(world):
    def measured(world):
        found = {}
        for name, is_gm in ((world["gm"], True), (world["players"][0], False)):
            person = signed_in(name)
            for page, path in pages(world, person, is_gm).items():
                person.get(path)
                with CaptureQueriesContext(connection) as queries:
                    response = person.get(path)
                assert response.status_code in (200, 204), path
                found[is_gm, page] = len(response.content), len(queries)
        return found

    small, large = measured(world), measured(add_world("large", SMALL.times(4), ""))
    a_few_rows = 500  # The player of the larger world happens to owe two more replies.
    assert [key for key in small if large[key][0] > 1.6 * small[key][0] + a_few_rows] == []
    assert [key for key in small if large[key][1] > small[key][1] + 2] == []


def test_paging_and_searching_reach_every_scene(world):
    gm, url, seen = signed_in(world["gm"]), f"{world['campaign']}scenes/?shelf=closed", []
    for number in range(1, 10):
        seen += re.findall(r"Scene (\d+)", gm.page(f"{url}&page={number}").text)
    assert sorted(map(int, seen)) == list(range(1, 181))
    assert re.findall(r"Scene \d+", gm.page(f"{url}&find=SCENE 177").text) == ["Scene 177"]
    assert "9 / 9" in gm.page(f"{url}&page=99").text


def test_two_lists_on_one_page_turn_their_own_pages(world, monkeypatch):
    monkeypatch.setattr("games.presentation.cast.PAGE_SIZE", 2)
    page = signed_in(world["gm"]).page(f"{world['campaign']}cast/?page=3&npc_page=2")
    assert re.findall(
        r'rel="(?:prev|next)"\s+href="\?page=(\d)&amp;npc_page=(\d)"', page.source
    ) == [
        ("2", "2"),
        ("4", "2"),
        ("3", "1"),
        ("3", "3"),
    ]


def test_a_character_who_is_not_on_the_list_is_found_with_the_form_as_typed(world):
    gm, url = signed_in(world["gm"]), f"{world['campaign']}scenes/new/"
    hero = Character.objects.get(name="Hero 99")
    assert "Hero 99" not in gm.page(url).text
    searched = gm.attempt(url, title="Far away", find="1", find_cast="hero 99")
    page = Page(searched.text)
    assert (searched.status_code, "Hero 99" in page.text) == (200, True)
    assert "required" not in page.text
    gm.send(page.form(), url, place="Docks", cast=[hero.pk])
    assert Scene.objects.get(title="Far away").presences.get().character == hero


def test_any_member_can_be_found_for_a_whisper_by_name_or_by_character(world):
    player, last = signed_in(world["players"][0]), Character.objects.get(name="Hero 83")
    assert str(last.player) not in player.page(world["scene"]).text
    for words in (str(last.player), "hero 83"):
        found = player.get(
            f"{world['scene']}readers/", {"for": "whisper_to", "find_whisper_to": words}
        )
        assert f'value="{last.player_id}"' in found.text
    player.save_draft(world["scene"], "post", body="Psst", whisper_to=last.player_id)
    assert player.page(world["scene"]).form("post").fields["whisper_to"] == [str(last.player_id)]


def test_the_grid_of_a_world_names_who_in_each_scene_can_find_a_clue(world):
    text = signed_in(world["gm"]).page(f"{world['campaign']}clues/?find=clue 22").text
    assert "Who there can find it" in text
    assert re.findall(r"Clue \d+", text) == ["Clue 22"]


def test_the_kept_counts_are_those_of_the_rolls_that_each_may_see(wind):
    private = wind.add_scene("Cellar", [wind.anna], private=True)
    for scene, who, secret in ((wind.main, wind.boris, False), (private, wind.anna, False)):
        wind.post(scene, who, "", roll=TypedRolls("5d6", "x", secret))
    wind.post(wind.main, None, "", roll=TypedRolls("5d6", "x", True))
    for person, dice in ((wind.master, 15), (wind.ann, 10), (wind.bo, 5)):
        viewer = wind.viewer(person.user)
        rolls = Roll.objects.filter(entry__in=roll_entries(viewer, None, None))
        faces = Counter(die["face"] for roll in rolls for die in roll.dice)
        (tally,) = tallies(viewer, None, None)
        assert (tally.total, tally.counts) == (dice, [faces[face] for face in range(1, 7)])
