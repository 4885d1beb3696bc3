"""An upgrade or a restore that is killed, or runs out of room, leaves the site as it was.

A database with every table and row as a release left them is one that the release still starts.
"""

import json
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from config import data_dir
from config.launch import UpgradeFailed
from tests.server import ROOT, clean_environment, new_postgres, openphase

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="it uses signals and limits"),
]
RELEASED = Path(__file__).with_name("frozen-0.1-rich.zip")
KILLED, DO_NOT_RETRY = -signal.SIGKILL, UpgradeFailed.exit_status


def interrupted(*words, **env):
    env = {name: str(value) for name, value in env.items()}
    return openphase(*words, module="tests.run_interrupted", **env)


def file_contents(path):
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        schema = set(database.execute("SELECT type, name, sql FROM sqlite_master"))
        tables = (name for kind, name, _sql in schema if kind == "table")
        return schema, {name: set(database.execute(f"SELECT * FROM {name}")) for name in tables}


def postgres_contents(url):
    import psycopg

    with psycopg.connect(url) as database:
        columns = database.execute(
            "SELECT table_name, column_name, data_type FROM information_schema.columns "
            "WHERE table_schema = 'public'"
        ).fetchall()
        rows = {
            table: set(database.execute(f"SELECT row::text FROM {table} row"))
            for table in {table for table, *_column in columns}
        }
        # Sequences never roll back. A gap is harmless, but one that lags repeats an id.
        lagging = {
            table
            for table, column, kind in columns
            if column == "id" and kind in ("integer", "bigint")
            if database.execute(
                f"SELECT max(id) >= nextval(pg_get_serial_sequence('{table}', 'id')) FROM {table}"
            ).fetchone()[0]
        }
        return set(columns), rows, lagging


def contents(site, DATABASE_URL=None):
    if DATABASE_URL:
        return postgres_contents(DATABASE_URL)
    return file_contents(site / "openphase.sqlite3")


def databases_in(site):
    found = (path for path in site.rglob("*") if path.suffix in (".sqlite3", ".zip"))
    return sorted(re.sub(r"-\d+-\d+", "", path.name) for path in found)


@pytest.fixture
def old_site(tmp_path):
    site = tmp_path / "site"
    with zipfile.ZipFile(RELEASED) as archive:
        archive.extractall(site, ["database.sqlite3", "secret-key"])
    (site / "database.sqlite3").rename(site / "openphase.sqlite3")
    return site


def test_at_every_step_sqlite_holds_the_old_site_or_the_whole_new_one(old_site, tmp_path):
    before, leftovers = contents(old_site), tmp_path / "leftovers"
    leftovers.mkdir()
    assert interrupted("migrate", "--data-dir", old_site, TEST_LEFTOVERS=leftovers).returncode == 0
    after, steps = contents(old_site), sorted(leftovers.iterdir())
    assert after != before
    assert len(steps) > 20
    for site in steps:
        assert contents(site) in (before, after)
        assert all(file_contents(copy) == before for copy in site.glob("*[al0-9].sqlite3"))
    with closing(sqlite3.connect(old_site / "openphase.sqlite3")) as database:
        assert database.execute("PRAGMA freelist_count").fetchone() == (0,)
    assert contents(steps[-1]) == after
    assert openphase("migrate", "--data-dir", steps[-1]).returncode == 0
    for site in (old_site, steps[-1]):
        assert databases_in(site) == ["before-migration.sqlite3", "openphase.sqlite3"]
        assert file_contents(*site.glob("before-migration-*")) == before


def test_killed_starts_change_nothing_and_leave_one_copy_in_the_end(old_site):
    before, serve = contents(old_site), ("serve", "--port", 0, "--data-dir", old_site)
    for step in ("0003_", "0004_"):
        assert interrupted(*serve, TEST_KILL_AT=step).returncode == KILLED
        assert contents(old_site) == before
        assert len(databases_in(old_site)) == 2
    shutil.copy(old_site / "openphase.sqlite3", old_site / "upgrade-original.sqlite3")
    assert openphase("migrate", "--data-dir", old_site).returncode == 0
    assert databases_in(old_site) == ["before-migration.sqlite3", "openphase.sqlite3"]


