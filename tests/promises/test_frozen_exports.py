"""Release 0.1.0 exported these from frozen-0.1-rich.zip. Never make them again."""

import json
from pathlib import Path

import pytest

from tests.cast import Person
from tests.importing import exported, imported, unzipped

EXPORTS = unzipped(Path(__file__).with_name("frozen-0.1-exports.zip").read_bytes())


def faces(entry):
    return entry["roll"] and entry["roll"]["dice"]


def story(export):
    names = {character["id"]: character["name"] for character in export["characters"]}
    kept = ("seq", "kind", "public", "body", "gm_note", "author", "created", "hidden", "struck")
    return [
        (scene["title"], names.get(entry["character"]), faces(entry), *map(entry.get, kept))
        for scene in export["scenes"]
        for entry in scene["entries"]
    ]


def sheets(export):
    kept = ("name", "status", "skills", "knowledge", "talents", "wind", "effort")
    return [(*map(sheet.get, kept), len(sheet["wounds"])) for sheet in export["characters"]]


def keys(value, path=""):
    """The path of each key, such as `.scenes[].title`."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{path}[]")


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_of_the_first_release_imports_whole(db, name):
    gm, old = Person("mover"), json.loads(EXPORTS[name])
    campaign = imported(gm, EXPORTS[name]).campaign
    new = exported(gm, campaign)
    assert (story(new), sheets(new)) == (story(old), sheets(old))
    assert [clue["text"] for clue in new["clues"]] == [clue["text"] for clue in old["clues"]]
    assert (new["format"], new["version"]) == (old["format"], 1)
    assert set(keys(old)) - set(keys(new)) == set()
    for scene in campaign.scenes.all():
        assert gm.get(scene.get_absolute_url(), follow=True).status_code == 200
