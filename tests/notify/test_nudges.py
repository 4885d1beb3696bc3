"""Whoever holds a scene up is told once, and nobody is mailed about the table that they sit at."""

import re
from datetime import date, timedelta

import pytest

from games.actions import campaigns
from games.models import Notice, User
from tests.options import fix_options

NUDGE = "A nudge from the GM"


@pytest.fixture
def reachable(wind, settings):
    fix_options(settings, telegram_token="1:x")
    User.objects.update(telegram_chat=1)
    return wind


def nudge(table):
    return table.master.press(f"{table.url}remind/")


def letters(person):
    return Notice.objects.filter(user=person.user).count()


def test_a_nudge_reaches_the_inbox_of_one_with_no_channel(wind):
    wind.start()
    wind.declare(wind.boris)
    nudge(wind)
    assert [NUDGE in p.page("/inbox/").text for p in (wind.ann, wind.bo)] == [True, False]


def test_two_nudges_send_one_letter_until_a_day_has_passed(reachable, hours_pass):
    reachable.start()
    Notice.objects.all().delete()
    nudge(reachable)
    assert "nudged less than a day ago" in nudge(reachable).text
    assert letters(reachable.ann) == 1
    assert reachable.ann.page(reachable.url).text.count(NUDGE) == 1
    hours_pass(25)
    nudge(reachable)
    assert letters(reachable.ann) == 2


def test_one_who_has_acted_since_a_nudge_can_be_nudged_again(wind):
    wind.start()
    nudge(wind)
    wind.declare()
    nudge(wind)
    assert wind.ann.page(wind.url).text.count(NUDGE) == 2


@pytest.mark.parametrize("page", ["scene", "health"])
def test_a_scene_whose_players_are_all_away_can_be_nudged(wind, hours_pass, page):
    wind.run_action(None, campaigns.configure, {"pace_hours": 24})
    wind.start()
    hours_pass(25)
    forms = wind.master.page(wind.url if page == "scene" else "/admin/").forms
    wind.master.send(next(form for form in forms if re.search("remind|nudge", form.action or "")))
    assert [NUDGE in p.page("/inbox/").text for p in (wind.ann, wind.bo)] == [True, True]


def test_in_person_play_mails_nobody_their_move_until_it_ends(reachable):
    reachable.run_action(None, campaigns.configure, {"in_person": True})
    reachable.start()
    reachable.declare()
    assert not Notice.objects.exists()
    assert "Roll" in reachable.ann.page("/inbox/").text
    reachable.apply()
    assert letters(reachable.master) == 1
    reachable.run_action(None, campaigns.configure, {"in_person": False})
    assert letters(reachable.ann) == 1


def test_nobody_is_nudged_on_a_leave_that_they_announced(wind):
    wind.ann.submit(f"{wind.home}away/", until=date.today() + timedelta(days=14))
    assert "remind" not in wind.master.page(wind.url).by_id
    assert wind.master.press(f"{wind.url}remind/").status_code == 422
