"""`backup` and `restore` with the pictures in S3."""

import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.server import openphase

PICTURE = f"portraits/{'a' * 32}.webp"


@pytest.fixture(scope="module")
def site(demo_folder, tmp_path_factory):
    """A site with one portrait, and its backup in site.zip."""
    folder = shutil.copytree(demo_folder, tmp_path_factory.mktemp("storage") / "site")
    with closing(sqlite3.connect(folder / "openphase.sqlite3")) as database, database:
        database.execute("UPDATE games_character SET portrait = ''")
        database.execute("UPDATE games_picture SET file = '', whole = ''")
        database.execute("UPDATE games_character SET portrait = ? WHERE id = 1", [PICTURE])
    (folder / "uploads/portraits").mkdir(parents=True, exist_ok=True)
    (folder / "uploads" / PICTURE).write_bytes(b"a face")
    assert openphase("backup", folder / "site.zip", "--data-dir", folder).returncode == 0
    return folder


def run(word, archive, folder, bucket):
    storage = json.dumps(bucket.storage)
    return openphase(word, archive, "--data-dir", folder, OPENPHASE_STORAGE=storage)


def test_a_backup_that_the_storage_refuses_says_so_and_leaves_nothing(site, bucket, tmp_path):
    bucket.denied = {"HEAD", "GET"}
    result = run("backup", tmp_path / "new.zip", site, bucket)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "OPENPHASE_STORAGE" in result.stderr
    assert "403" in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_restore_that_the_storage_refuses_says_so_and_spares_the_database(site, bucket, tmp_path):
    bucket.denied = {"PUT"}
    result = run("restore", site / "site.zip", tmp_path, bucket)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "OPENPHASE_STORAGE" in result.stderr
    assert "AccessDenied" in result.stderr
    with closing(sqlite3.connect(tmp_path / "openphase.sqlite3")) as database:
        assert not database.execute("SELECT * FROM sqlite_master").fetchall()


def test_a_restore_does_not_risk_a_picture_that_is_already_there(site, bucket, tmp_path):
    bucket.files[PICTURE], bucket.denied = b"a face", {"PUT"}
    result = run("restore", site / "site.zip", tmp_path, bucket)
    assert (bucket.files, result.returncode) == ({PICTURE: b"a face"}, 0)


def test_a_restore_mends_a_damaged_picture(site, bucket, tmp_path):
    bucket.files[PICTURE] = b"a fa"
    run("restore", site / "site.zip", tmp_path, bucket)
    assert bucket.files == {PICTURE: b"a face"}


def test_the_storages_variables_in_the_env_file_reach_it(site, bucket, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_") and "KEY" in name]:
        monkeypatch.delenv(name)
    bucket.files[PICTURE] = b"from the bucket"
    pinned = {"endpoint_url": bucket.storage["OPTIONS"]["endpoint_url"]}
    (tmp_path / "env").write_text(
        f"OPENPHASE_STORAGE={json.dumps({**bucket.storage, 'OPTIONS': pinned})}\n"
        "AWS_ACCESS_KEY_ID=test-key\nAWS_SECRET_ACCESS_KEY=test-secret\n"
        "AWS_STORAGE_BUCKET_NAME=pictures\n"
    )
    result = openphase(
        "backup", tmp_path / "new.zip", "--data-dir", site, OPENPHASE_ENV_FILE=str(tmp_path / "env")
    )
    assert result.stderr == ""
    with zipfile.ZipFile(tmp_path / "new.zip") as archive:
        assert archive.read(f"uploads/{PICTURE}") == b"from the bucket"
