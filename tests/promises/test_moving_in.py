"""A backup leaves one site, and becomes another, through their pages alone."""

import io
import json
import os
import re
import shutil
import zipfile
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from games.models import User
from games.moderation.actions import restoring
from games.moderation.views.first_page import owner_link
from tests.cast import PASSWORD, Person
from tests.pages import Page
from tests.server import Remote, eventually, new_postgres, openphase

FROZEN = Path(__file__).with_name("frozen-0018.zip")


def first_page(server):
    return eventually(lambda: re.findall(r"/setup/\w+/", server.log))[-1]


def make_owner(server):
    owner = Remote(server.url)
    owner.submit(first_page(server), username="owner", password1=PASSWORD, password2=PASSWORD)
    return owner


def restore(server, content):
    """Sends it as a browser without JavaScript does, and returns the answer that ends the wait."""
    client = Remote(server.url)
    form = client.page(first_page(server)).form("restore")
    waiting = client.post(form.action, form.fields, files={"files": content}).headers["Location"]

    def end():
        try:
            answer = client.get(waiting)
        except httpx.TransportError:
            return None
        return None if 'id="restoring"' in answer.text else answer

    return eventually(end, 90)


def repacked(content, prefix="", **parts):
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w", 8) as new:
        for name in old.namelist():
            if (part := parts.get(name, old.read(name))) is not None:
                new.writestr(prefix + name, part)
    return packed.getvalue()


def test_a_damaged_or_oversized_archive_changes_nothing_and_a_whole_one_then_restores(launch):
    server, whole = launch("serve"), FROZEN.read_bytes()
    key, middle = (server.folder / "secret-key").read_text(), len(whole) // 2
    newer = json.dumps({"format": 1, "version": "9.0.0", "uploads": []})
    escaping = json.dumps({"format": 1, "version": "0.1.0", "uploads": ["../../x"]})
    for content, said in (
        (whole[:middle], "is damaged"),
        (whole[:middle] + bytes(64) + whole[middle + 64 :], "is damaged"),
        (FROZEN.with_name("frozen-0018-archive.zip").read_bytes(), "not a backup of a whole site"),
        (repacked(whole, **{"secret-key": "short"}), "is damaged"),
        (repacked(whole, **{"manifest.json": escaping}), "is damaged"),
        (repacked(whole, **{"manifest.json": b" " * 2**27}), "is damaged"),
        (repacked(whole, **{"manifest.json": newer}), "from a newer Openphase"),
    ):
        assert said in Page(restore(server, content).text).text
        assert (server.count("user"), (server.folder / "secret-key").read_text()) == (0, key)
        assert not [*server.folder.glob("uploads/*"), *server.folder.glob("restoring/*.zip")]
    link = first_page(server)
    assert restore(server, repacked(whole, "site/")).headers["Location"] == "/admin/site/"
    assert server.count("campaign") > 0
    assert list(server.folder.glob("uploads/*/*"))
    assert Remote(server.url).get(f"{link}restore/").status_code == 404
    assert "Traceback" not in server.log


@pytest.mark.once
@pytest.mark.skipif("TEST_REDIS_URL" not in os.environ, reason="TEST_REDIS_URL is not set")
def test_every_process_follows_a_restore_and_then_each_change_at_once(launch):
    old = launch("serve")
    archive = make_owner(old).attempt("/admin/site/backups/", "backup", own_password=PASSWORD)
    shared = {"DATABASE_URL": new_postgres(), "REDIS_URL": os.environ["TEST_REDIS_URL"]}
    one = launch("serve", **shared)
    two = launch("serve", folder=one.folder, **shared)
    restore(one, archive.content)
    eventually(lambda: all(each.log.count("is running at") == 2 for each in (one, two)))
    owner = Remote(one.url).sign_in("owner", PASSWORD)
    for name in ("The inn", "The mill"):
        owner.submit("/admin/site/settings/", "signup", name=name)
        assert f"· {name}</title>" in owner.get(f"{two.url}/inbox/").text


@pytest.mark.once
def test_the_server_makes_last_nights_backup_and_it_restores(launch, tmp_path):
    server = launch("serve", TEST_BACKUP_LOOK_SECONDS="0")
    make_owner(server)
    server.sql("UPDATE games_user SET date_joined = '2020-01-01 00:00:00'")
    [archive] = eventually(lambda: list(server.folder.glob("backups/*.zip")))
    assert archive.stat().st_mode & 0o077 == 0
    assert openphase("restore", archive, "--data-dir", tmp_path / "other").returncode == 0
    assert openphase("owner_link", "--data-dir", tmp_path / "other").stdout == ""


@pytest.fixture
def link(db, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    return "/" + owner_link().split("/", 3)[3]


def send_piece(url, content=None, offset=0):
    files = {} if content is None else {"files": io.BytesIO(content)}
    return Person().post(url, {"in_pieces": "1", "offset": offset, **files})


def test_only_the_link_of_a_site_with_no_accounts_restores(link):
    assert send_piece("/setup/guess/restore/", b"PK").status_code == 404
    User.objects.create_user("ann")
    assert not Person().page(link).has_form("restore")
    assert send_piece(f"{link}restore/", b"PK").status_code == 404
    assert not restoring.folder().exists()


def test_pieces_may_be_sent_again_and_no_owner_is_made_during_a_restore(link):
    url, stale = f"{link}restore/", Person().page(link).form()
    for content, offset in ((b"abc", 0), (b"def", 3), (b"def", 3)):
        assert send_piece(url, content, offset).json() == {}
    assert "lost on the way" in send_piece(url, b"z", 9).json()["fault"]
    send_piece(url)
    assert "Another backup" in send_piece(url, b"xyz").json()["fault"]
    assert (restoring.archive().read_bytes(), restoring.is_under_way()) == (b"abcdef", True)
    Person().send(stale, link, username="owner", password1=PASSWORD, password2=PASSWORD)
    assert not User.objects.exists()


def test_an_upload_stops_and_is_deleted_where_the_disk_would_fill(link, monkeypatch):
    def usage(path):
        held = sum(file.stat().st_size for file in restoring.folder().glob("*"))
        return SimpleNamespace(total=2**40, free=262 * 2**20 - held)

    monkeypatch.setattr(shutil, "disk_usage", usage)
    url, piece = f"{link}restore/", bytes(2 * 2**20)
    assert send_piece(url, piece).json() == {}
    assert "room for a backup of 3 MB" in send_piece(url, piece, len(piece)).json()["fault"]
    assert not restoring.archive().exists()


def test_the_command_says_its_version():
    assert re.fullmatch(r"Openphase \d+\.\d+\.\d+\n", openphase("--version").stdout)
