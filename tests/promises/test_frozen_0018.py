"""What release 0.1.0 stored at migration 0018 opens whole, and plays on.

That release's own actions and commands made the frozen-0018* files. Never make them again. The
backup is of its demo, and frozen-0018.json has the password and the paths. The Freeform scene has
a posting order. The Homebrew campaign, of which the archive and the rules file are, holds:

a locked round in which Ida has yet to roll; an open and a secret clock; a page that a player has
edited, with a picture and a GM's part; a secret page; a map with an open and a secret pin; a
handout given to both heroes; prep, a note, a named roll and a whisper; drafts of a post and of a
new page; and an imported chat, one of whose speakers Remy has claimed.

The adventure is of the Enigma campaign.
"""

import json
import re
from pathlib import Path

import pytest

from tests.cast import Person
from tests.importing import exported, imported, unzipped
from tests.promises.load import finish_conflict
from tests.promises.test_frozen_exports import sheets, story
from tests.rules.homebrew import defined
from tests.server import Remote, Server, eventually, new_postgres, openphase
from tests.views.test_homebrew import load, saved

HERE = Path(__file__).parent
FROZEN = json.loads((HERE / "frozen-0018.json").read_text())
HEIST, PATHS = FROZEN["homebrew"], FROZEN["paths"]


@pytest.fixture(
    scope="module", params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)]
)
def site(request, tmp_path_factory):
    env = {"DATABASE_URL": new_postgres()} if request.param == "postgresql" else {}
    folder = tmp_path_factory.mktemp("frozen")
    restored = openphase("restore", HERE / "frozen-0018.zip", "--data-dir", folder, **env)
    assert (restored.returncode, restored.stderr) == (0, "")
    server = Server(folder, "serve", fork=True, **env)
    try:
        yield server.start()
    finally:
        server.kill()
    assert "Traceback" not in server.log


def signed_in(site, *names):
    return [Remote(site.url).sign_in(name, FROZEN["password"]) for name in names]


def test_the_round_is_played_to_its_end(site):
    gm, ida, remy = signed_in(site, "fence", "ida", "remy")
    site.script([6, 2])
    ida.submit(HEIST["scene"], "roll")
    assert "Full success" in remy.page(HEIST["scene"]).text
    finish_conflict([gm, ida, remy], HEIST["scene"], site)
    assert gm.page(f"{HEIST['scene']}?open=start-0-0").has_form("start")


def test_the_posting_order_goes_on(site):
    nina, felix = signed_in(site, "nina", "felix")
    scene = FROZEN["freeform"]["scene"]
    assert f"{scene}#turn" not in felix.page("/inbox/").source
    nina.submit(scene, "post", body="The Ninth Hussars.")
    assert f"{scene}#turn" in felix.page("/inbox/").source


@pytest.mark.parametrize(
    ("path", "for_all", "for_the_gm"),
    [
        (HEIST["scene"], "The watch comes round", "The informer talks"),
        (HEIST["scene"], "It is stamped with a gull", "The strongbox is empty"),
        (PATHS["page"], "the chimney is swept on Mondays", "The clerk is the informer"),
        (PATHS["map"], "Customs", "The master's house"),
        (f"{HEIST['campaign']}?q=harbour", "The harbour", "Who pays"),
    ],
)
def test_the_world_is_whole_and_its_secrets_hold(site, path, for_all, for_the_gm):
    gm, player = (person.page(path).text for person in signed_in(site, "fence", "remy"))
    assert (for_all in gm, for_the_gm in gm) == (True, True)
    assert (for_all in player, for_the_gm in player) == (True, False)


def test_pictures_links_named_rolls_and_drafts_are_kept(site):
    gm, ida = signed_in(site, "fence", "ida")
    assert PATHS["picture"] in ida.page(PATHS["page"]).source
    assert ida.get(PATHS["picture"]).headers["Content-Type"] == "image/webp"
    eventually(lambda: "Who pays" in gm.page(PATHS["page"]).text)  # Links are indexed anew.
    assert "2d6+Stealth" in ida.page(PATHS["sheet"]).text
    assert "Soot in her teeth" in ida.page(HEIST["scene"]).text
    assert "Six men and a dog" in gm.page("/drafts/").text


def test_the_import_can_still_be_claimed(site):
    gm, ida = signed_in(site, "fence", "ida")
    assert "4 posts" in gm.page(PATHS["import"]).text
    assert re.match(r"/characters/\d+/", ida.submit(PATHS["unclaimed"], "join"))


def test_the_table_and_its_overlay_keep_their_addresses(site):
    assert "The Ledger Room" in Remote(site.url).page(HEIST["table"]).text
    assert "board" in Remote(site.url).page(f"{HEIST['table']}overlay/").by_id


def test_the_archive_imports_whole(db):
    gm, content = Person("mover"), (HERE / "frozen-0018-archive.zip").read_bytes()
    old = json.loads(unzipped(content)["campaign.json"])
    campaign = imported(gm, content).campaign
    new = exported(gm, campaign)
    assert (story(new), sheets(new)) == (story(old), sheets(old))
    for kind in ("pages", "maps", "handouts"):
        assert [row["title"] for row in new[kind]] == [row["title"] for row in old[kind]] != []
    scene = gm.page(campaign.scenes.get(title="The Ledger Room").get_absolute_url())
    assert ("The informer talks" in scene.text, "conflict" in scene.by_id) == (True, True)
    assert [picture.file.read(4) for picture in campaign.pictures.all()] == [b"RIFF"] * 4


def test_the_adventure_imports_whole(db):
    gm, content = Person("mover"), (HERE / "frozen-0018-adventure.zip").read_bytes()
    old = json.loads(unzipped(content)["adventure.json"])
    new = exported(gm, imported(gm, content).campaign)
    for kind, field in (("scenes", "title"), ("clues", "text"), ("handouts", "title")):
        assert {row[field] for row in new[kind]} >= {row[field] for row in old[kind]} != set()


def test_the_rules_file_loads_whole(table_of):
    table, old = table_of("homebrew"), json.loads((HERE / "frozen-0018-rules.json").read_text())
    load(table, old)
    new = saved(table)
    for check in old["checks"]:
        for outcome in check["outcomes"]:
            track, change = outcome.pop("track"), outcome.pop("change")
            outcome["effects"] = [{"track": track, "by": str(change)}] if track else []
    assert defined(new) == defined(old)
    assert [o.get("effects", []) for o in new["checks"][0]["outcomes"]] == [
        o["effects"] for o in old["checks"][0]["outcomes"]
    ]
    assert (new["version"], new["stats"], new["fields"]) == (2, old["stats"], old["fields"])
