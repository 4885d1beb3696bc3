import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from tests.promises.load import Load, finish_conflict
from tests.push_service import running_service
from tests.server import Remote, eventually, new_postgres, openphase

FROZEN = Path(__file__).with_name("frozen-0.1.zip")
FROZEN_SITE = json.loads(FROZEN.with_suffix(".json").read_text())


def restore(archive, folder, *flags, **env):
    return openphase("restore", archive, "--data-dir", folder, *flags, **env)


def signed_in(server, site, ruleset):
    names = (*site[ruleset]["players"], site[ruleset]["gm"])
    return [Remote(server.url).sign_in(name, site["password"]) for name in names]


def test_a_backup_taken_under_load_restores_whole_and_its_conflict_can_be_finished(
    demo, launch, tmp_path
):
    load, picture = Load(demo), io.BytesIO()
    Image.new("RGB", (9, 9)).save(picture, "PNG")
    marta = load.players[0]
    marta.post(
        "/characters/1/edit/",
        marta.page("/characters/1/edit/").form("sheet").fields,
        files={"upload": picture.getvalue()},
    )
    stamp = demo.folder / "last-backup"
    assert not stamp.exists()
    with load:
        eventually(lambda: len(load.acknowledged) > 5)
        earlier = [values["body"] for _, form, values in load.acknowledged if form.name == "post"]
        assert (
            openphase(
                "backup", tmp_path / "site.zip", "--data-dir", demo.folder, **demo.env
            ).returncode
            == 0
        )
        assert stamp.exists()
    assert (
        "stop it first"
        in restore(tmp_path / "site.zip", demo.folder, "--replace", **demo.env).stderr
    )
    assert restore(tmp_path / "site.zip", tmp_path / "copy").returncode == 0
    copy = launch("serve", folder=tmp_path / "copy")
    assert set(earlier) <= {body for (body,) in copy.sql("SELECT body FROM games_entry")}
    assert copy.count("reaction") == demo.count("reaction") > 0
    turns = "SELECT user_id, scene_id FROM games_wait WHERE subject = 'Nina Orlo'"
    assert copy.sql(turns) == demo.sql(turns) != []
    returning = Remote(copy.url, cookies=marta.http.cookies)
    assert returning.get("/characters/1/portrait/").headers["Content-Type"] == "image/webp"
    assert "Tolls" in returning.page("/pages/1/").text
    address = re.search(r'src="(/pictures/[^"]+)"', returning.page("/maps/1/").source)[1]
    assert returning.get(address).content == marta.get(address).content
    assert returning.get(address).headers["Content-Type"] == "image/webp"
    finish_conflict(signed_in(copy, demo.demo, "wind"), load.scene, copy)
    assert "conflict" not in returning.page(load.scene).by_id


def test_a_restored_site_still_pushes_to_a_device_that_knows_only_the_old_key(launch, tmp_path):
    with running_service() as service:
        old = launch(OPENPHASE_PUSH_SERVICES=service.origin)
        phone, archive = service.subscribe(old.play_as("marta")), tmp_path / "site.zip"
        assert openphase("backup", archive, "--data-dir", old.folder, **old.env).returncode == 0
        old.kill()
        assert restore(archive, tmp_path / "copy").returncode == 0
        assert openphase("mark_real", "--data-dir", tmp_path / "copy").returncode == 0
        copy = launch("serve", folder=tmp_path / "copy", OPENPHASE_PUSH_SERVICES=service.origin)
        gm = Remote(copy.url).sign_in("ferryman", old.demo["password"])
        gm.submit(old.demo["wind"]["scene"], "post", body="Still there, @marta?")
        eventually(lambda: any("Still there" in message["body"] for message in phone.messages))


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.once
def test_the_frozen_backup_restores_and_plays_on_in_both_rule_sets(launch, tmp_path, database):
    """It stands for every site that a release has stored. Never make it again; add newer ones."""
    env = {"DATABASE_URL": new_postgres()} if database == "postgresql" else {}
    assert restore(FROZEN, tmp_path / "old", **env).stderr == ""
    server = launch("serve", folder=tmp_path / "old", **env)
    for ruleset, word in (("wind", "ferries"), ("enigma", "stoves")):
        people, scene = signed_in(server, FROZEN_SITE, ruleset), FROZEN_SITE[ruleset]["scene"]
        assert "conflict" in people[0].page(scene).by_id
        assert people[0].page(f"{FROZEN_SITE[ruleset]['campaign']}?q={word}").count("post")
        finish_conflict(people, scene, server)
        assert "conflict" not in people[0].page(scene).by_id


def rewritten(path, name, change):
    with zipfile.ZipFile(FROZEN) as old, zipfile.ZipFile(path, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return path


@pytest.mark.slow
def test_a_bad_archive_or_a_missing_word_changes_nothing(tmp_path):
    site, whole = tmp_path / "site", FROZEN.read_bytes()
    assert restore(FROZEN, site).returncode == 0
    (site / "secret-key").write_text("k" * 60)

    def contents():
        return {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}

    before = contents()
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped.zip").write_bytes(whole[:9000] + b"????" + whole[9004:])
    newer = rewritten(
        tmp_path / "newer.zip", "manifest.json", lambda text: text.replace(b'"0.1.0"', b'"99.0"')
    )
    for archive, flags, message in (
        (tmp_path / "cut.zip", ["--replace"], "not a whole"),
        (tmp_path / "flipped.zip", ["--replace"], "not a whole"),
        (newer, ["--replace"], "newer"),
        (FROZEN, [], "--replace"),
    ):
        result = restore(archive, site, *flags)
        assert result.returncode == 1
        assert message in result.stderr
        assert "Traceback" not in result.stderr
        assert contents() == before
    (site / "openphase.sqlite3").write_bytes(b"ruined" * 999)
    assert restore(FROZEN, site, "--replace").returncode == 0
    assert (site / "secret-key").read_text() != "k" * 60


@pytest.mark.once
def test_serve_copies_the_database_before_migrating_it(launch, tmp_path):
    restore(FROZEN, tmp_path / "site")
    openphase("migrate", "sessions", "zero", "--data-dir", tmp_path / "site")
    server = launch("serve", folder=tmp_path / "site")
    assert len(list(server.folder.glob("before-migration-*.sqlite3"))) == 1
    assert signed_in(server, FROZEN_SITE, "enigma")
