"""The first five minutes: the demo's front page, and a new character."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import address_of, follow, press, shows
from tests.cast import PASSWORD


def at_the_skills(demo, browse):
    page = browse(demo, "marta", width=390, height=844)
    page.goto(f"{demo.demo['wind']['campaign']}characters/new/")
    page.get_by_label("Name", exact=True).fill("Vi")
    return page


@pytest.mark.parametrize(
    ("language", "words"), [("en", "The river has been thickening"), ("ru", "Река густела")]
)
def test_the_demos_first_button_leads_to_a_story_in_the_browsers_language(
    demo, browse, language, words
):
    page = browse(demo, locale=language)
    page.goto("/")
    page.locator("button[name=username]").first.click()
    shows(page, words)


def test_an_invited_newcomer_makes_a_character_without_javascript(demo, browse):
    demo.play_as("ferryman").submit(f"{demo.demo['wind']['campaign']}members/", "invite")
    [(token,)] = demo.sql("SELECT token FROM games_invite")
    page = browse(demo, width=390, height=844, java_script_enabled=False)
    page.goto(f"/join/{token}/")
    shows(page, "There is fever in Overwater")
    follow(page, "Create an account")
    page.fill("[name=username]", "new")
    page.fill("[name=password1]", PASSWORD)
    press(page, "Create the account")
    for part in ("Talents", "Portrait and story"):
        page.get_by_text(part, exact=True).click()
    typed = {"name": "Vi", "skills-0-name": "Song", "skills-1-name": "Dance", "other": "Bees"}
    for name, text in (typed | {"talents-0-name": "Luck", "biography": "Born at sea"}).items():
        page.fill(f"[name={name}]", text)
    press(page, "Send to the GM")
    shows(page, "Your sheet is with the GM")
    follow(page, "Cast")
    follow(page, "Vi")
    for words in ("Dance", "Bees", "Luck", "Born at sea"):
        shows(page, words)


def test_a_suggested_skill_is_one_tap_and_is_counted(demo, browse):
    page = at_the_skills(demo, browse)
    archery = page.get_by_role("button", name="Archery")
    archery.click()
    page.select_option("[name=skills-0-rating]", "7")
    expect(page.locator("[name=skills-0-name]")).to_have_value("Archery")
    expect(archery).to_be_hidden()
    shows(page, "Points spent: 7 of 30")


def test_a_new_sheets_typing_outlasts_a_reload_and_shows_where_it_is_folded(demo, browse):
    page = at_the_skills(demo, browse)
    page.fill("[name=skills-0-name]", "Song")
    page.get_by_text("Portrait and story").click()
    page.fill("[name=biography]", "Born at sea")
    page.reload()
    expect(page.get_by_label("Name", exact=True)).to_have_value("Vi")
    expect(page.locator("[name=skills-0-name]")).to_have_value("Song")
    expect(page.locator("[name=biography]")).to_be_visible()
    shows(page, "Chosen: 1 of 6")


def test_a_sheet_that_never_arrives_is_still_there_when_it_is_opened_again(demo, browse):
    page = at_the_skills(demo, browse)
    address = address_of(page)
    page.fill("[name=skills-0-name]", "Song")
    page.context.set_offline(True)
    with page.expect_event("requestfailed", lambda request: request.method == "POST"):
        press(page, "Send to the GM")
    page.wait_for_function("() => location.protocol === 'chrome-error:'")
    page.context.set_offline(False)
    page.goto(address)
    expect(page.locator("[name=skills-0-name]")).to_have_value("Song")


def test_typing_does_not_cover_the_sample(demo, browse):
    page = at_the_skills(demo, browse)
    page.fill("[name=skills-0-name]", "Song")
    page.select_option("[name=skills-0-rating]", "1")
    press(page, "Start from a sample")
    shows(page, "Points spent: 23 of 30")


def test_a_character_put_aside_leaves_nothing_in_the_next_ones_form(demo, browse):
    page, new = browse(demo, "marta"), f"{demo.demo['wind']['campaign']}characters/new/"
    page.goto(new)
    page.get_by_label("Name", exact=True).fill("Vi")
    press(page, "Save as a draft")
    shows(page, "This is a draft")
    page.goto(new)
    expect(page.get_by_label("Name", exact=True)).to_have_value("")


def test_the_current_tab_is_in_sight_on_a_phone(demo, browse):
    page = browse(demo, "ferryman", width=320)
    page.goto(f"{demo.demo['wind']['campaign']}settings/")
    expect(page.locator(".tabs [aria-current]")).to_be_in_viewport(ratio=1)
