"""One account cannot fill the disk or the front page, and one request holds up nobody."""

import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.actions import members
from games.demo.troupe import Troupe
from games.models import Draft, LogRecord, Role, Wait
from tests.cast import Person
from tests.pictures import photo


def save_draft(table, name, text):
    return table.ann.save_draft(table.url, name, revision="1", body=text).status_code


def test_drafts_share_one_allowance(wind, settings):
    settings.DRAFT_BYTES_PER_USER = 25_000
    assert [save_draft(wind, f"a-{n}", "x" * 10_000) for n in (1, 2, 3, 2)] == [200, 200, 422, 200]


def test_an_abandoned_draft_is_pruned(wind, hours_pass, settings):
    settings.DRAFT_DAYS = 30
    save_draft(wind, "a-1", "Old")
    hours_pass(24 * 20, down=True)
    save_draft(wind, "a-2", "Newer")
    hours_pass(24 * 20, down=True)
    assert [draft.form for draft in Draft.objects.all()] == ["a-2"]


def test_pictures_have_a_daily_limit_and_the_text_is_kept(wind, settings):
    settings.PICTURES_PER_DAY = 1
    url = f"/characters/{wind.anna.pk}/edit/"
    uploads = (SimpleUploadedFile("a.png", photo((9, 9), "PNG")) for _ in range(2))
    first, second = (wind.ann.attempt(url, "sheet", upload=u, gear="Rope") for u in uploads)
    assert (first.status_code, second.status_code) == (302, 422)
    assert "pictures a day" in second.text
    assert "Rope" in second.text


def test_a_storage_that_fails_to_save_gives_the_form_back(wind, monkeypatch):
    def refuse(*args, **options):
        raise RuntimeError("AccessDenied")

    monkeypatch.setattr("django.core.files.storage.FileSystemStorage.save", refuse)
    upload = SimpleUploadedFile("a.png", photo((9, 9), "PNG"))
    refused = wind.ann.attempt(f"/characters/{wind.anna.pk}/edit/", "sheet", upload=upload)
    assert "could not be stored" in refused.text


def test_leaving_a_campaign_makes_no_room_for_another(db, settings):
    settings.CAMPAIGNS_PER_USER = 1
    ann = Person("ann")
    ann.submit(ann.submit("/c/new/", title="One") + "leave/")
    assert "may start 1 campaigns" in ann.attempt("/c/new/", title="Two").text


def public_campaign(user, title, post=True):
    troupe = Troupe(user, title=title, ruleset="wind", language="en", public=True)
    if post:
        troupe.post(troupe.scene([], title="Start", place="x"), None, "Once")
    return troupe


@pytest.mark.parametrize(("post", "listed"), [(False, 0), (True, 3)])
def test_one_account_cannot_fill_the_front_page(db, post, listed):
    public_campaign(Person("ann").user, "A real game")
    flooder = Person("bo").user
    for _ in range(21):
        public_campaign(flooder, "Spam", post)
    front = Person().page("/").text
    assert (front.count("A real game"), front.count("Spam")) == (1, listed)


def test_the_owner_can_unlist_a_campaign_on_the_record(wind):
    spam = public_campaign(wind.bo.user, "Spam").campaign
    wind.command("unlist", spam, Person("owner", is_superuser=True), reason="Adverts")
    assert "Spam" not in Person().page("/").text
    assert LogRecord.objects.get(campaign=spam).reason == "Adverts"


@pytest.mark.parametrize("change", ["join", "co_gm", "ask", "away", "back"])
def test_a_change_of_membership_costs_the_same_however_many_scenes_are_open(wind, change):
    wind.master.configure(wind.home, public="on")

    def queries(person):
        wind.run_action(
            None, members.create_invite, Role.CO_GM if change == "co_gm" else Role.PLAYER
        )
        invite = wind.campaign.invites.last().get_absolute_url()
        sender, url, fields = {
            "ask": (person, f"{wind.home}ask/", {}),
            "away": (wind.ann, f"{wind.home}away/", {"until": date.today() + timedelta(days=3)}),
            "back": (wind.ann, f"{wind.home}back/", {}),
        }.get(change, (person, invite, {}))
        wind.ann.press(f"{wind.home}back/")  # Each count starts with her here.
        with CaptureQueriesContext(connection) as counted:
            assert sender.press(url, **fields).status_code == 302
        return len(counted)

    few = queries(Person("first"))
    for number in range(6):
        wind.add_scene(f"Scene {number}", [wind.anna])
    assert queries(Person("second")) == few


def test_a_join_wakes_no_scenes_page(wind, published):
    wind.join(wind.outsider.user)
    assert [group for group, _message in published if group.startswith("campaign")] == []


def test_a_new_co_gm_is_awaited_wherever_the_gm_is_until_demoted(wind):
    wind.move(wind.main, wind.anna, "start", about="x")
    wind.join(wind.outsider.user, Role.CO_GM)
    assert "Set the terms" in wind.outsider.page("/inbox/").text
    wind.master.submit(f"/members/{wind.member(wind.outsider).pk}/role/", role="player")
    assert not Wait.objects.filter(user=wind.outsider.user).exists()


def test_a_scene_opens_while_another_program_holds_the_write_lock(launch):
    server = launch(sqlite=True)
    marta, scene = server.play_as("marta"), server.demo["wind"]["scene"]
    with closing(sqlite3.connect(server.folder / "openphase.sqlite3")) as outsider:
        outsider.execute("BEGIN IMMEDIATE")
        # The lock is never let go, so only giving up on it can answer within the server's 30 s.
        assert marta.get(scene, timeout=20).status_code == 200
