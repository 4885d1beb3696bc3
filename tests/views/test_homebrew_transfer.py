"""Homebrew's roles, NPCs and shared sheet in archives and adventures."""

import pytest
from django.urls import reverse

from games.actions import campaigns
from games.clocks import actions as clocks
from games.models import Character
from tests.cast import fresh, left
from tests.importing import downloaded, imported
from tests.transfer.test_adventures import saved as adventure_of
from tests.views.homebrew import bring_in, edit_sheet, tap, tries
from tests.views.test_homebrew import load, saved


def test_an_archive_keeps_roles_bonuses_npcs_the_crew_and_what_is_under_way(playing, dice):
    table = playing("heist")
    load(
        table,
        saved(table)
        | {"roles": [{"name": "Burglar", "talents": [{"name": "Cat", "optional": True}]}]},
    )
    parts = table.parts
    edit_sheet(table, table.anna, role=parts["Burglar"].key, picks=parts["Cat"].key)
    bring_in(table, **{f"own_{parts['Toughness'].key}": 3})
    table.run_action(None, clocks.start_clock, table.main, {"name": "The watch", "size": 6}, False)
    dice.queue([6, 6])
    tries(table, "Case the place")
    tap(table.bo, table.url, parts["Coin"], 7)
    tries(table, "Take a risk", ask=table.boris.pk)
    table.master.submit(table.url, "agree")
    archive = downloaded(table.master, reverse("campaign_zip", args=[table.campaign.pk]))
    copy = imported(table.master, archive).campaign
    anna, boris, wolf = copy.characters.all()
    for new, old in zip(
        (anna, wolf), (table.anna, Character.objects.filter(is_npc=True)[0]), strict=True
    ):
        kept = ("role", "picks", "bonuses")
        assert [getattr(new, name) for name in kept] == [getattr(fresh(old), name) for name in kept]
        assert copy.sheet.numbers(new.tracks) == copy.sheet.numbers(fresh(old).tracks)
    assert (anna.bonuses != [], copy.shared_tracks[parts["Coin"].key]) == (True, {"value": 7})
    table.campaign, scene = copy, copy.scenes.get(title="The gate")
    table.run_action(None, campaigns.configure, {"in_person": True})
    dice.queue([1, 2])
    table.master.submit(
        f"{scene.get_absolute_url()}?open=help-{boris.pk}-{scene.play['serial']}", "help", agree=1
    )
    assert (copy.progress_clocks.get().filled, left(boris, parts["Stress"].key)) == (2, 1)


def test_an_adventure_brings_its_npcs_numbers_unhurt_and_secret(playing):
    table = playing("adventure")
    health = table.parts["Hit points"]
    wolf = bring_in(
        table, numbers_shown="on", **{f"own_{health.key}": 30, table.parts["Armour"].key: 3}
    )
    tap(table.master, wolf.get_absolute_url(), health, 2)
    copy = imported(table.master, adventure_of(table, table.main)).campaign.characters.get()
    text = table.master.page(copy.get_absolute_url()).text
    assert ("Hit points 30/30" in text, "Defence 13" in text, copy.numbers_shown) == (
        True,
        True,
        False,
    )


def test_an_adventures_rules_are_not_taken_over_an_npcs_numbers(playing):
    table = playing("heist")
    content, gm = adventure_of(table, table.main), table.master
    home = gm.submit("/c/new/", title="Mine", ruleset="homebrew", preset="adventure", language="en")
    gm.submit(f"{home}cast/", "npc", text="Ogre")
    ogre = Character.objects.get(name="Ogre")
    gm.submit(f"{ogre.get_absolute_url()}edit/", "sheet", stat1=3)
    assert list(imported(gm, content, home).report) == ["own_rules"]
    assert "Level 3" in gm.page(ogre.get_absolute_url()).text


@pytest.mark.parametrize(("preset", "kept"), [("adventure", True), ("percentile", False)])
def test_an_npcs_numbers_come_to_a_campaign_with_equal_rules_or_are_reported(playing, preset, kept):
    table = playing("adventure")
    bring_in(table, **{f"own_{table.parts['Hit points'].key}": 30})
    content, gm = adventure_of(table, table.main), table.master
    home = gm.submit("/c/new/", title="Mine", ruleset="homebrew", preset=preset, language="en")
    gm.submit(f"{home}characters/new/", "sheet", name="Vi")
    job = imported(gm, content, home)
    wolf = gm.page(job.campaign.characters.get(name="Wolf").get_absolute_url()).text
    assert ("Hit points 30/30" in wolf, "other_rules" not in job.report) == (kept, kept)
