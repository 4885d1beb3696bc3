"""Makes the pictures in docs/images/ from the demo, with scripted dice."""

import tempfile

from tests.browser.helpers import connected, running_chromium
from tests.originals import DEMO_DICE
from tests.server import ROOT, Server

IMAGES = ROOT / "docs" / "images"


def seated(browser, server, wind, width, height, **options):
    """The first step has been won, and in the second all but the first player have rolled."""
    server.script([2, 9, 8], [1, 3, 10])
    for name in wind["players"][1:]:
        server.play_as(name).submit(wind["scene"], "roll")
    size = {"width": width, "height": height}
    page = browser.new_page(base_url=server.url, viewport=size, **options)
    page.goto("/")
    page.click(f"button[value={wind['players'][0]}]")
    connected(page)
    return page


def remote(browser, server, wind):
    """That conflict is won, and in the next one hero has declared."""
    server.script([1, 2, 3])
    server.play_as(wind["players"][0]).submit(wind["scene"], "roll")
    gm = server.play_as(wind["gm"])
    gm.submit(f"{wind['campaign']}screens/", "evening", in_person="on")
    for form, values in (("narrate", {}), ("start", {"tempo": "combo"}), ("terms", {"need": 3})):
        gm.submit(f"{wind['scene']}remote/", form, **values)
    page = browser.new_page(base_url=server.url, viewport={"width": 390, "height": 440})
    page.goto("/")
    page.click(f"button[value={wind['gm']}]")
    page.goto(f"{wind['scene']}remote/")
    page.click("[name=declare] button")
    page.wait_for_selector("[name=lock]")
    return page


def check_editor(browser, server, game):
    page = browser.new_page(base_url=server.url, viewport={"width": 1060, "height": 760})
    page.goto("/")
    page.click(f"button[value={game['gm']}]")
    page.goto(f"{game['campaign']}rules/")
    page.click("a[href*='/check-']")
    page.wait_for_selector(".odds-table")
    return page


with tempfile.TemporaryDirectory() as folder, running_chromium() as browser:
    server = Server(folder)
    server.script(*DEMO_DICE)
    try:
        demo = server.start().demo
        page = seated(browser, server, demo["wind"], 1280, 860)
        page.screenshot(path=IMAGES / "scene.png")
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(demo["wind"]["table"])
        page.wait_for_selector("body.idle")
        page.screenshot(path=IMAGES / "table.png", animations="disabled")
        remote(browser, server, demo["wind"]).screenshot(path=IMAGES / "remote.png")
        check_editor(browser, server, demo["homebrew"]).screenshot(path=IMAGES / "check.png")
        page = seated(browser, server, demo["ru"]["wind"], 390, 844, locale="ru")
        page.screenshot(path=IMAGES / "phone.png")
    finally:
        server.kill()
