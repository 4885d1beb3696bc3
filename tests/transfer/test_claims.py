"""A claim that went to the wrong person, or a link that was revoked, can be put right."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from games.models import Claim, Entry, Invite
from tests.cast import Person, fresh
from tests.importing import claim, downloaded, imported
from tests.transfer.sources.files import CHAT, discord

OF_ANNA, OF_BORIS = {"AnnaNote", "ToAnna", "ToBoth"}, {"BorisNote", "ToBoris", "ToBoth"}


class Moved:
    """A campaign that has come from another site, where each player had secrets."""

    def __init__(self, table):
        ann, bo = table.ann.user.pk, table.bo.user.pk
        table.post(table.main, table.anna, "By Anna", gm_note="AnnaNote")
        table.post(table.main, table.boris, "By Boris", gm_note="BorisNote")
        for words, readers in (("ToAnna", {ann}), ("ToBoris", {bo}), ("ToBoth", {ann, bo})):
            table.post(table.main, None, words, whisper_to=frozenset(readers))
        self.gm, self.ann, self.bo = table.outsider, Person("new_ann"), Person("new_bo")
        self.job = imported(self.gm, downloaded(table.master, f"{table.home}export.zip"))
        self.report, self.campaign = self.job.get_absolute_url(), self.job.campaign
        self.scene = self.campaign.scenes.get(status="open")

    def at(self, hero):
        return self.campaign.characters.get(name=hero).get_absolute_url()

    def swap(self):
        claim(self.ann, self.job, "Boris")
        claim(self.bo, self.job, "Anna")
        assert self.held_by(self.ann) == (OF_BORIS, {"By Boris"})

    def held_by(self, person):
        """The secrets that they read, and the posts that they may edit."""
        url = self.scene.get_absolute_url()
        text = person.page(url).text
        posts = self.scene.entries.filter(body__startswith="By ")
        own = {p.body for p in posts if person.get(f"{url}e/{p.seq}/edit/").status_code == 200}
        return {secret for secret in OF_ANNA | OF_BORIS if secret in text}, own

    def is_right(self):
        held = [self.held_by(person) for person in (self.ann, self.bo)]
        return held == [(OF_ANNA, {"By Anna"}), (OF_BORIS, {"By Boris"})]


@pytest.fixture
def moved(wind):
    return Moved(wind)


def test_handing_swapped_heroes_over_moves_their_past_too(moved):
    moved.swap()
    moved.gm.submit(f"{moved.at('Anna')}hand-over/", player=moved.ann.user.pk)
    moved.gm.submit(f"{moved.at('Boris')}hand-over/", player=moved.bo.user.pk)
    assert moved.is_right()


def test_a_hero_is_handed_on_without_its_past_unless_that_is_ticked(moved):
    claim(moved.ann, moved.job, "Anna")
    claim(moved.bo, moved.job, "Boris")
    moved.gm.submit(f"{moved.at('Anna')}hand-over/", player=moved.bo.user.pk)
    assert moved.is_right()
    moved.gm.submit(f"{moved.at('Anna')}hand-over/", player=moved.bo.user.pk, with_past="on")
    assert moved.held_by(moved.ann) == (set(), set())


def test_players_who_trade_heroes_in_play_keep_their_own_pasts(moved):
    claim(moved.ann, moved.job, "Anna")
    claim(moved.bo, moved.job, "Boris")
    moved.ann.submit(moved.scene.get_absolute_url(), "post", body="Onward")
    for hero, player in (("Anna", moved.bo), ("Boris", moved.ann)):
        moved.gm.submit(f"{moved.at(hero)}hand-over/", player=player.user.pk)
    assert moved.is_right()


def test_an_undone_claim_gives_all_back_and_makes_a_new_link(moved):
    moved.swap()
    assert moved.bo.get(f"{moved.at('Anna')}claim/undo/").status_code in (403, 404)
    for hero in ("Anna", "Boris"):
        assert f"{moved.at(hero)}claim/undo/" in moved.gm.page(moved.report).source
        assert moved.gm.submit(f"{moved.at(hero)}claim/undo/", "confirm") == moved.report
    assert moved.held_by(moved.ann) == moved.held_by(moved.bo) == (set(), set())
    assert moved.scene.entries.get(body="By Anna").author_name == "ann"
    assert "The claim to Anna is undone" in moved.bo.page("/inbox/").text
    claim(moved.ann, moved.job, "Anna")
    claim(moved.bo, moved.job, "Boris")
    assert moved.is_right()


def test_a_stale_page_undoes_no_later_claim(moved):
    claim(moved.bo, moved.job, "Anna")
    url = f"{moved.at('Anna')}claim/undo/"
    stale = moved.gm.page(url).form("confirm")
    moved.gm.submit(url, "confirm")
    claim(moved.ann, moved.job, "Anna")
    assert moved.gm.send(stale, url).status_code == 422
    assert moved.held_by(moved.ann) == (OF_ANNA, {"By Anna"})


def test_a_link_that_is_made_after_revoke_gives_as_much_as_the_first(moved):
    first = Invite.objects.get(character__name="Anna")
    assert moved.gm.submit(moved.report, "revoke") == moved.report
    moved.gm.submit(moved.report, "link")
    assert moved.bo.get(first.get_absolute_url()).status_code == 404
    claim(moved.ann, moved.job, "Anna")
    assert moved.held_by(moved.ann) == (OF_ANNA, {"By Anna"})
    assert moved.ann.press(f"{moved.at('Boris')}claim/link/").status_code in (403, 404)
    assert moved.gm.press(f"{moved.at('Anna')}claim/link/").status_code == 422


def test_a_chats_posts_get_their_authors_name_back(wind):
    job = imported(wind.master, discord(*CHAT), wind.home, **{"speaker-0-name": "Mira Vale"})
    claim(wind.bo, job, "Mira Vale")
    hush = Entry.objects.get(body="Hush.")
    wind.master.submit(f"{hush.character.get_absolute_url()}claim/undo/", "confirm")
    assert (fresh(hush).author_name, fresh(hush.character).player) == ("Mira", None)


def test_claims_from_before_they_were_recorded_can_be_put_right(moved):
    moved.swap()
    for hero, player in (("Anna", moved.ann), ("Boris", moved.bo)):
        moved.campaign.characters.filter(name=hero).update(player=player.user)
    Claim.objects.all().delete()
    migration = import_module("games.migrations.0021_earlier_claims")
    migration.record_held_claims(apps, SimpleNamespace(connection=connection))
    for hero in ("Anna", "Boris"):
        moved.gm.submit(f"{moved.at(hero)}claim/undo/", "confirm")
    assert moved.is_right()
