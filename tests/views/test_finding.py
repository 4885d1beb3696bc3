"""A campaign recruits while its scenes stay private."""

import pytest

from games.models import Campaign
from tests.cast import Person, fresh


@pytest.fixture
def hiring(wind):
    fields = {"free_seats": 1, "pitch": "Smugglers wanted", "description": "Members only"}
    wind.master.configure(wind.home, pace_hours=48, **fields)
    wind.game = f"/games/{wind.campaign.pk}/"
    return wind


def test_a_stranger_sees_the_pitch_and_nothing_of_the_story(hiring):
    stranger = Person()
    for url in ("/games/", hiring.game):
        text = stranger.page(url).text
        assert [word in text for word in ("Smugglers wanted", "1 free seat", "2 days")] == [1, 1, 1]
        assert [word for word in ("Members only", "Anna", "The gate") if word in text] == []
    assert {stranger.get(url).status_code for url in (hiring.home, hiring.url)} == {404}


@pytest.mark.parametrize(
    ("query", "listed"),
    [
        ("ruleset=wind&language=en&pace=days", True),
        ("ruleset=enigma", False),
        ("language=ru", False),
        ("pace=daily", False),
        ("pace=slow", False),
        ("pace=any&page=x", True),
    ],
)
def test_the_list_is_filtered(hiring, query, listed):
    assert ("Smugglers" in Person().page(f"/games/?{query}").text) == listed


def test_asking_leads_on_to_a_character_and_takes_a_seat(hiring):
    assert hiring.outsider.submit(hiring.game, "join", message="I row") == hiring.game
    assert "You have asked to join" in hiring.outsider.page(hiring.game).text
    hiring.master.submit(f"{hiring.home}members/", agree="1")
    news = hiring.outsider.page("/inbox/").source.partition('href="/news/')[2].partition('"')[0]
    assert hiring.outsider.get(f"/news/{news}").headers["Location"].endswith("characters/new/")
    assert fresh(hiring.campaign).free_seats == 0
    assert "Smugglers" not in Person().page("/games/").text


def test_a_game_that_has_filled_or_been_unlisted_has_no_page(hiring):
    for change in ({"listed": False}, {"listed": True, "free_seats": 0}):
        Campaign.objects.update(**change)
        assert hiring.outsider.get(hiring.game).status_code == 404


def test_seats_need_a_pitch(wind):
    assert wind.master.attempt(f"{wind.home}settings/", free_seats=2).status_code == 422


def test_one_who_asks_just_too_late_is_told_why_and_keeps_their_words(hiring):
    form = hiring.outsider.page(hiring.game).form("join")
    Campaign.objects.update(free_seats=0)
    late = hiring.outsider.send(form, hiring.game, message="I row").text
    assert ["no free seats" in late, "I row" in late, "Smugglers" in late] == [1, 1, 0]
