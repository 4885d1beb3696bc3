"""A GM who decides on a sheet or a member sees what the decision rests on."""

import pytest

from games.actions import members
from tests.pages import Page


def test_a_sheet_that_is_sent_again_shows_the_gm_what_changed(wind):
    sheet = wind.send_sheet()
    wind.master.submit(sheet, "decide", agree=0, reason="Too short a name")
    wind.ann.submit(f"{sheet}edit/", "sheet", name="Viola")
    assert sheet in wind.master.page("/inbox/").source
    changes = wind.master.page(sheet).text.partition("Since it was returned")[2]
    assert ("Too short a name" in changes, "Vi → Viola" in changes) == (True, True)


def test_approving_a_sheet_that_was_just_deleted_says_so(wind):
    sheet = wind.send_sheet()
    form = wind.master.page(sheet).form("decide")
    wind.ann.submit(f"{sheet}delete/")
    answer = wind.master.send(form, agree=1)
    assert "That sheet has been deleted" in wind.master.page(answer["Location"]).text


def test_a_form_for_something_deleted_says_so_and_gives_back_its_text(wind):
    page = wind.master.submit(f"{wind.home}pages/new/", title="Mill", body="Old")
    form = wind.master.page(f"{page}edit/").form()
    wind.master.submit(f"{page}delete/")
    said = Page(wind.master.send(form, f"{page}edit/", body="New words").text).text
    assert ("this has been deleted" in said, "New words" in said) == (True, True)


@pytest.fixture
def removed(wind):
    wind.command("remove", wind.member(wind.bo), reason="Rude to Ann")
    return wind.member(wind.bo)


def test_the_gm_is_told_that_one_who_asks_again_was_removed(wind, removed):
    wind.run_action(None, members.create_invite, "player")
    link = wind.campaign.invites.get().get_absolute_url()
    assert ["Ask to join" in p.page(link).text for p in (wind.bo, wind.outsider)] == [True, False]
    wind.bo.submit(link, "join")
    for url in (f"{wind.home}members/", "/admin/"):
        told = wind.master.page(url).text.partition("was removed from the campaign on")[2]
        assert "Reason: Rude to Ann" in told
    asking = wind.member(wind.bo)
    assert (asking.status, asking.message, asking.verdict) == ("asking", "", "")


def test_a_removed_member_can_be_banned_but_not_removed_or_muted(wind, removed, refusals):
    offered = wind.master.page(f"/admin/games/membership/{removed.pk}/change/").source
    assert [c for c in ("remove", "mute", "role", "ban") if f'value="{c}"' in offered] == ["ban"]
    for command in ("remove", "mute"):
        wind.command(command, removed)
    assert refusals == ["gone", "gone"]


def test_the_admins_role_form_as_it_comes_changes_no_role(wind):
    wind.command("role", wind.member(wind.watcher))
    assert [wind.member(person).role for person in (wind.master, wind.watcher)] == [
        "gm",
        "spectator",
    ]
