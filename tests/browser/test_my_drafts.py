"""What a page's script does with a draft: it loses no words, and keeps no audience unseen."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.helpers import (
    BODY,
    address_of,
    connected,
    follow,
    open_pen,
    press,
    shows,
    type_post,
)

TEXT = "[name=body]"


@pytest.fixture
def gm(demo, browse):
    return browse(demo, "ferryman")


def cut_off(page):
    """A browser's offline mode would let through the save that a closing page makes."""
    connected(page)
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()); }")


def test_not_now_discards_and_a_restored_audience_is_named_and_confirmed(demo, gm):
    new = f"{demo.demo['wind']['campaign']}pages/new/"
    url = demo.play_as("ferryman").submit(new, title="Plot", body="He did it", audience="gms")
    everyone = gm.get_by_label("Everyone reads it", exact=True)

    def begin():
        gm.goto(f"{url}edit/")
        gm.wait_for_load_state("networkidle")
        expect(everyone).not_to_be_checked()
        expect(gm.locator(TEXT)).to_have_value("He did it")
        gm.fill(TEXT, "She did it")
        everyone.check()
        shows(gm, "Draft saved", ".draft-state")

    begin()
    follow(gm, "Not now")
    gm.wait_for_url(f"**{url}")
    begin()
    gm.goto(f"{url}edit/")
    expect(gm.locator("#restored")).to_be_visible()
    shows(gm, "it changes: Text, Who reads it.", "#restored")
    press(gm, "Save")
    shows(gm, "everyone will read it", "form[name=confirm]")
    assert demo.play_as("marta").get(url).status_code == 404
    press(gm, "Save and show it")
    gm.wait_for_url(f"**{url}")
    assert "She did it" in demo.play_as("marta").page(url).text
    gm.goto("/drafts/")
    expect(gm.get_by_text("You have no drafts")).to_be_visible()


def test_the_composer_forgets_its_speaker_and_readers_once_a_post_is_sent(gm):
    connected(gm)
    open_pen(gm, "whisper")
    gm.locator("#whisper_to").get_by_label("osip").check()
    gm.select_option("#voices select", index=1)
    gm.fill(BODY, "Psst")
    press(gm, "Send")
    shows(gm, "Psst", "#entries")
    for _ in range(2):
        expect(gm.locator("#voices select")).to_have_value("0")
        expect(gm.locator("[name=whisper_to]:checked")).to_have_count(0)
        expect(gm.get_by_label("Who reads it")).to_have_value("")
        open_pen(gm, "whisper")
        with gm.expect_response("**/draft/"):
            gm.locator("#whisper_to").get_by_label("osip").check()
        gm.reload()


def test_saving_one_new_page_leaves_another_tabs_text_alone(demo, gm):
    other = gm.context.new_page()
    for page, title in ((gm, "First"), (other, "Second")):
        page.goto(f"{demo.demo['wind']['campaign']}pages/new/")
        page.fill("[name=title]", title)
        page.fill(TEXT, f"{title} text")
        shows(page, "Draft saved", ".draft-state")
    press(other, "Save")
    other.goto("/drafts/")
    expect(other.locator("#drafts .typed")).to_have_text(["First", "First text"])
    follow(other, "Go on writing")
    gm.reload()
    for page in (gm, other):
        expect(page.locator(TEXT)).to_have_value("First text")


def test_what_only_this_device_holds_is_listed(demo, browse):
    marta = browse(demo, "marta")
    cut_off(marta)
    type_post(marta, "In the tunnel")
    shows(marta, "Saved on this device", ".draft-state")
    marta.goto("/inbox/")
    demo.play_as("marta").submit(f"{demo.demo['wind']['campaign']}leave/")
    follow(marta, "My drafts")
    shows(marta, "Only on this device", "#drafts")
    shows(marta, "In the tunnel", "#drafts")
    assert Axe().run(marta).response["violations"] == []
    press(marta, "Discard")
    press(marta, "Yes, do it")
    assert "In the tunnel" not in marta.evaluate("() => JSON.stringify(localStorage)")


def test_two_tabs_with_no_network_keep_both_their_texts(demo, browse):
    first = browse(demo, "marta")
    second = first.context.new_page()
    second.goto(first.url)
    for page in (first, second):
        cut_off(page)
    for page, text in ((first, "One thought"), (second, "Another")):
        type_post(page, text)
        shows(page, "Saved on this device", ".draft-state")
    first.close()
    second.goto("/drafts/")
    for text in ("One thought", "Another"):
        shows(second, text, "#drafts")


def test_a_draft_discarded_from_the_list_leaves_the_page_that_is_still_open(demo, browse):
    scene = browse(demo, "marta")
    connected(scene)
    type_post(scene, "Never mind")
    shows(scene, "Draft saved", ".draft-state")
    marta = demo.play_as("marta")
    marta.submit("/drafts/", "discard")
    scene.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")
    expect(scene.locator(BODY)).to_have_value("")
    assert "Never mind" not in marta.page("/drafts/").text


def test_a_closing_summary_and_a_scenes_edit_come_back_without_undoing_others(demo, gm):
    scene = demo.demo["wind"]["scene"]
    gm.goto(f"{scene}close/")
    gm.fill("[name=summary]", "So it ends")
    gm.reload()
    expect(gm.locator("[name=summary]")).to_have_value("So it ends")
    gm.goto(f"{scene}edit/")
    gm.fill("[name=goal]", "Get across")
    shows(gm, "Draft saved", ".draft-state")
    demo.play_as("ferryman").submit(f"{scene}edit/", title="Renamed")
    gm.reload()
    expect(gm.locator("[name=goal]")).to_have_value("Get across")
    press(gm, "Save")
    gm.wait_for_url(f"**{scene}")
    fields = demo.play_as("ferryman").page(f"{scene}edit/").form().fields
    assert (fields["title"], fields["goal"]) == (["Renamed"], ["Get across"])


def test_a_new_characters_story_outlasts_its_tab_and_leaves_no_draft_once_saved(demo, browse):
    first = browse(demo, "marta")
    first.goto(f"{demo.demo['wind']['campaign']}characters/new/")
    first.fill("[name=name]", "Vi")
    first.fill("[name=appearance]", "Born at sea")
    page, address = first.context.new_page(), address_of(first)
    first.close()
    page.goto(address)
    expect(page.locator("[name=appearance]")).to_have_value("Born at sea")
    page.fill("[name=appearance]", "Born ashore")
    press(page, "Save as a draft")
    shows(page, "This is a draft")
    page.goto("/drafts/")
    page.wait_for_load_state("networkidle")
    expect(page.locator("#drafts .typed", has_text="Born")).to_have_text(["Born ashore"])
