"""A page gives the same post and picture, however the browser saved it."""

import base64
import plistlib
from email.message import EmailMessage

import pytest

from games.rules.refusal import Refusal
from tests.transfer.sources.boards import BOARDS, Said
from tests.transfer.sources.files import START, zipped

PICTURE, ADDRESS, VIDEO = b"a picture", "https://forum.example/file.php?id=1", "https://v.example/2"


def page(picture, frame=VIDEO):
    html = f'Вот <img src="{picture}"><iframe src="{frame}"></iframe>'
    return BOARDS["phpBB"].topic(7, "Inn", Said(1, "Ася", 5, START, html))


def as_mhtml():
    whole = EmailMessage()
    whole["From"] = "<Saved by a browser>"
    whole.set_content(page(ADDRESS, "cid:frame-1"), "text", "html", "quoted-printable")
    whole.add_related(PICTURE, "image", "png", headers=[f"Content-Location: {ADDRESS}"])
    whole.add_related(
        b"<p>", "text", "html", cid="<frame-1>", headers=[f"Content-Location: {VIDEO}"]
    )
    return whole.as_bytes(policy=whole.policy.clone(linesep="\r\n"))


def as_web_archive():
    def resource(content, kind, address):
        return {"WebResourceData": content, "WebResourceMIMEType": kind, "WebResourceURL": address}

    archive = {
        "WebMainResource": resource(page("./file.php?id=1"), "text/html", "https://forum.example/"),
        "WebSubresources": [resource(PICTURE, "image/png", ADDRESS)],
    }
    return plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)


WITH_A_FOLDER = {
    "Inn.html": page("./Inn_files/file.php", "./Inn_files/2.html"),
    "Inn_files/file.php": PICTURE,
    "Inn_files/2.html": f"<!-- saved from url=(0019){VIDEO} --><p>".encode(),
}
WAYS = {
    "with a folder": WITH_A_FOLDER,
    "with a folder, zipped": {"a.zip": zipped(WITH_A_FOLDER)},
    "with a folder that the upload flattened": {
        name.removeprefix("Inn_files/"): content for name, content in WITH_A_FOLDER.items()
    },
    "as MHTML": {"Inn.mhtml": as_mhtml()},
    "as MHTML with no extension": {"Inn": as_mhtml()},
    "as MHTML, zipped": {"a.zip": zipped({"Inn.mht": as_mhtml()})},
    "by Safari": {"Inn.webarchive": as_web_archive()},
    "with its pictures inside": {
        "Inn.html": page(f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}")
    },
    "after a warning from PHP": WITH_A_FOLDER
    | {"Inn.html": b"Notice " + WITH_A_FOLDER["Inn.html"]},
}


@pytest.mark.parametrize("way", WAYS)
def test_a_saved_page(read, way):
    found = read(WAYS[way])
    assert found.lines == [("Ася", f"Вот ![](/pictures/new-0/)[url={VIDEO}]▶ v.example[/url]")]
    [path] = found.posts[0].text.pictures.values()
    with found.reader.bundle.at(path).open() as picture:
        assert picture.read() == PICTURE
    assert found.skipped == {"embed": 1}


@pytest.mark.parametrize("content", [as_mhtml()[:-200], as_web_archive()[:-20]], ids=range(2))
def test_one_that_was_cut_short_is_refused(read, content):
    with pytest.raises(Refusal, match="damaged"):
        read(content)
