import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests import totp
from tests.browser.helpers import shows
from tests.real_imports import import_over_http, preview_over_http


def import_pages(server):
    """A report, and then a preview."""
    gm, table = server.play_as("fence"), b"speaker,date,text\nVi,01/02/2024,Hi\nVi,,"
    done = import_over_http(gm, table, order="day")
    return ["/import/", done, f"{done}undo/", preview_over_http(gm, table)]


def pages(server):
    wind, enigma = server.demo["wind"], server.demo["enigma"]
    scene, home, case = wind["scene"], wind["campaign"], enigma["campaign"]
    server.play_as("ferryman").submit(f"{home}members/", "invite")
    gm = server.play_as("ferryman")
    place = gm.submit(f"{home}places/new/", name="Overwater")
    gm.submit(f"{home}scenes/new/", title="Fair", location=1, as_draft="on")
    gm.configure(home, free_seats=2, pitch="Two more for the crossing")
    handout = re.search(r"/handouts/[0-9a-f-]+/", gm.page(scene).source)[0]
    gm.submit(f"{home}screens/show/?what=map-1")
    server.play_as("observer").submit(f"{case}screens/", "evening", in_person="on")
    closed = server.sql("SELECT id FROM games_scene WHERE status = 'closed'")[0][0]
    draft = server.play_as("marta").submit_sample(home, name="Vi", draft="1") + "edit/"
    own, train = server.demo["homebrew"], server.demo["freeform"]["scene"]
    post = re.search(r"/s/\d+/e/\d+/(?=menu/)", server.play_as("nina").page(train).source)[0]
    rules, imports = f"{own['campaign']}rules/", import_pages(server)
    return {
        None: [
            "/",
            "/accounts/login/",
            "/accounts/signup/",
            "/accounts/password/reset/",
            "/help/",
            "/games/",
            "/games/1/",
            f"{home}contents/",
            f"/s/{closed}/",
            *(f"/join/{token}/" for (token,) in server.sql("SELECT token FROM games_invite")),
            "/accounts/signup/?invited",
            "/rules/wind/",
            "/rules/enigma/odds/",
            "/nowhere/",
            "/tv/",
            wind["table"],
            enigma["table"],
            f"{wind['table']}overlay/",
        ],
        "marta": [
            scene,
            home,
            "/inbox/",
            "/me/",
            "/accounts/password/change/",
            "/accounts/email/",
            "/characters/1/",
            f"{home}characters/new/",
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
            *(home + path for path in ("", "cast/", "world/", "more/", "settings/", "contents/")),
            *(home + path for path in ("settings/pace/", "settings/risks/", "transfer/")),
            gm.submit("/c/new/", title="Lanterns"),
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
            f"{case}screens/show/",
            f"{case}chats/",
            f"{enigma['scene']}remote/",
            f"{enigma['scene']}close/",
            f"{case}investigations/new/",
        ],
        "vera": [enigma["scene"]],
        "nina": ["/inbox/", train, f"{train}?story", f"{post}menu/", f"{post}remark/"],
        "conductor": [f"{train}?open=set_turns-0-0", f"{post}edit/"],
        "fence": [
            *(rules + part for part in ("", "presets/", "sheet/", "new-check/", "load/")),
            f"{own['scene']}clocks/new/",
            *imports,
            *(own["campaign"] + path for path in ("adventure/", "book/")),
        ],
        "ida": [own["scene"], own["table"], f"/rules/homebrew/?campaign={rules.split('/')[2]}"],
    }


def admin_pages(server):
    wind, marta = server.demo["wind"], server.play_as("marta")
    server.sql("UPDATE games_user SET is_superuser = TRUE WHERE username = 'ferryman'")
    marta.submit_sample(wind["campaign"], name="Vi")
    marta.submit(f"{wind['campaign']}scenes/new/", title="Wish", place="Docks")
    post = re.findall(r"/s/\d+/e/\d+/(?=menu/)", marta.page(wind["scene"]).source)[0]
    marta.submit(f"{post}report/", reason="Rude")
    owner = server.play_as("ferryman")
    owner.submit("/admin/games/clue/add/", text="Ash", found_by="Law")
    groups = ("", "games/entry/", "games/membership/", "games/logrecord/", "site/")
    tabs = "".join(owner.page(f"/admin/{group}").source for group in groups)
    lists = sorted(set(re.findall(r'href="(/admin/games/\w+/)"', tabs)))
    rows = [re.search(rf"{each}[\w-]+/change/", owner.page(each).source)[0] for each in lists]
    assert len(rows) == 10
    accounts = ("add/", "3/password/", "3/delete/", "3/history/")
    return [
        *(f"/admin/{path}" for path in ("", "site/", "health/1/", "games/clue/add/")),
        *(f"/admin/games/user/{path}" for path in accounts),
        *lists,
        *rows,
    ]


def faults_of(page):
    found = [
        f"{v['id']}: {v['nodes'][0]['target']}" for v in Axe().run(page).response["violations"]
    ]
    if page.evaluate("() => document.documentElement.scrollWidth > innerWidth"):
        found.append("scrolls sideways")
    return found


in_both_looks = pytest.mark.parametrize(
    ("theme", "language", "width"), [("light", "ru", 320), ("dark", "en", 1280)]
)


@in_both_looks
def test_the_admin_and_the_second_factor_have_no_violations(demo, browse, theme, language, width):
    addresses, faults = admin_pages(demo), {}
    page = browse(demo, "ferryman", width=width, color_scheme=theme, locale=language)
    page.goto("/accounts/reauthenticate/?next=/accounts/2fa/totp/activate/")
    page.fill("[name=password]", demo.demo["password"])
    page.keyboard.press("Enter")
    page.fill("[name=code]", totp.code(page.inner_text("#secret")))
    faults["turning it on"] = faults_of(page)
    page.keyboard.press("Enter")
    page.wait_for_url("**/recovery-codes/")
    for address in (page.url, "/accounts/2fa/", *addresses, "/admin/games/membership/"):
        assert page.goto(address).ok
        faults[address] = faults_of(page)
    page.locator(".action-select").first.check()
    page.select_option("[name=action]", "mute")
    page.click("[name=index]")
    page.wait_for_selector("form[name=command]")
    faults["a command"] = faults_of(page)
    assert {address: found for address, found in faults.items() if found} == {}


@in_both_looks
def test_no_violations_and_no_sideways_scrolling(demo, browse, theme, language, width):
    demo.play_as("ferryman").submit(
        f"{demo.demo['wind']['scene']}?open=rewind-0-0", "rewind", reason="To show the form"
    )
    faults = {}
    for name, addresses in pages(demo).items():
        page = browse(demo, name, width=width, color_scheme=theme, locale=language)
        for address in addresses:
            page.goto(address)
            if found := faults_of(page):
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
