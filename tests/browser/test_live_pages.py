"""A campaign's own pages follow what others do, and hear nothing of what is secret."""

from playwright.sync_api import expect

from tests.browser.helpers import PHONE, connected, press, shows


def watching(demo, browse, name, address, **size):
    page = browse(demo, name, **size)
    page.goto(address)
    connected(page)
    page.evaluate("() => window.neverReloaded = true")
    return page


def test_a_page_follows_its_edits_and_leaves_when_it_turns_secret(demo, browse):
    game = demo.demo["wind"]
    gm = demo.play_as(game["gm"])
    address = gm.submit(f"{game['campaign']}pages/new/", title="Tides", body="High at dawn.")
    page = watching(demo, browse, game["players"][0], address, **PHONE)
    gm.submit(f"{address}edit/", body="High at dusk.")
    shows(page, "High at dusk.")
    gm.submit(f"{address}edit/", audience="gms")
    expect(page.locator("main")).not_to_contain_text("High at")
    assert page.evaluate("() => window.neverReloaded")


def test_a_map_gains_a_pin_and_keeps_its_zoom(demo, browse):
    game = demo.demo["wind"]
    page = watching(demo, browse, game["players"][0], "/maps/1/", **PHONE)
    press(page, "Zoom in")
    width = page.locator("#map img").bounding_box()["width"]
    demo.play_as(game["gm"]).submit("/maps/1/pins/new/", label="Wreck", x=40, y=40)
    for part in ("#pins", "#map .pins"):
        shows(page, "Wreck", part)
    assert page.locator("#map img").bounding_box()["width"] == width > PHONE["width"]


def test_the_case_board_gains_the_partys_note(demo, browse):
    game = demo.demo["enigma"]
    page = watching(demo, browse, game["players"][0], f"{game['campaign']}board/")
    other = demo.play_as(game["players"][1])
    other.submit(f"{game['campaign']}notes/new/", text="The stove was warm.", shared="on")
    shows(page, "The stove was warm.")


def test_scene_cards_and_the_rail_follow_play_and_keep_what_is_typed(demo, browse):
    game = demo.demo["wind"]
    page = watching(demo, browse, game["players"][0], game["campaign"])
    page.fill("[name=q]", "ferry")
    demo.play_as(game["gm"]).submit(f"{game['campaign']}scenes/new/", title="Fair", body="Drums.")
    for part in ("main", "#rail"):
        shows(page, "Fair", part)
    expect(page.locator("[name=q]")).to_have_value("ferry")
    expect(page.locator(".tabs")).to_be_hidden()
