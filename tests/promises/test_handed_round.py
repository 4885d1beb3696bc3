"""Books, adventures and overlays are made for others, so they hold only what those may see."""

import io
import json
import re
import zipfile

import pytest

from games.actions.scene import scenes
from games.actions.scene.free_rolls import TypedRolls
from games.table.actions import screens
from games.world.actions import pages
from tests import props
from tests.cast import fresh
from tests.importing import downloaded, imported, unzipped
from tests.promises.test_secrets import secrets_in
from tests.promises.world import World, body_of, marker

BOOKS = ("export.html", "export.html?story", "export.epub", "export.epub?story")
SAYS_SECRETS, SAYS_PRIVATE = "This book has secrets", "This scene is private"


def title_page(content):
    if content.startswith(b"PK"):
        return zipfile.ZipFile(io.BytesIO(content)).read("book/cover.xhtml").decode()
    return content.decode().partition("<main")[2].partition("<nav>")[0]


@pytest.fixture
def world(db, monkeypatch):
    # An EPUB redraws its pictures, which would rub out the markers in their files.
    monkeypatch.setattr("games.transfer.exporting.epub._jpeg", lambda content, pins: content)
    return World().plant()


def test_no_book_has_a_secret_whoever_makes_it(world):
    for maker in (world.master, world.ann):
        for book in BOOKS:
            assert secrets_in(body_of(maker.get(world.home + book))) == {"open", "openpicture"}
            assert secrets_in(body_of(maker.get(world.url + book))) == {"open"}
    for book in BOOKS:
        assert SAYS_SECRETS not in title_page(downloaded(world.master, world.home + book))


def test_a_book_with_secrets_says_so_on_its_button_its_title_page_and_its_file(world):
    page = world.master.page(f"{world.home}book/").source
    buttons = dict(re.findall(r'href="([^"]*\?secrets)"\s*>([^<]*)<', page))
    assert len(buttons) == 2
    for address, label in buttons.items():
        assert "with secrets" in label
        assert "with-secrets" in world.master.get(address).headers["Content-Disposition"]
        assert SAYS_SECRETS in title_page(downloaded(world.master, address))
        of_gm, of_bo = (secrets_in(body_of(p.get(address))) for p in (world.master, world.bo))
        assert {"whisper", "private", "note", "gmpart", "prep", "ungivenpicture"} <= of_gm
        assert of_bo == {
            "open",
            "openpicture",
            "whisper",
            "whisperroll",
            "whisperpicture",
            "remark",
        }


def test_a_private_scenes_book_is_for_its_readers_and_says_so(world):
    scene = world.campaign.scenes.get(private=True)
    world.post(scene, None, world.secret_text("private"))
    world.post(scene, None, world.secret_text("whisper"), whisper_to=frozenset({world.ann.user.pk}))
    url = scene.get_absolute_url()
    assert world.master.page(f"{url}book/").text.count("(private)") == len(BOOKS)
    for book in BOOKS:
        found = secrets_in(body_of(world.master.get(url + book)))
        assert found == {"private", "privatetitle", "privatepicture"}
        assert SAYS_PRIVATE in title_page(downloaded(world.master, url + book))


def test_a_book_takes_no_secret_picture_for_a_text_that_only_names_it(wind):
    secret = props.picture(wind, content=props.marked(marker("gmpage")))
    props.page(wind, "Plot", props.shown(secret), audience="gms")
    wind.start()
    wind.move(
        wind.main, wind.anna, "declare", goal="In", intention=props.shown(secret), skill="Sword"
    )
    assert secrets_in(body_of(wind.master.get(f"{wind.home}export.html"))) == set()


def test_an_overlays_token_opens_no_secret_at_any_of_the_tables_addresses(world):
    screen, private = world.campaign.screens.get(), world.campaign.scenes.get(private=True)
    world.move(world.main, None, "call_off")
    for scene, name in ((world.main, "open"), (private, "private")):
        world.post(scene, world.anna, marker(name), roll=TypedRolls("d6", marker(f"{name}roll")))
    world.post(world.main, None, "", roll=TypedRolls("d6", marker("secretroll"), secret=True))
    world.run_action(None, screens.arrange_evening, private, False)
    ungiven = world.campaign.handouts.get(given=False)
    world.run_action(None, screens.put_on_table, f"handout-{ungiven.pk}")
    addresses = [a for each in world.addresses().values() for a in each if screen.token in a]

    def found_with(token):
        answers = (
            world.master.get(a.replace(screen.token, token), {"since": 0}) for a in addresses
        )
        return secrets_in(" ".join(map(body_of, answers)))

    assert {"private", "privateroll", "ungiven", "ungivenpicture"} <= found_with(screen.token)
    assert found_with(screen.overlay_token) == {"openroll"}


