"""Makes the pictures in docs/images/ from the demo, with scripted dice."""

import tempfile
from contextlib import contextmanager

from tests.browser.helpers import connected, running_chromium
from tests.server import ROOT, Server

IMAGES = ROOT / "docs" / "images"


@contextmanager
def wind_demo(language):
    """The first step has been won, and in the second all but the first player have rolled."""
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, OPENPHASE_LANGUAGE=language)
        server.script([2, 8, 9], [1, 7, 9], [3, 8, 8], [4, 5], [2, 9, 8], [1, 3, 10])
        try:
            wind = server.start().demo["wind"]
            for name in wind["players"][1:]:
                server.play_as(name).submit(wind["scene"], "roll")
            yield server, wind
        finally:
            server.kill()


def seated(browser, server, wind, width, height, **options):
    size = {"width": width, "height": height}
    page = browser.new_page(base_url=server.url, viewport=size, **options)
    page.goto("/")
    page.click(f"button[value={wind['players'][0]}]")
    connected(page)
    return page


with running_chromium() as browser:
    with wind_demo("en") as demo:
        page = seated(browser, *demo, 1280, 860)
        page.locator("article").last.evaluate("(roll) => roll.scrollIntoView({ block: 'end' })")
        page.evaluate("() => scrollBy(0, 24)")
        page.screenshot(path=IMAGES / "scene.png")
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(demo[1]["table"])
        page.wait_for_selector("body.idle")
        page.screenshot(path=IMAGES / "table.png", animations="disabled")
    with wind_demo("ru") as demo:
        seated(browser, *demo, 390, 800, locale="ru").screenshot(path=IMAGES / "phone.png")
