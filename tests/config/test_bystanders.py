"""One request never holds up the site, and leaves nothing behind it."""

import platform
import shutil
import socket
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import pytest
from django.conf import settings
from PIL import Image

from tests.pages import Page
from tests.pictures import encoded
from tests.server import Remote, Server, eventually

pytestmark = pytest.mark.once
CROWD = settings.REQUEST_THREADS + 1
PICTURE = encoded(Image.new("RGB", (9, 9)), "PNG")
LIMIT = 2**20


def megabytes(server, measure):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition(f"{measure}:")[2].split()[0]) / 1000


class Site(Server):
    """The demo with its campaigns public, under `tests.run_hindered`."""

    def open(self):
        with closing(sqlite3.connect(self.folder / "openphase.sqlite3")) as database, database:
            database.execute("UPDATE games_campaign SET public = 1")
        self.start()
        self.gm, self.reader = self.play_as("ferryman"), self.play_as("marta")
        self.reader.http.timeout = 10
        self.scene = self.demo["wind"]["scene"]
        self.book = f"{self.demo['wind']['campaign']}export.html?secrets"
        return self

    def started(self, work):
        log = self.folder / f"{work}.log"
        return len(log.read_text().splitlines()) if log.exists() else 0

    @contextmanager
    def told_to(self, what, work):
        (self.folder / f"{work}.log").unlink(missing_ok=True)
        (order := self.folder / f"{work}.{what}").touch()
        try:
            yield
        finally:
            order.unlink(missing_ok=True)

    @contextmanager
    def held(self, work, request, times=1):
        """Gives the requests' futures, once they have arrived and one of them is stuck."""
        with ThreadPoolExecutor(times) as pool, self.told_to("hold", work):
            answers = [pool.submit(request) for _ in range(times)]
            eventually(lambda: self.started(work))
            time.sleep(0.06 * times)
            yield answers

    def uploader(self, content, **fields):
        """Sends the scene's form, with the file in the midst of its fields as a browser would."""
        form = {**self.gm.page(f"{self.scene}edit/").form().fields, **fields}
        parts = [(name, (None, value)) for name, values in form.items() for value in values]
        last = [part for part in parts if part[0] == "goal"]
        first = [part for part in parts if part[0] != "goal"]
        files = [*first, ("upload", ("photo.png", content)), *last]
        return lambda: self.gm.http.post(f"{self.scene}edit/", files=files)


@pytest.fixture(scope="module")
def site(demo_folder, tmp_path_factory):
    folder = shutil.copytree(demo_folder, tmp_path_factory.mktemp("hindered") / "site")
    server = Site(
        folder,
        program=[sys.executable, "-m", "tests.run_hindered"],
        TEST_HINDRANCES=str(folder),
        OPENPHASE_UPLOAD_BYTES=str(LIMIT),
    )
    try:
        yield server.open()
    finally:
        server.kill()
        print(server.log)


@pytest.mark.parametrize("files", [None, {"upload": PICTURE}], ids=["urlencoded", "multipart"])
def test_no_form_is_parsed_on_the_event_loop(site, files):
    with site.told_to("fail", "twisted"):
        answer = site.reader.post("/nowhere/", {"text": "in-the-body"}, files=files)
    assert answer.status_code == 404
    assert not site.started("twisted")


def test_a_body_of_many_small_parts_is_refused(site):
    parts = b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nb\r\n' * 5000
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    answer = site.reader.http.post(f"{site.scene}post/", content=parts, headers=headers)
    assert answer.status_code == 400


def test_sign_ins_take_turns_and_a_reader_is_answered_meanwhile(site):
    guest, names = Remote(site.url), iter(range(CROWD))
    form = guest.page("/accounts/login/").form("login")

    def sign_in():
        return guest.send(form, "/accounts/login/", login=f"nobody{next(names)}", password="wrong")

    with site.held("password", sign_in, CROWD) as answers:
        assert site.reader.get(site.scene).status_code == 200
        assert site.started("password") == 1
    assert {answer.result().status_code for answer in answers} == {200}


def test_a_reader_is_answered_while_pictures_are_redrawn(site):
    with site.held("picture", site.uploader(PICTURE), CROWD) as answers:
        assert site.reader.get(site.scene).status_code == 200
    assert {answer.result().status_code for answer in answers} == {302}


