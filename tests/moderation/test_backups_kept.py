"""The backups that the server makes and keeps, and what the owner is told needs attention."""

import os
import shutil
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from config.commands import nightly
from games.models import LogRecord, User
from games.models.site import save_options
from games.moderation.actions import backups
from tests import totp
from tests.cast import PASSWORD, Person
from tests.options import fix_options

SITE, BACKUPS, MB = "/admin/site/", "/admin/site/backups/", 2**20


@pytest.fixture(autouse=True)
def disk(settings, tmp_path, monkeypatch):
    """A disk of 10,000 MB, of which the backups and `other` megabytes are taken."""
    settings.DATA_DIR, disk = tmp_path, SimpleNamespace(other=1000)

    def usage(path):
        used = disk.other * MB + sum(backup.size for backup in backups.kept())
        return SimpleNamespace(total=10_000 * MB, free=10_000 * MB - used)

    monkeypatch.setattr(shutil, "disk_usage", usage)
    return disk


@pytest.fixture
def owner(db):
    return Person("owner", is_superuser=True)


def keep(day, megabytes=1, suffix=""):
    with (backups.made_folder() / f"openphase-202603{day:02}-040000{suffix}.zip").open(
        "wb"
    ) as file:
        file.truncate(megabytes * MB)


def days_kept():
    return [backup.made.day for backup in backups.kept()]


def needs_attention(owner):
    return owner.page(SITE).text.partition("Openphase 0.")[2].partition("Accounts In all")[0]


def test_a_backup_is_due_once_after_four_in_the_sites_own_night(owner, monkeypatch, settings):
    def is_due(day, hour):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, day, hour, 1, tzinfo=UTC))
        return backups.is_due()

    save_options(time_zone="Europe/Moscow")
    User.objects.update(date_joined=datetime(2026, 3, 4, 12, tzinfo=UTC))
    assert [is_due(4, 23), is_due(5, 0), is_due(5, 1), is_due(5, 15)] == [False, False, True, True]
    keep(5, suffix="-by-hand")
    assert is_due(5, 15)
    keep(5)
    assert [is_due(5, 15), is_due(6, 0), is_due(6, 1)] == [False, False, True]
    settings.NIGHTLY_BACKUPS = 0
    assert not is_due(6, 1)


def test_seven_nights_and_one_made_by_hand_are_kept_and_no_other_file_is_touched():
    for day in range(1, 11):
        keep(day)
        keep(day + 10, suffix="-by-hand")
    (own := backups.folder() / "Mon.zip").touch()
    backups.thin_out()
    assert days_kept() == [20, 10, 9, 8, 7, 6, 5, 4]
    assert own.exists()


def test_backups_give_way_as_the_disk_fills_but_the_newest_stays(disk):
    for day in range(1, 8):
        keep(day, 1000)
    backups.thin_out()
    assert days_kept() == [7, 6, 5, 4]
    disk.other = 5990
    backups.thin_out()
    assert days_kept() == [7]


def test_old_backups_are_deleted_for_a_new_one_only_if_that_makes_room(db, disk):
    for day in (1, 2, 3):
        keep(day, 1000)
    disk.other = 6000
    with pytest.raises(backups.NoRoom):
        backups.make_room(1500 * MB)
    assert days_kept() == [3, 2, 1]
    backups.make_room(700 * MB)
    assert days_kept() == [3, 2]


def test_a_night_without_room_is_told_to_the_owner_and_tried_again_in_an_hour(
    owner, disk, monkeypatch
):
    tries, clock = [], [0]

    def run_here(module, lock, target):
        tries.append(target)
        nightly.write(target)

    monkeypatch.setattr(nightly.children, "run_to_the_end", run_here)
    monkeypatch.setattr(nightly, "monotonic", lambda: clock[0])
    User.objects.update(date_joined=timezone.now() - timedelta(days=1, minutes=1))
    disk.other, keeper = 9900, nightly.Keeper()
    for clock[0], expected in ((1, 0), (61, 1), (200, 1), (3700, 2)):
        keeper.tend()
        assert len(tries) == expected
    said = needs_attention(owner)
    assert "The disk has only 100.0 MB left" in said
    assert "The last backup failed, just now The disk has no room" in said
    assert "The site needs your attention" in owner.page("/inbox/").text
    assert "attention" not in Person("ann").page("/inbox/").text
    backups.note_success()
    assert "failed" not in needs_attention(owner)


def test_an_old_backup_needs_attention_and_a_new_site_does_not(owner, tmp_path):
    assert "no backup" not in needs_attention(owner)
    User.objects.update(date_joined=timezone.now() - timedelta(days=3))
    assert "no backup for over two days Make one now" in needs_attention(owner)
    backups.note_success()
    assert "no backup" not in needs_attention(owner)
    os.utime(tmp_path / "last-backup", (0, time.time() - 3.5 * 86_400))
    assert "no backup for over two days" in needs_attention(owner)


def test_each_finding_goes_when_it_is_mended(wind, owner, settings):
    said = needs_attention(owner)
    assert "cannot tell anyone" in said
    assert "Set up email Set up Telegram" in said
    assert "no https" in said
    assert "Nothing needs" not in said
    fix_options(settings, telegram_token="1:token")
    totp.turn_on(owner)
    settings.SITE_URL = "https://play.example.org"
    User.objects.update(chose_a_channel=True)
    User.objects.filter(username="gm").update(telegram_chat=1)
    assert "will not hear of their turn: 2 ann, bo Set up email Ask" in needs_attention(owner)
    owner.submit(SITE, "ask", ask="yes")
    assert set(User.objects.filter(chose_a_channel=False)) == {wind.ann.user, wind.bo.user}
    User.objects.update(telegram_chat=1)
    assert needs_attention(owner).endswith("for them. Nothing needs your attention. ")


def test_a_kept_backup_is_downloaded_only_with_the_password(owner):
    keep(1)
    chosen = {"which": "openphase-20260301-040000.zip"}
    assert owner.attempt(BACKUPS, "backup", **chosen, own_password="a guess").status_code == 422
    assert not backups.is_asked_for()
    outside = owner.attempt(BACKUPS, "backup", which="../secret-key", own_password=PASSWORD)
    assert "no longer kept" in outside.text
    answer = owner.attempt(BACKUPS, "backup", **chosen, own_password=PASSWORD)
    assert len(b"".join(answer)) == MB
    assert "no-store" in answer["Cache-Control"]
    assert LogRecord.objects.get().subject == chosen["which"]


def test_a_slow_backup_is_not_answered_with_an_older_one(owner, monkeypatch):
    keep(1, suffix="-by-hand")
    os.utime(backups.kept()[0].path, (0, time.time() - 60))
    monkeypatch.setattr("games.moderation.admin.owner.backups.LONGEST_WAIT", 0)
    assert "is being made" in owner.attempt(BACKUPS, "backup", own_password=PASSWORD).text
