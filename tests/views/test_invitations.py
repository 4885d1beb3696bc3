"""What someone who holds an invite link is shown."""

import pytest

from games.actions import members
from games.models import Role
from tests.cast import PASSWORD, Person

PITCH = "The gate has been shut for a hundred years."


def invite(table, role=Role.PLAYER):
    table.master.configure(table.home, description=PITCH, pace_hours="48")
    table.run_action(None, members.create_invite, role)
    return table.campaign.invites.get().get_absolute_url()


@pytest.mark.parametrize("words", [PITCH, "Wind", "a move every 2 days", "Run by gm", "Boris"])
def test_an_invitation_pitches_the_world(wind, words):
    assert words in Person().page(invite(wind)).text


def test_an_invitation_names_no_npc_and_no_sheet_that_awaits_the_gm(wind):
    wind.npc("The warden")
    wind.send_sheet("Vivian")
    source = Person().page(invite(wind)).source
    assert [name for name in ("Anna", "The warden", "Vivian") if name in source] == ["Anna"]


@pytest.mark.parametrize(("role", "promised"), [(Role.PLAYER, True), (Role.SPECTATOR, False)])
def test_only_a_player_is_promised_a_character(wind, role, promised):
    assert ("you make a character" in Person().page(invite(wind, role)).text) == promised


def test_signing_up_names_the_world_only_to_the_invited(wind):
    newcomer = Person()
    assert "Saga" not in newcomer.page("/accounts/signup/").text
    newcomer.page(invite(wind))
    assert "You are invited Saga" in newcomer.page("/accounts/signup/").text


def test_someone_with_an_account_signs_in_and_is_back_at_the_invitation(wind):
    url, returning = invite(wind), Person()
    returning.page(url)
    login = f"/accounts/login/?next={url}"
    assert f'href="{login}"' in returning.page("/accounts/signup/").source
    assert returning.submit(login, "login", login="outsider", password=PASSWORD) == url
    assert returning.submit(url, "join") == f"{wind.home}characters/new/"
