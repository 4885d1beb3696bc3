from PIL import Image
from playwright.sync_api import expect

from tests.browser.helpers import unfold
from tests.pictures import encoded


def test_a_picture_over_the_limit_is_turned_down_before_it_is_sent(launch, browse):
    server = launch(OPENPHASE_UPLOAD_BYTES=str(2**20))
    page, small = browse(server, "ferryman"), encoded(Image.new("RGB", (9, 9)), "PNG")
    page.goto(f"{server.demo['wind']['scene']}edit/")
    unfold(page)
    field, warning = page.get_by_label("Picture", exact=True), page.locator(".field [role=alert]")

    def choose(size):
        content = small.ljust(size, b"\0")
        field.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": content})

    choose(2**20 + 1)
    expect(warning).to_have_text("A picture may be 1 MB at most.")
    expect(field).to_have_value("")
    choose(2**20)
    expect(warning).to_be_empty()
    expect(field).not_to_have_value("")