def adventure_of(table, *scenes):
    chosen = {"scenes": [scene.pk for scene in scenes], "whole_world": "on"}
    return table.master.attempt(f"{table.home}adventure/", **chosen)


def rewrite(table, person, page, body):
    table.run_action(person.user, pages.save_page, fresh(page), {"body": body})


def test_an_adventure_has_the_gms_prep_and_nothing_that_players_wrote(world):
    log, ann = world.campaign.pages.get(title="Log"), world.ann
    rewrite(world, ann, log, f"{log.body}\n\n{world.secret_text('guess', ann.user)}")
    wish = dict.fromkeys(("title", "place", "goal", "risk"), marker("application"))
    world.run_action(
        ann.user, scenes.create_scene, scenes.SceneEdit(wish, frozenset({world.anna.pk}))
    )
    world.run_action(None, scenes.open_scene, world.campaign.scenes.latest("pk"))
    found = secrets_in(body_of(adventure_of(world, world.main, world.campaign.scenes.latest("pk"))))
    illustrated = {"open", "gmpage", "gmpart", "prep", "ungiven", "given"}
    plain = {"npc", "unfound", "unshared", "pin", "map", "clock", "ready"}
    assert found == illustrated | {f"{name}picture" for name in illustrated} | plain


MILL, WELL, GUESS = "The mill is old.", "The well is dry.", "We think that the cook did it."


@pytest.mark.parametrize(
    ("edits", "prepared"),
    [
        ([("ann", [MILL, GUESS])], [MILL]),
        ([("ann", [MILL, GUESS]), ("master", [MILL, GUESS, WELL])], [MILL, WELL]),
        ([("ann", [f"{MILL} {GUESS}"]), ("master", [f"{MILL} {GUESS}", WELL])], [MILL, WELL]),
        ([("ann", [MILL, GUESS]), ("master", [MILL, GUESS.replace("think", "know")])], [MILL]),
        ([("ann", [MILL, GUESS]), ("master", [GUESS, WELL])], [WELL]),
        ([("ann", [GUESS]), ("master", [MILL])], [MILL]),
        ([("ann", [MILL, "Killer: Hargreve"]), ("master", [MILL, "Killer: Hargreave"])], [MILL]),
        ([("ann", [MILL, "he poisened him"]), ("master", [MILL, "He poisoned him."])], [MILL]),
        ([("ann", [MILL, GUESS]), ("master", [MILL, WELL])], [MILL, WELL]),
        ([("ann", [f"{MILL} {GUESS}"]), ("master", [MILL, WELL])], [MILL, WELL]),
    ],
)
def test_an_open_page_goes_as_its_gms_wrote_it(wind, edits, prepared):
    page = props.page(wind, "Mill", MILL, audience="open")
    for who, paragraphs in edits:
        rewrite(wind, getattr(wind, who), page, "\n\n".join(paragraphs))
    wind.campaign.memberships.filter(user=wind.ann.user).update(role="co_gm")
    data = json.loads(unzipped(b"".join(adventure_of(wind, wind.main)))["adventure.json"])
    assert data["pages"][0]["body"] == "\n\n".join(prepared)


def test_players_edits_are_still_known_as_theirs_after_a_move(wind):
    rewrite(wind, wind.ann, props.page(wind, "Mill", MILL, audience="open"), f"{MILL}\n\n{GUESS}")
    campaign = imported(wind.master, downloaded(wind.master, f"{wind.home}export.zip")).campaign
    assert GUESS in wind.master.page(campaign.pages.get().get_absolute_url()).text
    wind.home = campaign.get_absolute_url()
    text = body_of(adventure_of(wind, campaign.scenes.get(status="open")))
    assert (MILL in text, GUESS in text) == (True, False)
