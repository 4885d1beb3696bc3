"""The benchmark's open page must ask, say and hear what a real one does."""

import asyncio
import json
import threading
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from tests.bench.client import Client
from tests.bench.open_page import DIGEST, OpenPage
from tests.browser.helpers import connected, shows
from tests.server import eventually


def gist(text):
    """A message, without what rightly differs between two pages: keys, and where reading began."""
    if text.startswith("{"):
        frame = json.loads(text)
        regions = [name for name, _digest in DIGEST.findall(frame.pop("html"))]
        return frame, regions
    word, _, query = text.partition("?")
    fields = {name: sorted(values) for name, values in parse_qs(query).items()}
    return word, sorted(fields) if word == "read" else fields


class Recorded(OpenPage):
    def __init__(self, *args):
        super().__init__(*args)
        self.asked, self.said, self.heard = [], [], []

    async def _ask(self, path, *args, **options):
        self.asked.append(path)
        return await super()._ask(path, *args, **options)

    async def _say(self, word, fields):
        self.said.append(gist(f"{word}?{urlencode(fields, doseq=True)}"))
        await super()._say(word, fields)

    def _hear(self, text):
        self.heard.append(gist(text))
        super()._hear(text)

    def _every_minute(self):
        """It would come at a random time."""


@pytest.fixture
def run():
    """Playwright has the test's own thread."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield lambda work: asyncio.run_coroutine_threadsafe(work, loop).result(30)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


def test_it_has_the_same_traffic_as_chromium(demo, browse, run):
    scene, osip = demo.demo["wind"]["scene"], demo.play_as("osip")
    real, asked, said, heard = browse(demo, "marta", locale="ru", height=2000), [], [], []
    demo.play_as("marta").submit(f"{scene}?newest", "post", body="Ready")
    real.goto("about:blank")
    real.wait_for_timeout(300)  # For the read mark of the page that has gone.
    demo.sql("UPDATE games_news SET read = true")

    def listen(socket):
        socket.on("framesent", lambda text: said.append(gist(text)))
        socket.on("framereceived", lambda text: heard.append(gist(text)))

    real.on("websocket", listen)
    real.goto(f"{scene}?newest#end")
    connected(real)
    real.wait_for_selector("#rail-scenes a")
    real.on("request", lambda r: r.resource_type == "image" or asked.append(urlsplit(r.url).path))
    [session] = (c["value"] for c in real.context.cookies() if c["name"] == "sessionid")
    model = Recorded(Client(demo.port, session), scene)
    run(model.open())

    demo.script([7, 8, 9])
    osip.submit(scene, "roll")
    eventually(lambda: real.wait_for_timeout(50) or len(heard) == len(model.heard) == 2)
    osip.submit(scene, "post", body="Mind the ice")
    shows(real, "Mind the ice")
    eventually(lambda: real.wait_for_timeout(50) or said[-1][0] == model.said[-1][0] == "read")
    assert (model.asked, asked) == ([], [])
    assert model.heard == heard
    assert [model.said[0], model.said[-1]] == [said[0], said[-1]]
    assert len(model.said) == len(said)
    run(model.close())
