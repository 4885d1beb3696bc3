import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.helpers import shows

STEPS = ("skills", "knowledge", "talents", "story", "review")


def pages(server):
    wind, enigma = server.demo["wind"], server.demo["enigma"]
    scene, home, case = wind["scene"], wind["campaign"], enigma["campaign"]
    server.play_as("ferryman").submit(f"{home}members/", "invite")
    gm = server.play_as("ferryman")
    place = gm.submit(f"{home}places/new/", name="Overwater")
    gm.submit(f"{home}scenes/new/", title="Fair", location=1, as_draft="on")
    gm.submit(f"{home}settings/", free_seats=2, pitch="Two more for the crossing")
    handout = re.search(r"/handouts/[0-9a-f-]+/", gm.page(scene).source)[0]
    closed = server.sql("SELECT id FROM games_scene WHERE status = 'closed'")[0][0]
    new = f"{home}characters/new/?sample"
    draft = server.play_as("marta").submit(new, "sheet", name="Vi", draft="1") + "edit/"
    return {
        None: [
            "/",
            "/accounts/login/",
            "/accounts/signup/",
            "/accounts/password/reset/",
            "/help/",
            "/games/",
            "/games/1/",
            *(f"/join/{token}/" for (token,) in server.sql("SELECT token FROM games_invite")),
            "/accounts/signup/?invited",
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
            new,
            *(f"{draft}?step={step}" for step in STEPS),
            draft,
            f"{home}scenes/new/",
            f"{home}dice/",
            f"{home}?q=ferry",
            "/c/new/",
            "/characters/1/advances/new/",
            f"/s/{closed}/",
            f"{home}talk/",
        ],
        "ferryman": [
            *(home + path for path in ("", "cast/", "world/", "more/", "settings/")),
            *(f"{scene}{path}/" for path in ("edit", "close")),
            place,
            *(f"/pages/1/{path}" for path in ("", "edit/", "history/")),
            *(f"/maps/1/{path}" for path in ("", "pins/new/")),
            *(handout + path for path in ("", "give/")),
            *(home + path for path in ("pictures/", "named/?name=Atlantis", "?q=river")),
            "/characters/1/grant/",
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
    named = page.eval_on_selector_all(
        "script, link", "(all) => all.map((one) => one.src ?? one.href)"
    )
    assert {r.url for r in requests if r.resource_type == "script"} <= set(named)
    assert 30_000 < sum(request.sizes()["responseBodySize"] for request in requests) <= 120_000
