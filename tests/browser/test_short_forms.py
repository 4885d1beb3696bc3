"""On a phone no form shows more than eight controls, until something is unfolded."""

import re
from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from tests.browser.helpers import PHONE, open_pen
from tests.promises.roles import ACCESS

MOST_CONTROLS = 8
# The ticks of one name are a list, and so are the rows in `data-list`. Each counts as one control.
CONTROLS_BY_FORM = """() => [...document.forms].map((form) => {
    const all = form.querySelectorAll("input:not([type=submit]), select, textarea");
    const one = (f) => (f.closest("[data-list]") ? "list" : f.type === "checkbox" ? f.name : f);
    const shown = new Set([...all].filter((field) => field.checkVisibility()).map(one));
    return [form.getAttribute("name"), [...shown].map((each) => each.name ?? each)];
})"""
LINKS = "() => [...document.links].map((link) => link.href)"
FILES = re.compile(
    r"export\.|\.json|/pictures/[0-9a-fx-]+/(whole/)?$|/(picture|portrait|news|table)/"
)
DIFFER_BY_ROLE = ("/s/N/", "/scenes/new/", "/characters/N/", "/menu/")
SHEETS = ("new_character", "edit_character", "admin:games_character_change")
# The pages with a form that no link leads to in the demo's game of Wind. Each has a few fields.
NOT_IN_THE_DEMO = """account_logout admin:games_user_change admin:games_user_delete admin:options
    join delete_character undo_import upload_picture withdraw_application"""


def kind_of(url):
    """Addresses of one kind differ only in their ids, and have the same forms."""
    parts = urlsplit(url)
    card = re.search(r"open=([a-z_]+)", parts.query)
    return re.sub(r"/[0-9a-f-]{36}|\d+", "N", parts.path), card and card[1]


class Walk:
    """Opens one page of each kind that links lead to, and notes the forms that are too long."""

    def __init__(self, server, browse, game):
        self.server, self.game = server, game
        self.too_long, self.routes, self.forms = {}, set(), set()
        self.pages = [browse(server, name, **PHONE) for name in (game["gm"], game["players"][0])]

    def through(self, within, *starts):
        """A player gets only the pages that the GM did not, and those that differ for them."""
        seen = set()
        for page in self.pages:
            seen = {kind for kind in seen if not kind[0].endswith(DIFFER_BY_ROLE)}
            waiting = [self.server.url + start for start in starts or [self.game["scene"]]]
            while waiting:
                if kind_of(url := waiting.pop(0)) not in seen and not FILES.search(url):
                    seen.add(kind_of(url))
                    self.look_at(page, url)
                    links = page.evaluate(LINKS)
                    waiting += [link for link in links if link.startswith(self.server.url + within)]

    def look_at(self, page, url):
        assert page.goto(url).ok, url
        self.routes.add(route := resolve(urlsplit(url).path).view_name)
        forms = [] if route in SHEETS else page.evaluate(CONTROLS_BY_FORM)
        if page.locator("#next [data-shows=pen]").is_visible():
            open_pen(page)
            forms += page.evaluate(CONTROLS_BY_FORM)
        self.forms |= {name for name, controls in forms if controls}
        self.too_long |= {(url, name): c for name, c in forms if len(c) > MOST_CONTROLS}


def test_every_page_of_a_campaign_and_of_the_site(demo, browse):
    game = demo.demo["wind"]
    gm = demo.play_as(game["gm"])
    gm.submit(f"{game['campaign']}places/new/", name="Overwater")
    gm.submit(f"{game['campaign']}notes/new/", text="A note")
    gm.submit(f"{game['scene']}clocks/new/", name="Ice")
    scene = game["scene"].split("/")[2]
    gm.submit(f"{game['campaign']}clues/new/", scene=scene, text="Mud", found_by="Nature")
    walk = Walk(demo, browse, game)
    walk.through("/characters/", "/characters/1/")
    [(talk,)] = demo.sql("SELECT min(id) FROM games_scene WHERE status = 'talk'")
    unsent = gm.submit(f"{game['campaign']}handouts/new/", title="A letter", body="Come")
    walk.through("/", game["scene"], f"/s/{talk}/rename/", f"{unsent}delete/")
    assert walk.too_long == {}
    with_forms = {route for route, (opens, sends) in ACCESS.items() if opens and sends}
    assert with_forms - walk.routes == set(NOT_IN_THE_DEMO.split())


@pytest.mark.parametrize("ruleset", ["wind", "enigma", "homebrew", "freeform"])
def test_the_cards_and_the_pages_that_differ_by_game(demo, browse, ruleset):
    game = demo.demo[ruleset]
    gm = demo.play_as(game["gm"])
    walk, home = Walk(demo, browse, game), game["campaign"]
    walk.through(f"{game['scene']}?open")
    if ruleset != "wind":
        walk.through(f"{home}settings/", f"{home}settings/")
        walk.through(f"{home}scenes/new/", f"{home}scenes/new/")
    if ruleset == "homebrew":
        walk.through(f"{home}rules/", f"{home}rules/")
    if gm.page(f"{game['scene']}?open=call_off-0-0").has_form("call_off"):
        gm.submit(f"{game['scene']}?open=call_off-0-0", "call_off")
    walk.through(f"{game['scene']}?open")
    gm.submit(f"{game['scene']}?open=start-0-0", "start", about="The door")
    walk.through(f"{game['scene']}?open")
    assert walk.too_long == {}
    assert {"post", "start", "terms", "declare"} <= walk.forms
