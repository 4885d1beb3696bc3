import pytest
from playwright.sync_api import expect

from tests.browser.helpers import BODY, PHONE, open_pen, press, quote, shows, type_post

PASTE = """(field, html) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/html", html);
  const options = { clipboardData, bubbles: true, cancelable: true };
  return field.dispatchEvent(new ClipboardEvent("paste", options));
}"""
# As a web page, Google Docs and Word put it on the clipboard.
PASTED = {
    "<p><em>So</em> <b>cold</b>.</p>\n<p>Go.</p>": "[i]So[/i] [b]cold[/b].\n\nGo.",
    '<b style="font-weight:normal"><span style="font-style:italic">A </span>go</b>': "[i]A[/i] go",
    "<style>p {color: red}</style><p><b>Two\nwords<o:p></o:p></b></p>": "[b]Two words[/b]",
}


@pytest.fixture
def marta(demo, browse):
    page = browse(demo, "marta", **PHONE)
    open_pen(page)
    return page


def test_the_toolbar_preview_and_quoting_a_whisper(demo, marta, browse):
    osip = browse(demo, "osip")
    marta.fill(BODY, "hush")
    marta.press(BODY, "Control+a")
    press(marta, "Bold")
    open_pen(marta, "whisper")
    marta.locator("#whisper_to").get_by_label("osip").check()
    shows(marta, "Brother Osip", "#audience :checked")
    open_pen(marta, "more")
    press(marta, "Preview")
    expect(marta.locator("#preview strong")).to_have_text("hush")
    press(marta, "Send")
    quote(osip.locator(".post.secret", has_text="hush"))
    expect(osip.locator(BODY)).to_have_value("[quote=Marta Reed][b]hush[/b][/quote]\n\n")
    shows(osip, "Marta Reed", "#audience :checked")


def test_a_whisper_to_nobody_is_not_published(marta):
    open_pen(marta, "whisper")
    marta.fill(BODY, "I am the spy")
    press(marta, "Send")
    shows(marta, "Choose whom you are whispering to", "#composer")
    expect(marta.locator(BODY)).to_have_value("I am the spy")


def test_a_part_that_holds_words_stays_in_sight(marta):
    open_pen(marta, "more")
    marta.get_by_label("Note to the GM").fill("I cannot swim")
    marta.get_by_label("More options").uncheck()
    expect(marta.get_by_label("Note to the GM")).to_be_visible()
    expect(marta.locator("#awaiting")).to_be_hidden()


def test_a_link_is_completed_from_pages_and_characters(marta):
    marta.keyboard.type("Ask [[osi")
    shows(marta, "Brother Osip", "#composer .names")
    marta.keyboard.press("Enter")
    expect(marta.locator(BODY)).to_have_value("Ask [[Brother Osip]]")


def test_a_name_is_completed_from_its_player_or_their_character(marta):
    marta.keyboard.type("Ask @bro")
    marta.keyboard.press("Enter")
    marta.keyboard.type("or @l")
    marta.get_by_role("button", name="@lark").click()
    expect(marta.locator(BODY)).to_have_value("Ask @osip or @lark ")
    expect(marta.locator(BODY)).to_be_focused()


def test_pasted_emphasis_is_kept(marta):
    field = marta.locator(BODY)
    for html, kept in PASTED.items():
        field.fill("")
        field.evaluate(PASTE, html)
        expect(field).to_have_value(kept)
    assert field.evaluate(PASTE, "<p>Plain words are left to the browser</p>")


def test_it_grows_and_send_stays_above_the_keyboard(marta):
    short = marta.locator(BODY).bounding_box()["height"]
    type_post(marta, "A line\n" * 8)
    assert marta.locator(BODY).bounding_box()["height"] > 2 * short
    marta.set_viewport_size({"width": 390, "height": 420})
    expect(marta.locator("#send")).to_be_in_viewport(ratio=1)
    expect(marta.locator(BODY)).to_be_in_viewport()
    expect(marta.get_by_role("link", name="Back")).to_be_in_viewport()
