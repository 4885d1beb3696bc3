"""No import takes more than its share of the quota, the disk, the time or the memory."""

import errno
import itertools
import shutil
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from PIL import Image

from games.actions.pictures import Redrawn, add_picture
from games.models import Campaign, Entry, Import, Picture
from games.queries.pictures import storage_used
from games.rules.refusal import Refusal
from games.transfer.importing import staging
from tests import props
from tests.cast import fresh
from tests.importing import bring, confirm, downloaded, finish, imported
from tests.pictures import encoded
from tests.transfer.sources.files import CHAT, as_json, chat, discord, said, sent, zipped

GAME, KB, GB = discord(*CHAT), 2**10, 2**30
PHOTO = encoded(Image.new("RGB", (30, 20)), "JPEG")
ILLUSTRATED = zipped(
    {"result.json": as_json(chat(sent(1, "Ася", "Look", photo="1.jpg"))), "1.jpg": PHOTO}
)


def long_game(channel, text="word " * 2000):
    """About 20 KB once it is stored."""
    return discord(said(len(channel), channel, text), channel=channel)


@pytest.fixture
def disk(monkeypatch):
    usage = SimpleNamespace(total=100 * GB, used=0, free=50 * GB)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    return usage


@pytest.fixture
def stored_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: [path for path in tmp_path.rglob("*") if path.is_file()]


def attempt(person, job, **answers):
    return finish(person.submit(job.get_absolute_url(), "confirm", **answers))


def test_imported_text_counts_against_the_quota_until_it_is_undone(wind, settings):
    settings.CAMPAIGN_STORAGE_BYTES = 30 * KB
    first = imported(wind.master, long_game("a"), wind.home)
    assert 19 * KB < storage_used(fresh(wind.campaign)) < 21 * KB
    with pytest.raises(Refusal, match="storage_full"):
        add_picture(wind.viewer(), Redrawn(bytes(15 * KB), 4, 3))
    second = attempt(wind.master, bring(wind.master, long_game("bb"), wind.home))
    assert "has room for" in wind.master.page(second.get_absolute_url()).text
    assert Campaign.objects.count() == 1
    finish(wind.master.submit(f"{first.get_absolute_url()}undo/"))
    assert storage_used(fresh(wind.campaign)) == 0


def test_text_that_swells_when_it_is_rendered_is_stopped_midway(wind, settings):
    settings.CAMPAIGN_STORAGE_BYTES = 30 * KB
    job = attempt(wind.master, bring(wind.master, long_game("a", "&" * 10_000)))
    assert ("has room for" in job.fault, Campaign.objects.count()) == (True, 1)


def test_an_archives_pages_count_too(wind, settings):
    props.page(wind, "Lore", "word " * 5000)
    content = downloaded(wind.master, f"{wind.home}export.zip")
    assert storage_used(imported(wind.outsider, content).campaign) > 25 * KB
    settings.CAMPAIGN_STORAGE_BYTES = 20 * KB
    assert "has room for" in attempt(wind.outsider, bring(wind.outsider, content)).fault


def test_a_preview_that_is_over_the_quota_keeps_its_answers(wind, settings):
    settings.CAMPAIGN_STORAGE_BYTES = 30 * KB
    files = zipped({f"{name}.json": long_game(name) for name in ("a", "bb")})
    job = attempt(wind.master, bring(wind.master, files), title="Salt", **{"thread-0-name": "Quay"})
    job = confirm(wind.master, job, **{"thread-1-as": "out"})
    assert (job.campaign.title, job.campaign.scenes.get(status="open").title) == ("Salt", "Quay")


def test_pictures_leave_room_for_the_text(wind, settings):
    settings.CAMPAIGN_STORAGE_BYTES = 350
    job = imported(wind.master, ILLUSTRATED)
    assert (job.progress, list(job.report)) == (1, ["no_room"])


