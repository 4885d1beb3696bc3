"""One writer, two devices and a network that fails: no words are lost, and none are sent twice."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import (
    BODY,
    PHONE,
    connected,
    follow,
    open_move,
    open_pen,
    press,
    shows,
    type_post,
)
from tests.server import eventually

LONG = "The ice is talking. " * 100


@pytest.fixture
def phone(demo, browse):
    page = browse(demo, "marta", **PHONE)
    connected(page)
    return page


@pytest.fixture
def laptop(demo, browse):
    page = browse(demo, "marta")
    connected(page)
    return page


def on_server(demo, *texts):
    """Waits until it holds exactly these versions of the post."""

    def matches():
        held = [str(fields) for (fields,) in demo.sql("SELECT fields FROM games_draft")]
        return len(held) == len(texts) and all(any(t in each for each in held) for t in texts)

    eventually(matches)


def save(page, text):
    type_post(page, text)
    shows(page, "Draft saved", ".draft-state")


def wake(page):
    page.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))")


def send_and_lose_the_answer(page):
    """The server takes the post, and then the network is cut."""

    def cut(route):
        route.fetch()
        page.context.set_offline(True)
        route.abort()

    page.route("**/post/*", cut, times=1)
    press(page, "Send")
    shows(page, "Your text is safe", "#composer")


def posts_with(demo, text):
    return demo.sql(f"SELECT count(*) FROM games_entry WHERE body LIKE '%{text}%'")[0][0]


def test_a_key_pressed_in_a_stale_tab_keeps_both_versions(demo, phone, browse):
    save(phone, "Sixteen letters.")
    save(browse(demo, "marta"), LONG)
    phone.keyboard.type("!")
    shows(phone, "You have another version of this draft", "#composer")
    on_server(demo, LONG, "Sixteen letters.!")


@pytest.mark.parametrize(
    ("choice", "kept"),
    [("Use that one", "Laptop"), ("Discard that one", "Phone"), ("Join them", "Phone\n\nLaptop")],
)
def test_the_writer_chooses_between_two_versions(demo, phone, laptop, choice, kept):
    open_pen(phone)
    save(laptop, "Laptop")
    save(phone, "Phone")
    press(phone, choice)
    expect(phone.locator(".version")).to_have_count(0)
    expect(phone.locator(BODY)).to_have_value(kept)
    laptop.reload()
    expect(laptop.locator(BODY)).to_have_value(kept)
    assert demo.count("draft") == 1


def test_a_tab_that_wakes_with_nothing_unsaved_takes_the_newer_draft(demo, phone, browse):
    save(phone, "Begun on the phone")
    save(browse(demo, "marta"), "Finished on the laptop")
    wake(phone)
    expect(phone.locator(BODY)).to_have_value("Finished on the laptop")


def test_a_draft_typed_offline_goes_up_when_the_network_returns(demo, phone):
    phone.context.set_offline(True)
    type_post(phone, "In the tunnel")
    shows(phone, "Saved on this device", ".draft-state")
    phone.context.set_offline(False)
    shows(phone, "Draft saved", ".draft-state")
    on_server(demo, "In the tunnel")


def test_opening_the_page_puts_an_offline_draft_beside_the_newer_one(demo, phone, laptop):
    phone.context.set_offline(True)
    type_post(phone, "In the tunnel")
    shows(phone, "Saved on this device", ".draft-state")
    context = phone.context
    phone.close()
    save(laptop, LONG)
    context.set_offline(False)
    again = context.new_page()
    again.goto(demo.demo["wind"]["scene"])
    shows(again, "The ice is talking", ".version")
    expect(again.locator(BODY)).to_have_value("In the tunnel")
    on_server(demo, LONG, "In the tunnel")


def test_the_edit_page_keeps_a_draft_on_every_device_until_it_is_saved(demo, phone, laptop):
    demo.play_as("marta").submit(demo.demo["wind"]["scene"], "post", body="First thought")
    post = laptop.locator(".post", has_text="First thought")
    post.get_by_role("link", name="What to do with this post").click()
    follow(laptop, "Edit")
    laptop.get_by_label("Your post").fill("Second thought")
    shows(laptop, "Draft saved", ".draft-state")
    phone.goto(laptop.url)
    expect(phone.get_by_label("Your post")).to_have_value("Second thought")
    shows(phone, "This is your unsent draft")
    press(phone, "Save")
    shows(phone, "Second thought", "#entries")
    assert demo.count("draft") == 0


@pytest.mark.parametrize("offline", [False, True])
def test_a_reloaded_declaration_keeps_its_choices_and_says_that_they_are_unsent(
    demo, phone, offline
):
    scene, marta = demo.demo["wind"]["scene"], demo.play_as("marta")
    demo.play_as("ferryman").submit(f"{scene}?open=rewind-0-0", "rewind", reason="Again")
    marta.submit(scene, "declare", goal="Across", intention="Row", skill="Seafaring")
    shows(phone, "Your declaration", "#next")
    open_move(phone)
    phone.route("**/draft/", lambda route: route.abort() if offline else route.continue_())
    phone.locator("[name=skill]").select_option("Threats")
    phone.get_by_label("Careful").check()
    phone.get_by_label("I am ready").uncheck()
    if not offline:
        eventually(lambda: phone.wait_for_timeout(50) or demo.count("draft"))
        phone.wait_for_timeout(1000)
    phone.reload()
    open_move(phone)
    shows(phone, "Seafaring ready", "#live")
    expect(phone.get_by_text("unsent draft")).to_be_visible()
    expect(phone.locator("[name=skill]")).to_have_value("Threats")
    expect(phone.get_by_label("I am ready")).not_to_be_checked()
    expect(phone.locator("[name=repeat]")).to_have_value("stop")


def test_a_declaration_that_a_browser_stored_before_an_upgrade_keeps_its_choices(demo, phone):
    scene = demo.demo["wind"]["scene"]
    demo.play_as("ferryman").submit(f"{scene}?open=rewind-0-0", "rewind", reason="Again")
    form = demo.play_as("marta").page(scene).form("declare").fields
    form["at"], form["ref"] = form.pop("moment"), form.pop("target_id")
    form |= {"intention": ["Glare"], "skill": ["Threats"]}
    fields = [[name, value] for name, values in form.items() for value in values]
    phone.goto("/me/")
    key = f"draft {phone.locator('body').get_attribute('data-user')} {scene} declare-1-0"
    copy = {"fields": fields, "edited": True}
    phone.evaluate("([key, copy]) => localStorage.setItem(key, JSON.stringify(copy))", [key, copy])
    phone.goto(scene)
    expect(phone.locator("[name=declare] [name=intention]")).to_have_value("Glare")
    expect(phone.locator("[name=declare] [name=skill]")).to_have_value("Threats")


@pytest.fixture
def unanswered(demo, phone):
    """A post with a roll that the server took, though the phone never heard so."""
    type_post(phone, "I jump for the rop")
    open_pen(phone, "roll")
    phone.get_by_role("textbox", name="Dice").fill("1d20")
    phone.get_by_label("What it is for").fill("Leap")
    demo.script([17])
    send_and_lose_the_answer(phone)
    return demo.count("roll")


def test_a_post_whose_answer_was_lost_leaves_the_form_once_the_network_returns(
    demo, phone, unanswered
):
    phone.context.set_offline(False)
    expect(phone.locator(BODY)).to_have_value("")
    shows(phone, "I jump for the rop", "#entries")
    assert (posts_with(demo, "I jump"), demo.count("roll")) == (1, unanswered)


def test_fixing_a_letter_after_a_lost_answer_corrects_the_post_and_rolls_no_more(
    demo, phone, unanswered
):
    phone.fill(BODY, "I jump for the rope")
    phone.context.set_offline(False)
    for _ in range(2):
        press(phone, "Send")
        shows(phone, "Nothing was sent", "#composer")
    press(phone, "Correct that post")
    shows(phone, "I jump for the rope", "#entries")
    expect(phone.locator(BODY)).to_have_value("")
    assert (posts_with(demo, "I jump"), demo.count("roll")) == (1, unanswered)


def test_a_whisper_is_not_offered_as_the_correction_of_an_open_post(phone, unanswered):
    phone.fill(BODY, "I jump for the rope")
    phone.context.set_offline(False)
    shows(phone, "Correct that post", "#composer")
    open_pen(phone, "whisper")
    phone.get_by_role("checkbox", name="Lark").first.check()
    expect(phone.get_by_role("button", name="Correct that post")).to_have_count(0)
    shows(phone, "This is a new post", "#composer")


def test_two_whispers_that_are_joined_gain_no_reader(phone, laptop):
    for page in (phone, laptop):
        open_pen(page, "whisper")
    for page, reader in ((laptop, "Lark"), (phone, "Osip")):
        page.get_by_role("checkbox", name=reader).first.check()
        page.fill(BODY, f"For {reader}")
        shows(page, "Draft saved", ".draft-state")
    press(phone, "Join them")
    expect(phone.locator(BODY)).to_have_value("For Osip\n\nFor Lark")
    expect(phone.locator("[name=whisper_to]:checked")).to_have_count(0)
    expect(phone.get_by_label("Who reads it")).to_have_value("whisper")


def test_words_typed_after_a_lost_answer_can_be_a_new_post(demo, phone):
    type_post(phone, "One thought")
    send_and_lose_the_answer(phone)
    phone.fill(BODY, "Another thought")
    phone.context.set_offline(False)
    press(phone, "This is a new post")
    press(phone, "Send")
    expect(phone.locator(BODY)).to_have_value("")
    assert (posts_with(demo, "One thought"), posts_with(demo, "Another thought")) == (1, 1)


def test_a_draft_sent_from_the_laptop_leaves_the_phone(demo, phone, browse):
    save(phone, "Said once")
    laptop = browse(demo, "marta")
    type_post(laptop, "Said once, and well")
    press(laptop, "Send")
    expect(phone.locator(BODY)).to_have_value("")


def test_a_phone_that_missed_the_laptops_send_does_not_send_it_again(demo, phone, browse):
    save(phone, "Said once")
    phone.route("**/drafts/*", lambda route: route.abort())
    laptop = browse(demo, "marta")
    open_pen(laptop)
    press(laptop, "Send")
    shows(phone, "Said once", "#entries")
    press(phone, "Send")
    expect(phone.locator(BODY)).to_have_value("")
    assert posts_with(demo, "Said once") == 1
