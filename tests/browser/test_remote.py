"""An evening in person: the GM's phone, and the table."""

import pytest
from playwright.sync_api import expect

from tests.browser.crowd import crowded_scene
from tests.browser.helpers import connected, follow, shows

# A phone's screen, less the browser's own bars.
SMALL_PHONE = {"width": 390, "height": 664}
SCROLLS = """() => [document.documentElement, ...document.querySelectorAll(".taps")].some(
    (box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)"""


def evening(demo, browse, game, **options):
    gm, scene, heroes = crowded_scene(demo, game, 5)
    gm.submit(f"{game['campaign']}screens/", "evening", in_person="on")
    phone = browse(demo, game["gm"], **SMALL_PHONE, **options)
    phone.goto(scene)
    phone.click(".dock-bar [href$='remote/']")
    connected(phone)
    return phone, heroes


def tap(phone, button):
    expect(phone.locator(button).first).to_be_visible()
    assert not phone.evaluate(SCROLLS)
    phone.locator(button).first.click()


def test_a_step_of_five_takes_six_taps_and_no_scrolling(demo, browse):
    game = demo.demo["wind"]
    demo.play_as(game["gm"]).submit(f"{game['scene']}?open=call_off-0-0", "call_off")
    phone, heroes = evening(demo, browse, game)
    table = browse(demo, reduced_motion="reduce")
    table.goto(game["table"])
    connected(table)
    tap(phone, "[name=start] [value=combo]")
    demo.script(*[[1, 1, 1]] * 5)
    tap(phone, "[name=terms] .usual")
    for hero in heroes:
        tap(phone, f"#seat-{hero} [name=declare] button")
    shows(phone, "Step 1 is won")
    shows(table, "Step 1 is won", "#stage")
    demo.script(*[[9, 9, 9]] * 5)
    tap(phone, "[name=terms] .usual")
    for hero in heroes:
        tap(phone, f"#seat-{hero} [name=declare] button")
    for hero in heroes:
        tap(phone, f"#seat-{hero} [name=stop] button")
    shows(phone, "Step 2 is lost")
    follow(phone, "Rewind the latest step or check")
    expect(phone.locator("form[name=rewind]")).to_be_visible()


@pytest.mark.parametrize("language", ["en", "ru"])
def test_enigmas_five_skills_fit_a_row(demo, browse, language):
    game = (demo.demo["ru"] if language == "ru" else demo.demo)["enigma"]
    phone, heroes = evening(demo, browse, game, locale=language)
    tap(phone, "[name=start] [value=whole]")
    tap(phone, "[name=terms] .usual")
    for hero in heroes:
        tap(phone, f"#seat-{hero} [name=declare] button")
    tap(phone, "[name=roll] .usual")
    tap(phone, "[name=narrate] button")
    expect(phone.locator("[name=start]")).to_be_visible()


def test_a_tap_whose_answer_was_lost_counts_once(demo, browse):
    phone, heroes = evening(demo, browse, demo.demo["enigma"], service_workers="block")
    phone.route_web_socket("**/ws/**", lambda socket: None)
    phone.reload()

    def lose_the_answer(route):
        route.fetch()
        phone.route("**/remote/", lambda update: update.abort(), times=1)
        route.abort()

    phone.route("**/remote/propose/", lose_the_answer, times=1)
    tap(phone, f"#seat-{heroes[0]} [name=propose] button")
    shows(phone, "No connection. Try again.", "#refusal")
    tap(phone, f"#seat-{heroes[0]} [name=propose] button")
    expect(phone.locator("[name=agree]")).to_be_visible()
    assert len(demo.sql("SELECT id FROM games_wait WHERE kind = 'agree'")) == 1
