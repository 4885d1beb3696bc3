import re
import shutil
import subprocess
from pathlib import Path

import pytest

from games.transfer.exporting.covers import drawn_cover
from tests import props
from tests.importing import downloaded, unzipped
from tests.promises.world import World

EPUBCHECK = Path("/usr/share/java/epubcheck.jar")
AWKWARD = (
    "[spoiler=Fold]in [b]it[/b][/spoiler] ||x|| a < b & c \uffff [[The mill]] @ann\n\n"
    "[list][*=3]one[/list] [table][tr][td]cell[/table] [center][h2]Big[/h2][/center]\n\n"
    "https://пример.рф/путь?q=%zz#a#b https://example.org/a|b^c [url=/c/1/]home[/url]\n\n"
    "[hr] [code]<p>[/code] [email]a@example.org[/email] [quote=Bo]said[/quote]\n\n"
    "[color=red][size=7]loud[/size][/color] "
)


def text_of(content):
    return " ".join(
        file.decode() for name, file in unzipped(content).items() if name.endswith("xhtml")
    )


def check(content, tmp_path):
    if not (shutil.which("java") and EPUBCHECK.exists()):
        pytest.skip("Debian's epubcheck is not installed")
    (path := tmp_path / "book.epub").write_bytes(content)
    command = ["java", "-jar", EPUBCHECK, "--failonwarnings", path]
    checked = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert checked.returncode == 0, checked.stderr


@pytest.mark.slow
def test_a_gms_book_of_everything_passes_epubcheck(db, tmp_path):
    world = World().plant()
    gone = props.picture(world, world.ann.user)
    world.post(world.main, world.anna, AWKWARD + props.shown(gone, "Gone"), ooc="Really")
    gone.delete()
    check(downloaded(world.master, f"{world.home}export.epub?secrets"), tmp_path)


def test_the_demos_russian_book_passes_epubcheck(demo, tmp_path):
    game = demo.demo["ru"]["wind"]
    content = demo.play_as(game["players"][0]).get(f"{game['campaign']}export.epub").content
    assert content[30:58] == b"mimetypeapplication/epub+zip"
    assert sum(name.endswith(".jpg") for name in unzipped(content)) >= 5
    check(content, tmp_path)


def test_each_reader_gets_the_pictures_that_their_html_book_has(db):
    world, counts = World().plant(), []
    for reader in (world.watcher, world.ann, world.master):
        html = downloaded(reader, f"{world.home}export.html?secrets")
        files = unzipped(downloaded(reader, f"{world.home}export.epub?secrets"))
        counts.append(sum(name.endswith(".jpg") for name in files))
        assert counts[-1] == len(set(re.findall(rb"data:image/webp;base64,[\w+/=]+", html)))
    assert counts == sorted(set(counts))


def test_the_mechanics_are_notes_or_left_out(wind, dice):
    dice.queue([3, 4])
    wind.ann.submit(
        wind.url, "post", body="I *leap*.", ooc="Wish me luck", roll="2d6", roll_label="Jump"
    )
    whole, story = (
        text_of(downloaded(wind.bo, f"{wind.url}export.epub{q}")) for q in ("", "?story")
    )
    for words in ("<em>leap</em>", "Jump", "= 7", "Wish me luck", "The scene begins."):
        assert (words in whole, words in story) == (True, "leap" in words)


def test_a_long_scene_is_several_files_and_one_line_of_contents(wind, monkeypatch):
    monkeypatch.setattr("games.transfer.queries.archive.BATCH", 2)
    for number in range(5):
        wind.post(wind.main, None, f"Part {number}")
    files = unzipped(downloaded(wind.bo, f"{wind.url}export.epub?story"))
    assert sum("scene-" in name for name in files) == 3
    assert files["book/contents.xhtml"].count(b"<li>") == 1


def test_a_book_with_no_picture_gets_a_jpeg_cover_with_its_title(wind):
    files = unzipped(downloaded(wind.master, f"{wind.home}export.epub"))
    assert re.search(r'"image/jpeg"\s+properties="cover-image"', files["book/package.opf"].decode())
    assert files["book/cover.jpg"] == drawn_cover(wind.campaign.title)
    assert len({drawn_cover(title) for title in ("Соль", "Мель", "Соль 🐉")}) == 2
