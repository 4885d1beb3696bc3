"""Pictures, pages and maps, as a browser handles them."""

import base64
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.helpers import BODY, PHONE, connected, follow, open_pen, press, shows, type_post
from tests.pictures import encoded

PNG = encoded(Image.new("RGB", (2400, 1200), "teal"), "PNG")
SEND_FILE = """(field, [kind, content]) => {
    const data = new DataTransfer();
    data.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], "a.png"));
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    field.dispatchEvent(kind === "paste" ? new ClipboardEvent(kind, options) : new DragEvent(kind, options));
}"""  # noqa: E501


def bring(page, how, field=BODY, content=PNG):
    if how != "choose":
        return page.eval_on_selector(field, SEND_FILE, [how, base64.b64encode(content).decode()])
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Add a picture").first.click()
    return chooser.value.set_files({"name": "a.png", "mimeType": "image/png", "buffer": content})


def width_of(locator):
    return locator.bounding_box()["width"]


@pytest.mark.parametrize("how", ["paste", "drop", "choose"])
def test_a_picture_is_described_kept_in_a_draft_and_seen_whole(demo, browse, how):
    scene = demo.demo["freeform"]["scene"]
    laptop, reader = browse(demo, "nina"), browse(demo, "felix", **PHONE)
    for page in (laptop, reader):
        page.goto(scene)
        connected(page)
    type_post(laptop, "Look:")
    bring(laptop, how)
    laptop.get_by_label("Description").fill("The sea")
    shows(laptop, "Draft saved", "#composer")
    phone = browse(demo, "nina", **PHONE)
    phone.goto(scene)
    open_pen(phone)
    expect(phone.get_by_label("Description")).to_have_value("The sea")
    press(phone, "Send")
    expect(phone.locator(".attachment")).to_have_count(0)
    picture = reader.get_by_alt_text("The sea")
    expect(picture).to_have_js_property("naturalWidth", 1600)
    assert width_of(picture) == pytest.approx(2 * picture.bounding_box()["height"], abs=1)
    picture.click()
    for _ in range(3):
        press(reader, "Zoom in")
    expect(reader.locator("#lightbox img")).to_have_js_property("naturalWidth", 2400)
    assert width_of(reader.locator("#lightbox img")) == 8 * PHONE["width"]


def test_a_post_waits_for_its_picture_and_outlives_a_failed_one(demo, browse):
    page, held = browse(demo, "nina"), []
    page.goto(demo.demo["freeform"]["scene"])
    page.route("**/pictures/new/", lambda route: held.append(route))
    type_post(page, "Look:")
    bring(page, "paste")
    expect(page.get_by_label("Sending the picture")).to_be_visible()
    press(page, "Send")
    held[0].abort()
    shows(page, "The picture did not arrive", "#composer")
    expect(page.locator(BODY)).to_have_value("Look:")
    press(page, "Send")
    shows(page, "Look:", "#entries")


def test_a_pages_draft_follows_its_writer_and_is_joined_with_anothers_edit(demo, browse):
    laptop, phone = browse(demo, "marta"), browse(demo, "marta", **PHONE)
    laptop.goto(f"{demo.demo['wind']['campaign']}named/?name=Overwater")
    follow(laptop, "Edit")
    text = laptop.input_value("[name=body]")
    laptop.fill("[name=body]", f"{text}\n\nMarta's line")
    shows(laptop, "Draft saved")
    demo.play_as("osip").submit(laptop.url, body=f"Osip's line\n\n{text}")
    phone.goto(laptop.url)
    expect(phone.get_by_text("This is your unsent draft.")).to_be_visible()
    press(phone, "Preview")
    shows(phone, "Marta's line", "#previews")
    press(phone, "Save")
    expect(phone.locator("main > .prose p")).to_contain_text(
        ["Osip's line", "Forty", "Marta's line"]
    )
    phone.goto(laptop.url)
    phone.wait_for_load_state("networkidle")
    assert phone.input_value("[name=body]").startswith("Osip's line")
    assert demo.count("draft") == 0


def test_a_discarded_draft_gives_the_page_back(demo, browse):
    page = browse(demo, "ferryman")
    page.goto("/pages/1/edit/")
    text = page.input_value("[name=body]")
    page.fill("[name=body]", "Oops")
    page.reload()
    press(page, "Discard this")
    expect(page.locator("[name=body]")).to_have_value(text)
    expect(page.locator("#restored")).to_be_hidden()


def test_a_pin_is_placed_by_a_tap_and_a_map_is_pinched(demo, browse):
    gm = browse(demo, "ferryman")
    gm.goto("/maps/1/pins/new/")
    box = gm.locator("#map img").bounding_box()
    gm.mouse.click(box["x"] + box["width"] * 0.75, box["y"] + box["height"] * 0.8)
    gm.select_option("[name=target]", label="The river")
    press(gm, "Save")
    phone = browse(demo, "lark", has_touch=True, is_mobile=True, **PHONE)
    phone.goto("/maps/1/")
    pin, sheet = phone.locator(".pin", has_text="The river"), phone.locator("#map img")
    assert float(pin.get_attribute("x")[:-1]) == pytest.approx(75, abs=0.5)
    box, fitted = pin.locator("circle").last.bounding_box(), width_of(sheet)
    touch = phone.context.new_cdp_session(phone)
    for kind, reach in (("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", 0)):
        fingers = [
            {"x": box["x"] + side * reach, "y": box["y"], "id": side + 1} for side in (-1, 1)
        ]
        touch.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers if reach else []}
        )
        phone.evaluate("() => new Promise(requestAnimationFrame)")
    assert width_of(sheet) == pytest.approx(3 * fitted, abs=3)
    assert pin.locator("circle").last.bounding_box()["x"] == pytest.approx(box["x"], abs=30)
    pin.locator("circle").last.tap()
    shows(phone, "The river", "h1")


def test_from_the_prep_a_handout_reaches_one_open_page_and_an_npc_speaks(demo, browse):
    gm, vera, anton = browse(demo, "observer", **PHONE), browse(demo, "vera"), browse(demo, "anton")
    for page in (gm, vera, anton):
        page.goto(demo.demo["enigma"]["scene"])
        connected(page)
    follow(gm, "Prep")
    drawing = gm.locator(".prepared", has_text="A drawing")
    drawing.get_by_text("Give", exact=True).click()
    drawing.get_by_role("button", name="Vera Holm").click()
    expect(vera.get_by_alt_text("A child's drawing")).to_have_js_property("naturalWidth", 700)
    connected(gm)
    follow(gm, "Prep")
    press(gm, "Speak")
    gm.fill(BODY, "Go away!")
    press(gm, "Send")
    shows(anton, "The girl in the loft", "#entries")
    expect(anton.locator(".handout")).to_have_count(0)


def test_several_pictures_keep_their_order(demo, browse):
    page, sides = browse(demo, "nina"), (1500, 20, 300)
    page.goto(demo.demo["freeform"]["scene"])
    type_post(page, "Look:")
    with page.expect_file_chooser() as chooser:
        press(page, "Add a picture")
    pictures = (encoded(Image.new("RGB", (side, side)), "PNG") for side in sides)
    chooser.value.set_files(
        [{"name": "a.png", "mimeType": "image/png", "buffer": p} for p in pictures]
    )
    expect(page.locator(BODY)).to_have_value(re.compile(r"^Look:\n.*x1500/.\n.*x20/.\n.*x300/.\n"))
