"""No number on a sheet changes silently."""

import pytest

from games.models import Character, Roll, Skill
from tests.cast import set_track


def ratings(url):
    return [skill.rating for skill in Skill.objects.filter(character=url.split("/")[2])]


@pytest.fixture
def raised(wind):
    """The address of a sheet that the GM has set above the limit, and returned."""
    url = wind.send_sheet()
    wind.master.submit(f"{url}edit/", "sheet", **{"skills-0-rating": 9, "skills-0-dice": 5})
    wind.master.submit(url, "decide", agree="0")
    return url


def test_a_rating_that_the_gm_set_above_the_limit_survives_the_players_edit(wind, raised):
    wind.ann.submit(f"{raised}edit/", "sheet", biography="Born at sea")
    assert ratings(raised) == [9, 7, 5, 4]
    assert Character.objects.get(name="Vi").skills.first().dice == 5


def test_it_does_not_lift_the_limit_on_the_points_in_all(wind, raised):
    more = {f"skills-{row}-rating": 9 for row in range(4)}
    assert "Over the GM" in wind.ann.attempt(f"{raised}edit/", "sheet", **more).text


def test_the_sample_is_cut_to_low_limits(wind):
    low = {"limit_best": 4, "limit_points": 10, "limit_dice": 2, "limit_knowledge": 1}
    wind.master.configure(wind.home, **low)
    assert ratings(wind.send_sheet()) == [4, 4, 2]


def test_a_new_direction_converts_every_sheet_and_says_so_first(wind):
    assert "converts every sheet" in wind.master.page(f"{wind.home}settings/rules/").text
    wind.master.configure(wind.home, rule_direction="over")
    assert ratings(wind.anna.get_absolute_url()) == [4, 5]
    assert "Sword 6 → 4" in wind.ann.page(wind.anna.get_absolute_url()).text


def test_a_conflict_under_way_keeps_its_direction_and_its_chances(wind, dice):
    wind.start()
    wind.declare()
    wind.master.configure(wind.home, rule_direction="over")
    dice.queue([5, 6, 7])
    wind.ann.submit(wind.url, "roll")
    assert (Roll.objects.get().hitting, Roll.objects.get().result) == ([1, 6], 2)


def test_a_new_sheet_begun_under_the_old_direction_is_held_back(wind):
    url = f"{wind.home}characters/new/"
    form = wind.ann.page(url).form("sheet")
    wind.master.configure(wind.home, rule_direction="over")
    assert "the rating or more" in wind.ann.send(form, url, name="Vi").text
    assert not Character.objects.filter(name="Vi").exists()


def test_effort_cut_by_a_lower_maximum_is_on_record(enigma):
    url = enigma.anna.get_absolute_url()
    set_track(enigma.anna, "effort", 4, size=4)
    enigma.master.submit(f"{url}edit/", "sheet", max_effort=3)
    assert "Effort 4 → 3" in enigma.ann.page(url).text


def test_a_rating_that_the_gm_allowed_outlasts_saving_without_sending(wind, raised):
    wind.ann.submit(f"{raised}edit/", "sheet", gear="Rope", draft="1")
    wind.ann.submit(f"{raised}edit/", "sheet")
    assert ratings(raised)[0] == 9
