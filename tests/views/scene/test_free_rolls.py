"""Dice that go with a post, and named rolls."""

import pytest

from games.models import Roll
from tests.pages import Page


def read(table, text, person=None, **query):
    query = {"roll": text, "character": table.anna.pk, **query}
    return Page((person or table.ann).get(f"{table.url}dice/", query).text).text


def name(table, person=None, **rows):
    return (person or table.ann).attempt(f"{table.anna.get_absolute_url()}rolls/", **rows)


def test_several_rolls_go_with_one_post_and_every_die_is_drawn(wind, dice):
    dice.queue([4, 17], [6], [2])
    wind.ann.submit(wind.url, "post", body="I swing.", roll="2d20kl1+Sword attack; d6! damage")
    page = wind.bo.page(wind.url)
    assert "attack · 2d20kl1+6[Sword] 4 17 = 10" in page.text
    assert "damage · 1d6! 6 2 = 8" in page.text
    assert all(f'aria-label="{die}"' in page.source for die in ("17: dropped", "6: explodes"))


def test_a_count_says_which_faces_hit(wind, dice):
    dice.queue([7, 8, 1])
    wind.ann.submit(wind.url, "post", roll="3d10>7", roll_label="Pool")
    assert "1 success a free roll · hits on 8–10" in wind.bo.page(wind.url).text


@pytest.mark.parametrize(
    ("roll", "words"),
    [("d6 a; 2d6+?", "from “?” on"), ("+d20 a", "2d20kh1"), ("d6 a; d6", "what the roll is for")],
)
def test_one_bad_roll_keeps_the_post_and_rolls_nothing(wind, roll, words):
    page = Page(wind.ann.attempt(wind.url, "post", body="My long post", roll=roll).text)
    assert words in page.text
    assert page.form("post").fields["body"] == ["My long post"]
    assert not Roll.objects.exists()


def test_a_formula_is_read_back_with_its_odds_and_is_not_rolled(wind):
    assert "from “<b>” on" in read(wind, "2d6 <b>")
    assert "2d6+5[Talk] · bluff 7 to 17, on average 12" in read(wind, "2к6+talk bluff")
    assert "more than 7, but not 7 itself" in read(wind, "5d10>7")
    assert not Roll.objects.exists()


def test_a_named_roll_is_offered_and_rolled_by_its_name(wind, dice):
    assert name(wind, name0="Axe", formula0="d8+Sword").status_code == 302
    assert read(wind, "") == "Axe"
    dice.queue([3])
    wind.ann.submit(wind.url, "post", roll="axe")
    assert "Axe · 1d8+6[Sword] 3 = 9" in wind.bo.page(wind.url).text


def test_named_rolls_are_their_players_and_the_gms(wind):
    name(wind, name0="Poison", formula0="d8")
    sheet = wind.anna.get_absolute_url()
    assert "Poison d8" in wind.master.page(sheet).text
    assert "Poison" not in wind.bo.page(sheet).text + read(wind, "", wind.bo)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ({"name0": "Axe", "formula0": "d8+"}, "Something is missing"),
        ({"name0": "d6", "formula0": "d8"}, "would be read as dice"),
        ({"name0": "sword", "formula0": "d8"}, "has a number named"),
        ({"formula0": "d8"}, "Give it a name"),
        ({"name0": "Ёж", "formula0": "d8", "name1": "еж", "formula1": "d6"}, "twice"),
    ],
)
def test_a_roll_that_could_not_be_used_is_not_named(wind, rows, words):
    assert words in Page(name(wind, **rows).text).text


def test_a_stale_list_replaces_nothing_unseen(wind):
    url = f"{wind.anna.get_absolute_url()}rolls/"
    stale = wind.ann.page(url).form()
    name(wind, wind.master, name0="Curse", formula0="d4")
    assert "Curse: d4" in wind.ann.send(stale, url, name0="Axe", formula0="d8").text


def test_a_named_roll_follows_a_renamed_skill(wind):
    sheet = wind.anna.get_absolute_url()
    wind.ann.submit(f"{sheet}rolls/", name0="Lunge", formula0="d10+Sword")
    wind.master.submit(f"{sheet}edit/", "sheet", **{"skills-0-name": "Sabre"})
    assert "Lunge d10+Sabre" in wind.ann.page(sheet).text
