"""A campaign whose GM is suspended waits for nobody in vain, and the owner can hand it over."""

import pytest

from games.actions import members
from games.models import Role, Wait
from tests.cast import Person


@pytest.fixture
def owner(wind):
    return Person("owner", is_superuser=True)


@pytest.fixture
def headless(wind, owner):
    wind.move(wind.main, wind.anna, "start", about="The guard")
    wind.apply()
    wind.command("suspend", wind.gm, owner, reason="Spam")
    return wind


def awaited():
    return set(Wait.objects.values_list("user__username", "kind"))


def test_nothing_waits_for_a_suspended_gm_and_the_players_are_told(headless, owner):
    assert awaited() == set()
    inbox = headless.ann.page("/inbox/").text
    assert "has suspended the GM" in inbox
    assert "Spam" not in inbox
    assert "You can hand it to another member" in owner.page("/inbox/").text


def test_a_gm_who_is_let_back_finds_their_moves(headless, owner):
    headless.command("reinstate", headless.gm, owner)
    assert awaited() == {("gm", "terms"), ("gm", "application")}
    inbox = headless.ann.page("/inbox/").text
    assert ("suspension is lifted" in inbox, "has suspended" in inbox) == (True, False)


def test_the_owner_hands_the_campaign_to_a_member(headless, owner):
    page = f"/admin/games/campaign/{headless.campaign.pk}/change/"
    assert "Hand it to another GM" in owner.page(page).text
    headless.command("hand_over", headless.campaign, owner, member=headless.member(headless.bo).pk)
    assert headless.member(headless.bo).role == Role.GM
    assert awaited() == {("bo", "terms"), ("bo", "application")}
    assert "You are now the GM" in headless.bo.page("/inbox/").text
    assert "to a new GM. @bo" in headless.ann.page("/inbox/").text


def test_the_owner_neither_takes_a_working_gms_campaign_nor_learns_its_members(wind, owner):
    chosen = {"action": "hand_over", "_selected_action": wind.campaign.pk}
    assert "watcher" not in owner.post("/admin/games/campaign/", chosen).text
    owner.press("/admin/games/campaign/", **chosen, confirmed=1, member=wind.member(wind.bo).pk)
    assert wind.member(wind.bo).role == Role.PLAYER


def test_with_a_co_gm_the_game_just_goes_on(wind, owner):
    wind.run_action(None, members.set_role, wind.member(wind.watcher), Role.CO_GM)
    wind.apply()
    wind.command("suspend", wind.gm, owner, reason="Spam")
    assert awaited() == {("watcher", "application"), ("watcher", "turn")}
    assert "suspended" not in wind.ann.page("/inbox/").text
