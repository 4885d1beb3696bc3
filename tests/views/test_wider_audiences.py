"""A save that shows something to more readers says so first."""

import pytest

from games.actions import characters
from games.clocks import actions
from games.models import Character, ProgressClock
from tests import props
from tests.cast import fresh
from tests.pages import Page


def secret_page(table):
    page = props.page(table, "Plot", "He did it", audience="gms")
    url = f"{page.get_absolute_url()}edit/"
    return table.master, url, {"audience": "all"}, lambda: fresh(page).secret


def private_note(table):
    note = props.note(table, table.ann.user, "I suspect Boris")
    return table.ann, f"/notes/{note.pk}/edit/", {"shared": "on"}, lambda: not fresh(note).shared


def secret_map(table):
    coast = props.world_map(table, secret=True)
    return table.master, f"/maps/{coast.pk}/edit/", {"secret": None}, lambda: fresh(coast).secret


def secret_pin(table):
    pin = props.pin(table, props.world_map(table), "Cave", secret=True)
    return table.master, f"/pins/{pin.pk}/edit/", {"secret": None}, lambda: fresh(pin).secret


def secret_clock(table):
    fields = {"name": "Doom", "size": 4, "filled": 0, "secret": True}
    table.run_action(None, actions.start_clock, table.main, fields, False)
    clock = ProgressClock.objects.get()
    url = f"{table.url}clocks/{clock.pk}/edit/"
    return table.master, url, {"secret": None}, lambda: fresh(clock).secret


def private_scene(table):
    scene = table.add_scene("Cellar", [table.anna], private=True)
    url = f"{scene.get_absolute_url()}edit/"
    return table.master, url, {"private": None}, lambda: fresh(scene).private


def hidden_npc(table):
    table.run_action(None, characters.create_npc, "Ghost", "", True)
    npc = Character.objects.get(name="Ghost")
    return table.master, f"/characters/{npc.pk}/edit/", {"hidden": None}, lambda: fresh(npc).hidden


def private_campaign(table):
    url = f"{table.home}settings/"
    return table.master, url, {"public": "on"}, lambda: not fresh(table.campaign).public


@pytest.mark.parametrize(
    "make",
    [
        *(secret_page, private_note, secret_map, secret_pin),
        *(secret_clock, private_scene, hidden_npc, private_campaign),
    ],
)
def test_only_a_confirmed_save_widens_an_audience(wind, make):
    person, url, wider, is_narrow = make(wind)
    assert person.attempt(url).status_code == 302
    asked = Page(person.attempt(url, **wider).text)
    assert is_narrow()
    assert "Once you save" in asked.text
    assert person.send(asked.form("confirm"), url).status_code == 302
    assert not is_narrow()


def test_the_question_keeps_the_text_and_lets_the_choice_be_taken_back(wind):
    master, url, wider, is_secret = secret_page(wind)
    asked = Page(master.attempt(url, body="She did it", **wider).text)
    master.send(asked.form("confirm"), url, audience="gms")
    assert is_secret()
    assert wind.campaign.pages.get().body == "She did it"


def way_back(page, **version):
    return f"{page.get_absolute_url()}edit/?from={page.versions.get(**version).pk}"


def test_going_back_to_a_version_restores_its_title_and_names_the_gms_part(wind):
    page = props.page(wind, "Mill", "Old", gm_part="Rats")
    wind.master.submit(f"{page.get_absolute_url()}edit/", title="Ruin", body="New", gm_part="Bats")
    url = way_back(page, title="Mill")
    assert "brings back its title, its text and the GM's part" in wind.master.page(url).text
    wind.master.submit(url)
    assert (fresh(page).title, fresh(page).body, fresh(page).gm_part) == ("Mill", "Old", "Rats")


def test_going_back_to_a_secret_version_of_an_open_page_asks_first(wind):
    page = props.page(wind, "Traitor", "He did it", audience="gms")
    wind.master.submit(f"{page.get_absolute_url()}edit/", title="Mayor", body="Hi", audience="all")
    asked = Page(wind.master.attempt(way_back(page, title="Traitor")).text)
    assert fresh(page).body == "Hi"
    wind.master.send(asked.form("confirm"))
    assert fresh(page).body == "He did it"