def test_a_form_with_no_picture_chosen_does_not_wait_for_pictures(site):
    path, fields = f"{site.scene}edit/", site.gm.page(f"{site.scene}edit/").form().fields
    part = '--x\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n{}\r\n'.format
    body = "".join(part(name, "", value) for name, values in fields.items() for value in values)
    body += part("upload", '; filename=""', "") + "--x--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    with site.held("picture", site.uploader(PICTURE)):
        assert site.gm.http.post(path, content=body, headers=headers, timeout=10).status_code == 302


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="arenas are glibc's")
def test_a_new_thread_reserves_no_arena_of_its_own(launch):
    server = launch()
    guest = Remote(server.url)
    form = guest.page("/accounts/login/").form("login")
    before = megabytes(server, "VmSize")
    guest.send(form, "/accounts/login/")  # Each of these starts a thread.
    guest.post("/nowhere/", {}, files={"upload": PICTURE})
    assert megabytes(server, "VmSize") - before < 64


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_large_picture_is_never_in_the_servers_memory(site):
    before = megabytes(site, "VmHWM")
    assert site.uploader(encoded(Image.new("RGB", (5000, 4000)), "PNG"))().status_code == 302
    assert megabytes(site, "VmHWM") - before < 30


@pytest.mark.parametrize("size", [LIMIT + 1, 2 * LIMIT + 1, 3 * LIMIT + 1, 9 * LIMIT])
def test_a_picture_over_the_limit_gives_the_form_back_as_it_was_typed(site, size):
    answer = site.uploader(PICTURE.ljust(size, b"\0"), risk=["Before it"], goal=["After it"])()
    assert answer.status_code == 422
    assert "A picture may be 1 MB at most." in answer.text
    fields = Page(answer.text).form().fields
    assert (fields["risk"], fields["goal"]) == (["Before it"], ["After it"])


@pytest.mark.parametrize("header", [{"Accept-Language": "ru"}, {"Cookie": "django_language=ru"}])
def test_a_body_too_large_to_read_gets_a_page_in_the_readers_language(site, header):
    answer = Remote(site.url).post("/", {"body": "x" * 2 * LIMIT}, headers=header)
    assert answer.status_code == 413
    assert answer.headers["Content-Type"].startswith("text/html")
    assert '<html lang="ru">' in answer.text
    assert "too large" not in answer.text


def test_a_live_form_too_large_to_read_gets_one_sentence(site):
    answer = Remote(site.url).post("/", {"body": "x" * 2 * LIMIT}, headers={"HX-Request": "true"})
    assert answer.text == "That is too large to send. Go back: your text is still there."


def test_an_endless_upload_is_refused_unread(site):
    with socket.create_connection(("127.0.0.1", site.port), 10) as raw:
        raw.sendall(
            b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 5000000000\r\n"
            b"Content-Type: multipart/form-data; boundary=x\r\n\r\n"
        )
        assert raw.recv(100).startswith(b"HTTP/1.1 413")


def test_a_members_book_does_not_wait_for_a_guests(site):
    with site.held("guest-book", lambda: Remote(site.url).get(site.book)) as (guests,):
        assert site.reader.get(site.book).text.endswith("</html>")
    assert guests.result().text.endswith("</html>")


def test_a_guests_book_waits_for_a_members(site):
    before = site.started("guest-book")
    with ThreadPoolExecutor(1) as pool:
        with site.held("book", lambda: site.reader.get(site.book)):
            guests = pool.submit(Remote(site.url).get, site.book)
            time.sleep(0.5)
            assert site.started("guest-book") == before
        assert guests.result().text.endswith("</html>")


def test_a_guests_book_rests_for_longer_than_it_works(site):
    plain = {"Accept-Encoding": "identity"}  # Compression would gather small parts into one.
    with site.held("guest-book", lambda: Remote(site.url).get(site.book, headers=plain)):
        time.sleep(0.2)
        (site.folder / "guest-book.hold").unlink()
        time.sleep(0.3)
        assert site.started("guest-book") == 1


def test_no_book_is_made_for_a_request_for_headers(site):
    before = site.started("book")
    assert site.reader.http.head(site.book).status_code == 200
    assert site.reader.get(site.scene).status_code == 200  # On one connection, so it came after.
    assert site.started("book") == before


def test_a_book_stops_when_its_reader_leaves(site):
    before = site.started("book")
    site.reader.get(site.book)
    assert site.started("book") - before > 1
    with site.told_to("hold", "book"):
        with socket.create_connection(("127.0.0.1", site.port), 10) as raw:
            request = f"GET {site.book} HTTP/1.1\r\nHost: localhost\r\nCookie: {site.reader.cookie}"
            raw.sendall(f"{request}\r\n\r\n".encode())
            eventually(lambda: site.started("book"))
        site.reader.get(site.scene)
    time.sleep(0.5)
    assert site.started("book") == 1


def test_a_book_that_fails_midway_is_cut_off_each_time(site):
    """Daphne's checker is what cuts it off, so the second time shows that the checker lives."""
    with site.told_to("fail", "book"):
        for _ in range(2):
            with pytest.raises((httpx.ReadError, httpx.RemoteProtocolError)):
                site.reader.get(site.book)
    eventually(lambda: "The book was told to fail." in site.log)