def assert_ended_and_freed(wind, job, words):
    assert (job.state, job.folder.exists()) == ("failed", False)
    assert words in wind.master.page(job.get_absolute_url()).text
    assert (Campaign.objects.count(), Entry.objects.exclude(origin=None).count()) == (1, 0)


@pytest.mark.parametrize("step", ["reading", "writing"])
def test_reading_and_writing_both_have_a_time_limit(wind, monkeypatch, step):
    job = bring(wind.master, GAME) if step == "writing" else None
    clock = itertools.count(step=40)
    monkeypatch.setattr("games.transfer.importing.budget.monotonic", lambda: next(clock))
    job = attempt(wind.master, job) if job else bring(wind.master, GAME)
    assert_ended_and_freed(wind, job, "took too long")


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (MemoryError(), "too much memory"),
        (OperationalError("database or disk is full"), "disk is nearly full"),
        (OSError(errno.ENOSPC, "No space left on device"), "disk is nearly full"),
    ],
)
def test_running_out_ends_the_import_and_frees_its_pictures(
    wind, monkeypatch, stored_files, error, words
):
    def run_out(*_args):
        assert stored_files()
        raise error

    monkeypatch.setattr(staging, "index_world", run_out)
    assert_ended_and_freed(wind, attempt(wind.master, bring(wind.master, ILLUSTRATED)), words)
    assert stored_files() == []


def test_an_import_is_over_even_if_the_disk_is_too_full_to_clear_it_away(wind, monkeypatch):
    def full(*_args):
        raise OperationalError("database or disk is full")

    job = bring(wind.master, GAME)
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        patch.setattr(staging, "index_world", full)
        patch.setattr(staging, "discard", full)
        attempt(wind.master, job)
    assert "Nothing was imported" in wind.master.page(job.get_absolute_url()).text
    imported(wind.master, discord(CHAT[0]), wind.home)
    assert (finish(job.get_absolute_url()).staging, Campaign.objects.count()) == (None, 1)


def test_an_import_stops_short_of_the_disks_reserve(wind, disk):
    job = bring(wind.master, GAME)
    disk.free = 100 * 2**20
    assert_ended_and_freed(wind, attempt(wind.master, job), "disk is nearly full")
    answer = wind.master.attempt("/import/", "import", files=SimpleUploadedFile("a.json", GAME))
    assert (answer.status_code, "disk is nearly full" in answer.text) == (422, True)
    assert not Import.objects.exists()


@pytest.mark.parametrize("step", ["reading", "writing"])
def test_an_import_that_waits_or_works_can_be_dropped(wind, step):
    if step == "reading":
        url = wind.master.submit("/import/", "import", files=SimpleUploadedFile("a.json", GAME))
    else:
        url = wind.master.submit(bring(wind.master, GAME).get_absolute_url(), "confirm")
    wind.master.submit(url, "drop")
    assert_ended_and_freed(wind, finish(url), "You stopped")


def test_an_import_that_is_dropped_at_the_last_moment_adds_nothing(wind, monkeypatch):
    job = bring(wind.master, GAME)
    url = job.get_absolute_url()
    monkeypatch.setattr(staging, "index_world", lambda *_args: wind.master.submit(url, "drop"))
    assert_ended_and_freed(wind, attempt(wind.master, job), "You stopped")


def test_a_picture_stops_short_of_the_disks_reserve(wind, disk, stored_files):
    disk.free = 100 * 2**20
    with pytest.raises(Refusal, match="disk_full"):
        props.picture(wind)
    assert stored_files() == []


@pytest.mark.parametrize("failing", [b"for a page", b"whole"])
def test_a_picture_that_does_not_fit_leaves_no_file(wind, monkeypatch, stored_files, failing):
    def chunks(file, chunk_size=None):
        yield (content := file.read())
        if content == failing:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(ContentFile, "chunks", chunks)
    with pytest.raises(Refusal):
        add_picture(wind.viewer(), Redrawn(b"for a page", 4, 3, whole=b"whole"))
    assert (stored_files(), Picture.objects.count()) == ([], 0)
