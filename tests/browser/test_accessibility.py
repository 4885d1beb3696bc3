import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.helpers import shows


def pages(server):
    wind, enigma = server.demo["wind"], server.demo["enigma"]
    scene, home, case = wind["scene"], wind["campaign"], enigma["campaign"]
    return {
        None: [
            "/",
            "/accounts/login/",
            "/accounts/signup/",
            "/accounts/password/reset/",
            "/help/",
            "/rules/wind/",
            "/rules/enigma/odds/",
            "/nowhere/",
            "/tv/",
            wind["table"],
            enigma["table"],
        ],
        "marta": [
            scene,
            home,
            "/inbox/",
            "/me/",
            "/accounts/password/change/",
            "/accounts/email/",
            "/characters/1/",
            f"{home}characters/new/?sample",
            f"{home}scenes/new/",
            f"{home}dice/",
            f"{home}?q=ferry",
            "/c/new/",
        ],
        "observer": [
            f"{enigma['scene']}?open=start-0-0&open=call-0-0&open=change_spot-0",
            case,
            f"{case}members/",
            f"{case}settings/",
            f"{case}clues/",
            f"{case}clues/new/",
            f"{case}board/",
            f"{case}screens/",
            f"{enigma['scene']}close/",
            f"{case}investigations/new/",
            "/admin/",
        ],
        "vera": [enigma["scene"]],
    }


@pytest.mark.parametrize(
    ("theme", "language", "width"), [("light", "ru", 320), ("dark", "en", 1280)]
)
def test_no_violations_and_no_sideways_scrolling(demo, browse, theme, language, width):
    demo.play_as("ferryman").submit(
        f"{demo.demo['wind']['scene']}?open=rewind-0-0", "rewind", reason="To show the form"
    )
    faults = {}
    for name, addresses in pages(demo).items():
        page = browse(demo, name, width=width, color_scheme=theme, locale=language)
        for address in addresses:
            page.goto(address)
            found = [
                f"{v['id']}: {v['nodes'][0]['target']}"
                for v in Axe().run(page).response["violations"]
            ]
            if page.evaluate("() => document.documentElement.scrollWidth > innerWidth"):
                found.append("scrolls sideways")
            if found:
                faults[address] = found
    assert faults == {}


def test_a_scene_asks_nothing_of_other_hosts_and_stays_light(launch, browse):
    server = launch("demo", "--long-scene", "60")
    signed_in = browse(server, "marta")
    page, requests = browse(server, storage_state=signed_in.context.storage_state()), []
    page.on("requestfinished", lambda request: requests.append(request))
    page.goto(server.demo["long_scenes"]["60"])
    shows(page, "60", "h1")
    assert all(request.url.startswith(server.url) for request in requests)
    assert 30_000 < sum(request.sizes()["responseBodySize"] for request in requests) <= 120_000
