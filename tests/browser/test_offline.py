"""The service worker and its offline page, with the server really gone."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.helpers import BODY, follow, press, shows, type_post, worker_in_charge

POST = {
    "fields": [
        ["key", "k1"],
        ["body", "Half a <b>thought"],
        ["ooc", ""],
        ["gm_note", "Psst"],
        ["whisper_to", "2"],
        ["whisper_to", "3"],
    ],
    "revision": 7,
    "more": {"kept": [1, None]},
}
MOVE = {"fields": [["goal", "Cross the river"], ["intention", ""], ["skill", "Rowing"]]}
STORED = """async () => {
  const stored = {};
  for (const name of await caches.keys()) {
    const store = await caches.open(name);
    for (const request of await store.keys()) {
      stored[new URL(request.url).pathname] = await (await store.match(request)).text();
    }
  }
  return stored;
}"""


@pytest.fixture
def scene(demo):
    return demo.demo["wind"]["scene"]


@pytest.fixture
def marta(demo, browse):
    page = browse(demo, "marta", width=320)
    worker_in_charge(page)
    page.goto("/me/")
    return page


def keep(page, scene, form, draft, user=None):
    user = user or page.locator("body").get_attribute("data-user")
    key = f"draft {user} {scene} {form}"
    page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(draft)])
    return key


def kept(page, key):
    return json.loads(page.evaluate("(key) => localStorage.getItem(key)", key))


def texts(page):
    shows(page, "Openphase")
    return [field.input_value() for field in page.locator("textarea").all()]


def test_a_draft_is_edited_offline_and_keeps_all_else_that_it_held(demo, marta, scene):
    post, move = keep(marta, scene, "post", POST), keep(marta, scene, "declare-1-0", MOVE)
    demo.kill()
    marta.goto(scene)
    shows(marta, "No connection", "h1")
    assert texts(marta) == ["Cross the river", "", "Half a <b>thought", "Psst"]
    assert Axe().run(marta).response["violations"] == []
    assert marta.evaluate("() => document.documentElement.scrollWidth <= innerWidth")
    marta.get_by_label("What you wrote").fill("A whole\nthought")
    fields = [["key", "k1"], ["body", "A whole\nthought"], *POST["fields"][2:]]
    assert kept(marta, post) == {**POST, "fields": fields, "edited": True}
    assert kept(marta, move) == MOVE
    marta.get_by_label("Intention").fill("I row")
    marta.reload()
    assert texts(marta) == ["Cross the river", "I row", "A whole\nthought", "Psst"]


def test_another_address_lists_all_my_drafts_and_nobody_elses(demo, marta, scene):
    keep(marta, scene, "post", {"fields": [["body", "Mine"]]})
    keep(marta, "/s/999/", "post", {"fields": [["body", "Elsewhere"]]})
    keep(marta, scene, "post", {"fields": [["body", "Theirs"]]}, user=999)
    keep(marta, scene, "ask-1-0", {"fields": "damaged"})
    keep(marta, scene, "call-1-0", {"fields": [["text", ""]]})
    demo.kill()
    marta.goto("/inbox/")
    assert texts(marta) == ["Mine", "Elsewhere"]
    follow(marta, "Open its page")
    expect(marta.locator("textarea")).to_have_value("Mine")


def test_whoever_has_signed_out_leaves_no_draft_on_show(demo, marta, scene):
    keep(marta, scene, "post", POST)
    press(marta, "Sign out")
    marta.wait_for_url(f"{demo.url}/")
    demo.kill()
    marta.goto(scene)
    shows(marta, "This device holds no drafts")
    assert texts(marta) == []


def test_a_full_device_says_that_the_text_is_not_saved(demo, marta, scene):
    keep(marta, scene, "post", POST)
    demo.kill()
    marta.goto(scene)
    marta.evaluate("""() => {
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try { localStorage.setItem(size, "x".repeat(size)); } catch {}
      }
    }""")
    marta.get_by_label("What you wrote").fill("A thought too long to fit. " * 9)
    expect(marta.get_by_role("alert")).to_contain_text("could not save")
    expect(marta.get_by_text("Draft saved on this device")).to_be_hidden()


def test_it_has_my_language_and_theme_and_gives_way_when_the_site_is_back(demo, marta):
    press(marta, "Dark")
    press(marta, "Русский")
    shows(marta, "Пуш-уведомления")
    marta.wait_for_load_state()
    demo.kill()
    marta.goto("/inbox/")
    shows(marta, "Нет связи", "h1")
    expect(marta.locator("body")).to_have_css("background-color", "rgb(27, 25, 23)")
    demo.start()
    press(marta, "Попробовать снова")
    shows(marta, "Входящие", "header")


def test_it_also_stands_in_for_a_proxy_whose_site_is_down(demo, marta, scene):
    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(502)

    keep(marta, scene, "post", POST)
    demo.kill()
    with ThreadingHTTPServer(("127.0.0.1", demo.port), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,)).start()
        try:
            marta.goto(scene)
            assert texts(marta) == ["Half a <b>thought", "Psst"]
        finally:
            proxy.shutdown()


def test_the_worker_stores_only_what_a_stranger_gets(demo, marta, scene, browse):
    for address in (scene, "/inbox/", "/characters/1/"):
        marta.goto(address)
    assert marta.goto("/nowhere/").status == 404
    stored, stranger = marta.evaluate(STORED), browse(demo).request
    assert [path for path in stored if not path.startswith("/static/")] == ["/offline/"]
    assert stored == {path: stranger.get(path).text() for path in stored}
    assert marta.request.get("/offline/").text() == stored["/offline/"]


def test_chromium_reads_the_manifest_and_its_icons_have_their_sizes(marta):
    read = marta.context.new_cdp_session(marta).send("Page.getAppManifest")
    manifest = json.loads(read["data"])
    assert (read["errors"], manifest["display"]) == ([], "standalone")
    measure = """async (url) => {
      const { width, height } = await createImageBitmap(await (await fetch(url)).blob());
      return `${width}x${height}`;
    }"""
    sizes = [marta.evaluate(measure, icon["src"]) for icon in manifest["icons"]]
    assert sizes == [icon["sizes"] for icon in manifest["icons"]]
    assert {"192x192", "512x512"} <= set(sizes)


def test_a_post_begun_in_a_scene_goes_on_offline_and_comes_back_to_it(demo, marta, scene):
    marta.goto(scene)
    type_post(marta, "Half a thought")
    shows(marta, "Draft saved", ".draft-state")
    demo.kill()
    marta.reload()
    marta.get_by_label("What you wrote").fill("A whole thought")
    demo.start()
    marta.reload()
    shows(marta, "Draft saved", ".draft-state")
    expect(marta.locator(BODY)).to_have_value("A whole thought")
    assert demo.count("draft") == 1


def test_signing_out_takes_a_saved_draft_off_the_device(marta, scene):
    marta.goto(scene)
    type_post(marta, "I am the spy")
    shows(marta, "Draft saved", ".draft-state")
    marta.goto("/me/")
    press(marta, "Sign out")
    marta.wait_for_load_state()
    assert "I am the spy" not in marta.evaluate("() => JSON.stringify(localStorage)")
