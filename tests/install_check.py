"""Proves an installed `openphase`: python -m tests.install_check PATH_TO_THE_COMMAND [NAME=value…]

It touches each library once, so that it also shows whether their lowest allowed versions work.
"""

import io
import re
import sys
import tempfile
import zipfile
from pathlib import Path

import pillow_heif
from PIL import Image

from tests.real_imports import import_over_http
from tests.server import Remote, Server, eventually
from tests.transfer.sources.files import CHAT, discord, phpbb, zipped

NAME = "play.example.org"  # The table shows no QR code under a loopback name.


def check_pages(server):
    client = Remote(server.url)
    page = client.get("/", headers={"Accept-Language": "ru"}).text
    assert "Словесные игры" in page
    assert all(client.get(path).status_code == 200 for path in re.findall(r'/static/[^"]+', page))
    assert client.get("/healthz").status_code == 200


def check_play(server):
    wind = server.demo["wind"]
    marta = Remote(server.url).sign_in("marta", server.demo["password"])
    marta.submit(wind["scene"], "roll")
    with marta.socket(wind["scene"]) as socket:
        marta.submit(wind["scene"], "post", body="**Zebras** [swim](https://example.org), ~~no~~")
        assert "Zebras" in socket.recv(30)
    assert "<strong>Zebras</strong>" in marta.page(wind["scene"]).source
    assert marta.page(f"{wind['campaign']}?q=zebra").count("post") == 1
    assert "<svg" in Remote(server.url).get(wind["table"], headers={"Host": NAME}).text


def check_pictures(server):
    marta, photo = server.play_as("marta"), io.BytesIO()
    pillow_heif.from_pillow(Image.new("RGB", (64, 64))).save(photo)
    sheet = marta.page("/characters/1/edit/").form("sheet")
    marta.post("/characters/1/edit/", sheet.fields, files={"upload": photo.getvalue()})
    assert marta.get("/characters/1/portrait/").headers["Content-Type"] == "image/webp"


def check_moving(server):
    gm = server.play_as("marta")
    files = {
        "chat.json": discord(*CHAT),
        "topic.html": phpbb((1, "Ann", "5 March 2024 10:00", "<b>Hello</b>")),
        "table.csv": "Автор;Текст\nАся;Я беру фонарь и иду в погреб.".encode("cp1251"),
    }
    assert "6 posts" in gm.page(import_over_http(gm, zipped(files))).text
    sample = gm.submit("/import/", "sample", sample=1)
    eventually(lambda: "A Warm Stove" in gm.page(sample).text, 120)
    book = gm.get(f"{server.demo['wind']['campaign']}export.epub").content
    assert "book/package.opf" in zipfile.ZipFile(io.BytesIO(book)).namelist()


def check_limits(server):
    for number in range(12):
        forger = Remote(server.url)
        forger.http.headers["X-Forwarded-For"] = f"203.0.113.{number}"
        answer = forger.attempt("/accounts/signup/", username="", password1="")
    assert answer.status_code == 429, "a forged X-Forwarded-For gets round the limits"


CHECKS = {
    "demo": (check_pages, check_play, check_pictures, check_moving),
    "serve": (check_pages, check_limits),
}

program, *settings = sys.argv[1:]
env = dict(item.split("=", 1) for item in (f"OPENPHASE_PUBLIC_URL=http://{NAME}", *settings))
env["OPENPHASE_SIGNUP"] = "open"  # `check_limits` tries the limit on signing up.
with tempfile.TemporaryDirectory() as folder:
    for word, checks in CHECKS.items():
        server = Server(Path(folder) / word, word, program=[program], cwd=folder, **env)
        try:
            server.start()
            for check in checks:
                check(server)
        finally:
            server.kill()
            if "Traceback" in server.log:
                sys.exit(server.log)
print(f"{program} serves pages, play, pictures, imports, books and Russian.")