def test_too_little_room_is_found_first_and_a_disk_that_fills_anyway_changes_nothing(old_site):
    before, size = contents(old_site), (old_site / "openphase.sqlite3").stat().st_size
    for hindrance, words in (
        ({"TEST_FREE_BYTES": 2 * 2**20}, r"needs \d+ MB of free space .* has 2 MB"),
        ({"TEST_FILE_BYTES": size // 2}, "free space"),
        ({"TEST_FILE_BYTES": size + 2**15}, "free space"),
    ):
        result = interrupted("serve", "--port", 0, "--data-dir", old_site, **hindrance)
        assert result.returncode == DO_NOT_RETRY
        assert re.fullmatch(f"The upgrade has changed nothing.*{words}.*\n", result.stderr)
        assert contents(old_site) == before
        assert databases_in(old_site) == ["openphase.sqlite3"]
    unit = (ROOT / "docs" / "deploy" / "openphase.service").read_text()
    assert f"\nRestartPreventExitStatus={DO_NOT_RETRY}\n" in unit


def test_nothing_is_upgraded_under_a_server_that_still_runs(old_site):
    before = contents(old_site)
    with data_dir.lock_for_use(old_site, alone=False):
        assert "stop it first" in openphase("migrate", "--data-dir", old_site).stderr
    assert contents(old_site) == before


def test_postgresql_is_backed_up_and_then_upgraded_whole_or_not_at_all(old_site, tmp_path):
    import psycopg

    env = {"DATABASE_URL": new_postgres()}
    source = (old_site / "openphase.sqlite3").rename(tmp_path / "released.sqlite3")
    fill = "import django, sys; django.setup(); from tests.promises import upgrade; "
    subprocess.run(
        [sys.executable, "-c", fill + "upgrade.copy_released_rows(sys.argv[1])", source],
        cwd=ROOT,
        env=clean_environment(
            DJANGO_SETTINGS_MODULE="config.settings", OPENPHASE_DATA_DIR=str(old_site), **env
        ),
        check=True,
    )
    before, migrate = contents(old_site, **env), ("migrate", "--data-dir", old_site)
    # The permissions are made after the last migration.
    for step in ("postgresql .*0008_", 'postgresql INSERT INTO "auth_permission"'):
        assert interrupted(*migrate, TEST_KILL_AT=step, **env).returncode == KILLED
        assert contents(old_site, **env) == before
    assert "MB of free space" in interrupted(*migrate, TEST_FREE_BYTES=1, **env).stderr
    with psycopg.connect(env["DATABASE_URL"], autocommit=True) as database:
        database.execute("CREATE TABLE games_news (in_the_way int)")
        assert openphase(*migrate, **env).returncode == DO_NOT_RETRY
        database.execute("DROP TABLE games_news")
    assert contents(old_site, **env) == before

    assert openphase(*migrate, **env).returncode == 0
    assert "games_news" in contents(old_site, **env)[1]
    assert databases_in(old_site) == ["before-migration.zip"]
    with zipfile.ZipFile(*old_site.glob("before-migration-*")) as archive:
        assert json.loads(archive.read("manifest.json"))["version"] == "earlier"
        saved = file_contents(archive.extract("database.sqlite3", tmp_path))[1]
    assert len(saved["django_migrations"]) == len(before[1]["django_migrations"])
    assert {t: len(rows) for t, rows in before[1].items()}.items() <= {
        table: len(rows) for table, rows in saved.items()
    }.items()


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.once
def test_a_killed_restore_leaves_each_database_with_its_own_key(originals, tmp_path, database):
    archive, empty, site = tmp_path / "empty.zip", tmp_path / "empty", tmp_path / "site"
    shutil.copytree(originals.folder("serve"), empty)
    assert openphase("backup", archive, "--data-dir", empty).returncode == 0
    shutil.copytree(originals.folder(postgres=database == "postgresql"), site)
    env = {"DATABASE_URL": originals.database()} if database == "postgresql" else {}
    restore = ("restore", archive, "--replace", "--data-dir", site)

    def key_in_use():
        script = "from django.conf import settings; print(settings.SECRET_KEY)"
        return openphase("shell", "-v0", "-c", script, "--data-dir", site, **env).stdout.strip()

    old_key, before = key_in_use(), contents(site, **env)
    assert "MB of free space" in interrupted(*restore, TEST_FREE_BYTES=1, **env).stderr
    last_moment = "setval.*games_user" if env else r"sqlite3.connect.*openphase\.sqlite3"
    assert interrupted(*restore, TEST_KILL_AT=last_moment, **env).returncode == KILLED
    assert (key_in_use(), contents(site, **env)) == (old_key, before)

    assert interrupted(*restore, TEST_KILL_AT="rename.*secret-key'", **env).returncode == KILLED
    assert not contents(site, **env)[1]["games_user"]
    assert key_in_use() == (empty / "secret-key").read_text() != old_key
