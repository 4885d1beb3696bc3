import io
import os
import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import FileField
from django.utils import timezone
from PIL import Image

from config.commands import pruning, scratch, stored_pictures
from games.actions import copies
from games.actions.pictures import picture_stored
from games.models import Character
from tests.cast import fresh
from tests.server import OPENPHASE, clean_environment, eventually

STRAY = f"portraits/{'a' * 32}.webp"


@pytest.fixture
def folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "site"
    settings.DATA_DIR.mkdir()
    settings.MEDIA_ROOT = settings.DATA_DIR / "uploads"
    stored_pictures.note_each_upload()
    yield settings.DATA_DIR
    picture_stored.disconnect(stored_pictures._note_upload)


@pytest.fixture
def days_pass(folder, monkeypatch, db):
    """Prunes before and after."""
    real_now, ahead = timezone.now, [timedelta()]
    monkeypatch.setattr(timezone, "now", lambda: real_now() + ahead[0])

    def advance(days):
        pruning.prune()
        ahead[0] += timedelta(days)
        pruning.prune()

    return advance


def upload(table):
    """Gives Anna a new portrait, and returns its name."""
    picture, url = io.BytesIO(), f"/characters/{table.anna.pk}/edit/"
    Image.new("RGB", (9, 9)).save(picture, "PNG")
    table.master.submit(url, "sheet", upload=ContentFile(picture.getvalue(), "a.png"))
    return fresh(table.anna).portrait.name


def test_a_replaced_picture_is_deleted_after_its_days_and_the_new_one_stays(wind, days_pass):
    old, new = upload(wind), upload(wind)
    days_pass(6)
    assert default_storage.exists(old)
    days_pass(2)
    assert not default_storage.exists(old)
    assert default_storage.exists(new)


def test_a_deleted_characters_picture_is_deleted(wind, days_pass):
    name = upload(wind)
    wind.anna.delete()
    days_pass(8)
    assert not default_storage.exists(name)


def test_a_picture_that_comes_back_into_use_starts_its_days_afresh(wind, days_pass):
    old, new = upload(wind), upload(wind)
    for name, days in ((new, 6), (old, 6), (new, 6)):
        Character.objects.filter(pk=wind.anna.pk).update(portrait=name)
        days_pass(days)
    assert default_storage.exists(old)


def test_in_its_own_folder_the_site_deletes_strays_and_nothing_else(wind, days_pass):
    others = ["portraits/holiday.webp", f"theirs/{'a' * 32}.webp"]
    for name in (STRAY, *others):
        default_storage.save(name, ContentFile(b"x"))
    days_pass(8)
    assert [name for name in (STRAY, *others) if default_storage.exists(name)] == others


def test_in_a_bucket_the_site_deletes_only_what_it_stored(wind, days_pass, bucket, settings):
    settings.STORAGES = {**settings.STORAGES, "default": bucket.storage}
    bucket.files[STRAY] = b"another site's"
    upload(wind)
    new = upload(wind)
    assert len(bucket.files) == 3
    days_pass(8)
    assert set(bucket.files) == {STRAY, new}


def test_a_restored_copy_deletes_nothing_from_a_bucket(wind, days_pass, bucket, settings):
    settings.STORAGES = {**settings.STORAGES, "default": bucket.storage}
    shown_by_the_real_site = upload(wind)
    copies.mark_copy("default")
    upload(wind)
    days_pass(8)
    assert shown_by_the_real_site in bucket.files


def test_a_deletion_that_the_storage_refuses_is_tried_again(wind, days_pass, bucket, settings):
    settings.STORAGES = {**settings.STORAGES, "default": bucket.storage}
    upload(wind)
    new, bucket.denied = upload(wind), {"DELETE"}
    with pytest.raises(Exception, match="AccessDenied"):
        days_pass(8)
    bucket.denied = set()
    pruning.prune()
    assert set(bucket.files) == {new}


def test_an_empty_database_condemns_no_picture(days_pass):
    default_storage.save(STRAY, ContentFile(b"x"))
    days_pass(8)
    assert default_storage.exists(STRAY)


def test_every_stored_file_is_known_to_backups_and_pruning():
    fields = [field for model in apps.get_models() for field in model._meta.fields]
    stored = {(field.model, field.name) for field in fields if isinstance(field, FileField)}
    assert stored == set(stored_pictures.FIELDS)


def test_a_copy_from_before_a_migration_is_deleted_after_its_days(folder, days_pass):
    copy = folder / f"before-migration-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
    renamed = folder / "before-migration-keep.sqlite3"
    copy.touch()
    renamed.touch()
    days_pass(29)
    assert copy.exists()
    days_pass(2)
    assert not copy.exists()
    assert renamed.exists()


def snapshot_in(place, table="games_campaign"):
    place.mkdir()
    with closing(sqlite3.connect(place / "database.sqlite3")) as database:
        database.execute(f"CREATE TABLE {table} (id)")
    return place


def test_a_working_folder_with_no_lock_is_deleted_after_its_days(folder, days_pass):
    left = snapshot_in(folder / "tmpab_12345")
    days_pass(6)
    assert left.exists()
    days_pass(2)
    assert not left.exists()


def test_other_peoples_temporary_folders_stay(folder, days_pass, tmp_path):
    snapshot_in(folder / "tmpaaaaaaaa", table="recipes")
    (snapshot_in(folder / "tmpbbbbbbbb") / "notes.txt").touch()
    snapshot_in(folder / "tmp")
    (folder / "tmpcccccccc").mkdir()
    (folder / "tmpdddddddd").symlink_to(snapshot_in(tmp_path / "elsewhere"))
    before = set(tmp_path.rglob("*"))
    days_pass(400)
    assert before <= set(tmp_path.rglob("*"))


@pytest.fixture
def slow_backup(demo_folder, folder, tmp_path):
    """A real backup, stuck at reading a picture which is a pipe until someone writes to it."""
    shutil.copytree(
        demo_folder, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("static")
    )
    with closing(sqlite3.connect(folder / "openphase.sqlite3")) as database, database:
        for pk, name in ((1, "portraits/0"), (2, STRAY)):
            database.execute("UPDATE games_character SET portrait = ? WHERE id = ?", [name, pk])
    default_storage.save(STRAY, ContentFile(b"a face"))
    os.mkfifo(folder / "uploads/portraits/0")
    (tmp_path / "backups").mkdir()
    command = [*OPENPHASE, "backup", tmp_path / "backups/site.zip", "--data-dir", folder]
    with subprocess.Popen(command, env=clean_environment()) as process:
        try:
            eventually(lambda: list(tmp_path.glob("backups/*/archive.zip")))
            yield process
        finally:
            process.kill()


def test_a_backup_under_way_loses_nothing(slow_backup, wind, folder, days_pass, tmp_path):
    days_pass(400)
    (folder / "uploads/portraits/0").write_bytes(b"at last")
    assert slow_backup.wait(60) == 0
    with zipfile.ZipFile(tmp_path / "backups/site.zip") as archive:
        assert archive.read(f"uploads/{STRAY}") == b"a face"


def test_what_a_killed_backup_leaves_is_deleted(slow_backup, tmp_path):
    slow_backup.kill()
    slow_backup.wait()
    scratch.remove_abandoned()
    assert not list((tmp_path / "backups").iterdir())


def test_serve_prunes_by_itself(launch, demo_folder, tmp_path):
    site = shutil.copytree(demo_folder, tmp_path / "old")
    copy = site / "before-migration-20200101-000000.sqlite3"
    copy.touch()
    launch(folder=site)
    eventually(lambda: not copy.exists())
