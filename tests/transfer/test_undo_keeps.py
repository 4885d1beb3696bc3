"""Undoing an import removes what it brought, and nothing that people have made since."""

import pytest

from games import kinds
from games.models import Campaign, Clue, Entry, Scene
from games.transfer.importing import additions
from tests import props
from tests.cast import fresh
from tests.importing import claim, downloaded, finish, imported
from tests.transfer.sources.files import CHAT, discord

GAME = discord(*CHAT)


def undo(person, job):
    assert finish(person.submit(f"{job.get_absolute_url()}undo/")).state == "undone"


def titles(rows):
    return sorted(map(str, rows.all()))


ADDITIONS = {
    "a page": lambda gm, home: gm.submit(f"{home}pages/new/", title="Lore", body="Old"),
    "a handout": lambda gm, home: gm.submit(f"{home}handouts/new/", title="Note", body="Come"),
    "a place": lambda gm, home: gm.submit(f"{home}places/new/", name="Town"),
    "a description": lambda gm, home: gm.configure(home, description="Salt and fog"),
}


@pytest.mark.parametrize("addition", [*ADDITIONS, "a player"])
def test_a_new_campaign_stays_once_anything_is_added_to_it(wind, addition):
    job = imported(wind.outsider, GAME)
    campaign, home = job.campaign, job.campaign.get_absolute_url()
    assert "whole campaign" in wind.outsider.page(f"{job.get_absolute_url()}undo/").text
    if addition == "a player":
        claim(wind.ann, job, "Mira")
    else:
        ADDITIONS[addition](wind.outsider, home)
    made = [titles(rows) for rows in (campaign.pages, campaign.handouts, campaign.places)]
    assert "whole campaign" not in wind.outsider.page(f"{job.get_absolute_url()}undo/").text
    undo(wind.outsider, job)
    assert [titles(rows) for rows in (campaign.pages, campaign.handouts, campaign.places)] == made
    assert (titles(campaign.scenes), titles(campaign.characters)) == (["Table talk"], [])
    reader = wind.ann if addition == "a player" else wind.outsider
    expected = "No scene is under way" if addition == "a player" else "Write the opening scene"
    assert expected in reader.page(home).text


def test_a_page_that_asks_about_less_does_not_delete_the_campaign_or_new_work(wind):
    job = imported(wind.outsider, GAME)
    url = f"{job.get_absolute_url()}undo/"
    stale = wind.outsider.page(url).form()
    ADDITIONS["a page"](wind.outsider, job.campaign.get_absolute_url())
    wind.outsider.send(stale, url)
    finish(job.get_absolute_url())
    assert titles(job.campaign.pages) == ["Lore"]


def test_a_scene_that_was_given_prep_stays_with_its_speakers(wind):
    job = imported(wind.master, GAME, wind.home)
    scene = Scene.objects.get(title="harbour")
    wind.master.submit(f"{scene.get_absolute_url()}prep/", text="The tide turns")
    assert "use them: harbour" in wind.master.page(f"{job.get_absolute_url()}undo/").text
    undo(wind.master, job)
    assert (fresh(scene).prep.text, scene.entries.count()) == ("The tide turns", 4)
    assert fresh(wind.campaign).imported_bytes > 0


def test_a_sheet_that_was_filled_in_stays(wind):
    job = imported(wind.master, GAME, wind.home)
    skills = {"skills-0-name": "Sword", "skills-0-rating": 4}
    wind.outsider.submit(claim(wind.outsider, job, "Mira"), "sheet", **skills)
    undo(wind.master, job)
    assert titles(wind.campaign.characters) == ["Anna", "Boris", "Mira"]
    assert not Entry.objects.exclude(origin=None).exists()


def test_of_an_adventure_only_what_was_worked_on_stays(enigma):
    job = finish(enigma.master.submit(f"{enigma.home}import/", "sample", sample=1))
    page = enigma.campaign.pages.first()
    enigma.master.submit(f"{page.get_absolute_url()}edit/", body="In my own words")
    own = props.page(enigma, "Mine", parent=enigma.campaign.pages.exclude(pk=page.pk).first())
    undo(enigma.master, job)
    assert titles(enigma.campaign.pages) == sorted([page.title, own.title])
    assert (titles(enigma.campaign.scenes), Clue.objects.count()) == (["Table talk", "The gate"], 0)


def test_an_archive_is_taken_out_of_a_campaign_that_stays(wind):
    wind.master.submit(f"{wind.home}places/new/", name="Town")
    props.note(wind, wind.ann.user, "We suspect the cook", shared=True)
    wind.post(wind.campaign.scenes.get(status="talk"), None, "Hello all")
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.zip"))
    campaign, home = job.campaign, job.campaign.get_absolute_url()
    claim(wind.bo, job, "Anna")
    undo(wind.outsider, job)
    assert (Campaign.objects.count(), titles(campaign.scenes)) == (2, ["Table talk"])
    assert not Entry.objects.filter(scene__campaign=campaign).exists()
    assert (titles(campaign.places), "cook" in wind.bo.page(f"{home}board/").text) == ([], False)


def test_an_import_from_before_digests_were_kept_loses_no_additions(wind):
    job = imported(wind.outsider, GAME)
    job.set(made={key: value for key, value in job.made.items() if key not in ("digests", "bytes")})
    scene = Scene.objects.get(title="harbour")
    wind.outsider.submit(f"{scene.get_absolute_url()}prep/", text="The tide turns")
    undo(wind.outsider, job)
    assert fresh(scene).prep.text == "The tide turns"


def test_a_map_whose_pin_was_moved_stays(wind):
    props.pin(wind, props.world_map(wind), "Mill")
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.zip"))
    campaign = job.campaign
    pin = campaign.maps.get().pins.get()
    wind.outsider.submit(f"/pins/{pin.pk}/edit/", x=70)
    undo(wind.outsider, job)
    assert (titles(campaign.maps), fresh(pin).x) == (["Coast"], 70)


def test_a_hero_who_stays_keeps_no_link_that_nobody_can_revoke(wind):
    job = imported(wind.master, GAME, wind.home)
    wind.master.submit(f"{Scene.objects.get(title='harbour').get_absolute_url()}prep/", text="Tide")
    undo(wind.master, job)
    assert ("Mira" in titles(wind.campaign.characters), wind.campaign.invites.count()) == (True, 0)


def test_an_undo_does_not_depend_on_the_order_of_the_kinds(wind, monkeypatch):
    props.page(wind, "Lore", "Old")
    wind.prepare("Wet ash")
    wind.master.submit(f"{wind.url}prep/", text="A storm")
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.zip"))
    monkeypatch.setattr(kinds, "KINDS", dict(reversed(kinds.KINDS.items())))
    undo(wind.outsider, job)
    assert list(Campaign.objects.all()) == [wind.campaign]


def test_a_setting_that_a_later_release_added_is_no_edit_while_it_has_its_default(
    wind, monkeypatch
):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(additions, "_DERIVED", (*additions._DERIVED, "turns"))
        stored = additions.campaign_digest(wind.campaign)
    assert additions.campaign_digest(wind.campaign) == stored
    wind.master.configure(wind.home, turns="free")
    assert additions.campaign_digest(wind.campaign) != stored
