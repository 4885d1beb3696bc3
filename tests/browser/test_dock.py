"""A scene on a phone: the story first, and one move at hand."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import PHONE, connected, follow, open_move, open_pen, press, shows

PROSE_SHARE = """() => {
  const heights = [...document.querySelectorAll(".post .prose")].map((prose) => prose.offsetHeight);
  return heights.reduce((sum, height) => sum + height) / document.documentElement.scrollHeight;
}"""
RECORD_ANIMATIONS = """
  window.animated = [];
  const { animate } = Element.prototype;
  Element.prototype.animate = function (frames, timing) {
    animated.push([this.className, timing.delay]);
    return animate.call(this, frames, timing);
  };
"""


def lose_the_step(demo):
    """Nobody rolls, so only the GM has anything to narrate. The GM then sets the same terms."""
    wind = demo.demo["wind"]
    for name in wind["players"]:
        demo.play_as(name).submit(wind["scene"], "stop")
    demo.play_as(wind["gm"]).submit(wind["scene"], "terms", body="The floe hits. " * 30)


@pytest.mark.parametrize("move", ["Roll", "Declare"])
def test_from_the_inbox_the_latest_post_my_move_and_the_way_back_are_on_screen(demo, browse, move):
    if move == "Declare":
        lose_the_step(demo)
    marta = browse(demo, "marta", **PHONE)
    marta.goto("/inbox/")
    marta.locator("a[href*='open=']", has_text=move).click()
    connected(marta)
    expect(marta.get_by_role("link", name="Back")).to_be_in_viewport(ratio=1)
    offered = (
        marta.locator("#dock").locator(".main, #next-move").filter(has_text=move, visible=True)
    )
    expect(offered).to_be_in_viewport(ratio=1)
    parts = ("#entries > .post > .prose", "#dock")
    post, dock = (marta.locator(part).last.bounding_box() for part in parts)
    assert min(post["y"] + post["height"], dock["y"]) - max(post["y"], 58) > 80


def test_prose_is_nearly_half_of_the_demos_scene(demo, browse):
    marta = browse(demo, "marta", **PHONE)
    marta.goto(demo.demo["wind"]["scene"])
    assert marta.evaluate(PROSE_SHARE) >= 0.45


def test_a_later_declaration_takes_my_text_and_two_taps(demo, browse):
    lose_the_step(demo)
    marta = browse(demo, "marta", **PHONE)
    marta.goto(demo.demo["wind"]["scene"])
    marta.click("#next-move")
    expect(marta.get_by_text("skill and orders as last time")).to_be_visible()
    marta.keyboard.type("Hauls the line in")
    press(marta, "Declare")
    shows(marta, "Hauls the line in Seafaring ready", "#live")


def test_a_plain_choice_of_orders_shows_its_odds_and_is_followed(demo, browse):
    lose_the_step(demo)
    marta, scene = browse(demo, "marta", **PHONE), demo.demo["wind"]["scene"]
    open_move(marta)
    marta.get_by_label("Intention").fill("Rows")
    careful = marta.locator(".preset", has_text="Careful")
    odds = careful.locator(".preset-odds").inner_text()
    marta.locator("[name=skill]").select_option("Threats")
    expect(careful.locator(".preset-odds")).not_to_have_text(odds)
    careful.click()
    press(marta, "Declare")
    shows(marta, "Rows", "#live")
    demo.script([9, 9, 9], [9, 9, 9], [9, 9, 9])
    for name in ("osip", "lark"):
        demo.play_as(name).submit(scene, "declare", intention="Rows", at_lock="on")
    shows(marta, "Marta Reed stops", "#live")


def test_a_finished_step_folds_only_its_mechanics_and_a_link_opens_them(demo, browse):
    marta = browse(demo, "marta", **PHONE)
    block = marta.locator(".step.over").last
    expect(block.locator(".prose").first).to_be_visible()
    terms = block.locator(".as-routine article").first
    expect(terms).to_be_hidden()
    seq = terms.get_attribute("id")[1:]
    marta.goto(f"{demo.demo['wind']['scene']}e/{seq}/#e{seq}")
    expect(marta.locator(f"#e{seq}")).to_be_in_viewport()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_dice_land_before_the_verdict_unless_motion_is_reduced(demo, browse, motion):
    marta = browse(demo, "marta", reduced_motion=motion, **PHONE)
    marta.evaluate(f"() => {{ {RECORD_ANIMATIONS} }}")
    demo.script([1, 2, 3])
    open_move(marta)
    press(marta, "Roll")
    expect(marta.locator(".step.over").last).to_contain_text("score 2:0")
    expect(marta.locator(".step.over").last.locator(".die").first).to_be_in_viewport()
    animated = marta.evaluate("() => animated")
    dice = [delay for name, delay in animated if name.startswith("die ")]
    verdicts = [delay for name, delay in animated if not name.startswith("die ")]
    if motion == "reduce":
        assert animated == []
    else:
        assert len(dice) == 3
        assert max(dice) < min(verdicts) < 1500


def test_a_chance_that_will_pass_is_on_the_bar(demo, browse):
    scene, gm = demo.demo["wind"]["scene"], demo.play_as("ferryman")
    marta = browse(demo, "marta", **PHONE)
    gm.submit(f"{scene}?open=call_off-0-0", "call_off")
    gm.submit(f"{scene}?open=start-0-0", "start", about="The ice")
    chance = marta.locator("#dock").get_by_role("link", name="Shift the tempo")
    expect(chance).to_be_in_viewport()
    chance.click()
    press(marta, "Shift the tempo")
    shows(marta, "Marta Reed shifts the tempo")


def test_shutting_a_sheet_keeps_its_words_and_says_so(demo, browse):
    marta = browse(demo, "marta", **PHONE)
    open_pen(marta)
    marta.keyboard.type("Half a thought")
    marta.keyboard.press("Escape")
    expect(marta.locator("#composer")).to_be_hidden()
    expect(marta.locator("#next [data-shows=pen]")).to_be_focused()
    marta.keyboard.press("Enter")
    expect(marta.get_by_label("Your post")).to_have_value("Half a thought")


def test_a_wide_screen_has_a_rail_of_scenes_that_a_phone_never_asks_for(demo, browse):
    laptop, phone, asked = browse(demo, "marta"), browse(demo, "marta", **PHONE), []
    shows(laptop, "Black Water", "#rail [aria-current]")
    follow(laptop.locator("#rail"), "Table talk")
    shows(laptop, "Table talk", "h1")
    shows(laptop, "your move", "#rail a:has-text('Black Water')")
    phone.on("request", lambda request: asked.append(request.url))
    phone.reload()
    connected(phone)
    assert not any("/rail/" in url for url in asked)
