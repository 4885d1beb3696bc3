"""Books and adventures are made to be given away, so they hold only what their readers may see."""

import io
import re
import zipfile

import pytest

from tests import props
from tests.importing import downloaded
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
    monkeypatch.setattr("games.transfer.epub._jpeg", lambda content, pins: content)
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
        assert of_bo == {"open", "openpicture", "whisper", "whisperroll", "whisperpicture"}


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
