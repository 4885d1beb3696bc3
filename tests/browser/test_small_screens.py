"""Nothing that a player must read is cut short on a phone, or lost in the dark."""

import io

from PIL import Image

from tests.browser.helpers import PHONE, open_move, open_pen, press, shows
from tests.pictures import encoded

CUT_SHORT = "(parts) => parts.filter((part) => part.scrollWidth > part.clientWidth + 1).length"
FITS_ITS_BOX = """(select) => {
    const ruler = document.createElement("canvas").getContext("2d");
    ruler.font = getComputedStyle(select).font;
    const widths = [...select.options].map((option) => ruler.measureText(option.text).width);
    return Math.max(...widths) < select.clientWidth - 40;
}"""


def test_skills_dice_and_captions_have_room_on_a_phone(demo, browse):
    game = demo.demo["ru"]["wind"]
    page = browse(demo, game["players"][0], **PHONE, locale="ru")
    page.goto(game["scene"])
    assert page.locator(".step.live .doer").count() == 3
    assert page.locator(".step.live .dice-line").evaluate_all(CUT_SHORT) == 0
    caption = page.get_by_text("Описание: победа")
    assert (caption.evaluate("(line) => line.getClientRects().length"), caption.count()) == (1, 1)
    open_pen(page, "roll")
    assert page.locator("input[name=roll]").bounding_box()["width"] > 300

    demo.script([1, 2, 3])
    demo.play_as(game["players"][0]).submit(game["scene"], "roll")
    gm = demo.play_as(game["gm"])
    gm.submit(f"{game['scene']}?open=start-0-0", "start", about="Ещё раз")
    page.goto(game["scene"])
    open_move(page)
    assert page.locator("select[name=skill]").evaluate(FITS_ITS_BOX)


def test_the_remotes_stop_is_a_full_target_and_its_badge_is_named(demo, browse):
    game = demo.demo["wind"]
    demo.play_as(game["gm"]).submit(f"{game['campaign']}screens/", "evening", in_person="on")
    remote = browse(demo, game["gm"], width=320, height=568)
    remote.goto(f"{game['scene']}remote/")
    assert remote.locator("[name=stop] button").first.bounding_box()["height"] >= 44
    assert remote.locator(".ladder [aria-current]").inner_text().startswith("If it fails")


def test_a_drawing_with_no_ground_has_paper_under_it_in_the_dark(demo, browse):
    game, blank = demo.demo["wind"], encoded(Image.new("RGBA", (60, 60)), "PNG")
    gm, uploading = demo.play_as(game["gm"]), f"{game['campaign']}pictures/new/"
    fields, by_script = gm.page(uploading).form().fields, {"HX-Request": "true"}
    markup = gm.post(uploading, fields, files={"upload": blank}, headers=by_script).text
    page = browse(demo, game["gm"], color_scheme="dark")
    page.goto(gm.submit(f"{game['campaign']}pages/new/", title="Plan", body=markup))
    shown = Image.open(io.BytesIO(page.locator(".prose img").screenshot())).convert("L")
    assert shown.getpixel((30, 30)) > 160


def test_a_refusal_is_not_hidden_behind_the_send_button(demo, browse):
    game = demo.demo["wind"]
    page = browse(demo, game["players"][0], width=390, height=700)
    page.goto(game["scene"])
    open_pen(page, "roll")
    page.fill("input[name=roll]", "4d6 dl1")
    shows(page, "drop the lowest", "#readings")
    press(page, "Send")
    shows(page, "Say what the roll is for", "#composer")
    message = page.locator("#composer > [role=alert]").bounding_box()
    assert message["y"] + message["height"] <= page.locator("#send").bounding_box()["y"]
