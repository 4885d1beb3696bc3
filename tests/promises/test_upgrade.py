"""Migrating the release's database keeps every sheet and every game in progress."""

import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.server import ROOT, clean_environment, new_postgres

pytestmark = pytest.mark.slow

ARCHIVE = Path(__file__).with_name("frozen-0.1-rich.zip")
SHEET_COLUMNS = ("wind", "effort", "max_effort", "scars", "values", "trumps")


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def upgrade(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgrade")
    path = folder / "openphase.sqlite3"
    with zipfile.ZipFile(ARCHIVE) as archive:
        path.write_bytes(archive.read("database.sqlite3"))
    with closing(sqlite3.connect(path)) as database, database:
        database.row_factory = sqlite3.Row
        # The frozen site has none of these.
        database.execute(
            """UPDATE games_character SET scars = 'Шрам', "values" = 'Truth', trumps = 'A key',
            max_effort = 4 WHERE max_effort > 0 AND id % 2"""
        )
        old = {
            table: [dict(row) for row in database.execute(f"SELECT * FROM games_{table}")]
            for table in (
                "character",
                "wound",
                "scene",
                "roll",
                "entry",
                "membership",
                "campaign",
                "user",
            )
        }
    env = {"DATABASE_URL": new_postgres()} if request.param == "postgresql" else {}
    done = subprocess.run(
        [sys.executable, "-m", "tests.promises.upgrade", path],
        cwd=ROOT,
        env=clean_environment(
            DJANGO_SETTINGS_MODULE="config.settings", OPENPHASE_DATA_DIR=str(folder), **env
        ),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(old=old, new=json.loads(done.stdout))


def test_sheets_keep_their_numbers_and_texts(upgrade):
    def sheets(rows):
        return {row["id"]: [row[name] for name in SHEET_COLUMNS] for row in rows}

    assert sheets(upgrade.new["characters"]) == sheets(upgrade.old["character"])


def test_those_out_of_action_stay_out_until_the_same_scene_ends(upgrade):
    old = {row["id"]: row["out_in_id"] for row in upgrade.old["character"] if row["out_in_id"]}
    assert old
    assert {row["id"]: row["out_in"] for row in upgrade.new["characters"] if row["out_in"]} == old


def test_wounds_remember_where_they_were_taken(upgrade):
    old = [
        (w["character_id"], w["scene_id"], w["step"], w["passing"]) for w in upgrade.old["wound"]
    ]
    new = [
        (sheet["id"], wound["scene"], wound["step"], wound["passing"])
        for sheet in upgrade.new["characters"]
        for wound in sheet["wounds"]
    ]
    assert old
    assert sorted(new) == sorted(old)


def facts_in(value, path=""):
    """Every value that is not empty, with its place."""
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        for key, item in items:
            name = {"own": "ruleset_state", "mark": "step_id"}.get(key, key)
            yield from facts_in(item, f"{path}/{name}")
    elif value and not path.endswith("/version"):
        yield path, value


def test_a_scenes_state_loses_nothing_but_another_rule_sets_blanks(upgrade):
    old = {str(scene["id"]): json.loads(scene["play"]) for scene in upgrade.old["scene"]}
    places = " ".join(path for path, _value in facts_in(old))
    for part in ("/terms/stake", "/orders/repeat", "/undo/conflict/", "/undo/costs/", "/rolled/"):
        assert part in places
    assert set(facts_in(old)) - set(facts_in(upgrade.new["plays"])) == set()


def test_free_rolls_are_sums_and_the_others_counts(upgrade):
    old = {str(roll["id"]): "sum" if roll["formula"] else "count" for roll in upgrade.old["roll"]}
    assert set(old.values()) == {"sum", "count"}
    assert upgrade.new["readings"] == old


def test_members_last_acted_when_they_last_left_an_entry(upgrade):
    home = {scene["id"]: scene["campaign_id"] for scene in upgrade.old["scene"]}
    founded = {campaign["id"]: campaign["created"] for campaign in upgrade.old["campaign"]}
    signed_up = {user["id"]: user["date_joined"] for user in upgrade.old["user"]}
    for member in upgrade.old["membership"]:
        theirs = (member["user_id"], member["campaign_id"])
        times = [
            e["created"]
            for e in upgrade.old["entry"]
            if (e["author_id"], home[e["scene_id"]]) == theirs
        ]
        latest = max(times, default=max(founded[theirs[1]], signed_up[theirs[0]]))
        assert upgrade.new["last_acted"][str(member["id"])] == latest[:19]
