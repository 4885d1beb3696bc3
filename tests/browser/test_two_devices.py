"""What lies between two people or two devices: live news, stale cards and slips of a finger."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import (
    BODY,
    connected,
    follow,
    open_pen,
    press,
    quote,
    shows,
    unfold,
    write,
)


def remove(server, name):
    gm = server.play_as("ferryman")
    [(member,)] = server.sql(
        "SELECT m.id FROM games_membership m JOIN games_user u ON u.id = m.user_id "
        f"WHERE username = '{name}'"
    )
    gm.remove_member(member, reason="Enough")


def test_an_open_sheet_and_the_inbox_follow_a_gms_change(demo, browse):
    sheet, inbox = browse(demo, "marta"), browse(demo, "marta")
    sheet.goto("/characters/1/")
    inbox.goto("/inbox/")
    connected(sheet)
    connected(inbox)
    demo.play_as("ferryman").submit(
        "/characters/1/edit/", "sheet", gear="A gaff", reason="Found it"
    )
    shows(sheet, "A gaff")
    shows(inbox, "Found it", "#news")


def test_a_terms_card_follows_another_device_in_what_was_left_alone(demo, browse):
    scene, laptop = demo.demo["wind"]["scene"], demo.play_as("ferryman")
    laptop.submit(f"{scene}?open=rewind-0-0", "rewind", reason="Again")
    phone = browse(demo, "ferryman")
    follow(phone, "Set the terms")
    unfold(phone)
    phone.get_by_label("Wind at stake").select_option("3")
    laptop.submit(f"{scene}?open=terms-0-0", "terms", need=7)
    expect(phone.get_by_label("Successes needed")).to_have_value("7")
    press(phone, "Set the terms")
    shows(phone, "need 7 · stake 3")


def test_a_reason_for_returning_leaves_its_box_and_a_change_is_shown_before_approval(demo, browse):
    marta = demo.play_as("marta")
    url = marta.submit(f"{demo.demo['wind']['campaign']}scenes/new/", title="Wish", place="Docks")
    gm = browse(demo, "ferryman")
    gm.goto(url)
    gm.get_by_label("A word for the player").fill("Too grim")
    press(gm, "Return for changes")
    shows(gm, "returns the application")
    expect(gm.get_by_label("A word for the player")).to_have_value("")
    marta.submit(f"{url}edit/", risk="None at all")
    shows(gm, "None at all", "#heading")
    press(gm, "Approve")
    shows(gm, "Risk: None at all", "form[name=decide]")
    press(gm, "Approve")
    shows(gm, "The scene begins")
    expect(gm.locator("#entries").get_by_text("Too grim")).to_have_count(1)


def test_a_second_whisper_is_not_quoted_into_a_reply_to_the_first(demo, browse):
    scene = demo.demo["wind"]["scene"]
    [(gm_id,)] = demo.sql("SELECT id FROM games_user WHERE username = 'ferryman'")
    for name, secret in (("marta", "I am the spy"), ("osip", "I suspect her")):
        demo.play_as(name).submit(scene, "post", body=secret, whisper_to=gm_id)
    gm = browse(demo, "ferryman")
    quote(gm.locator("article", has_text="I am the spy"))
    expect(gm.locator(BODY)).to_have_value(re.compile("I am the spy"))
    quote(gm.locator("article", has_text="I suspect her"))
    shows(gm, "a whisper to someone else", "#composer")
    expect(gm.locator("#whisper_to label:has(:checked)")).to_have_text(re.compile("marta"))


def test_enter_in_a_one_line_field_sends_nothing(demo, browse):
    marta = browse(demo, "marta")
    marta.fill(BODY, "Half a thou")
    open_pen(marta, "roll")
    marta.get_by_label("What it is for").fill("Leap")
    marta.get_by_role("textbox", name="Dice").fill("d6")
    marta.get_by_label("What it is for").press("Enter")
    write(marta, "A whole thought")
    expect(marta.locator("article", has_text="Half a thou")).to_have_count(0)
    shows(marta, "A whole thought")


def test_enter_in_the_queues_reason_decides_nothing(demo, browse):
    campaign = demo.demo["wind"]["campaign"]
    demo.play_as("marta").submit_sample(campaign, name="Vi")
    gm = browse(demo, "ferryman")
    gm.goto("/admin/")
    gm.get_by_label("A word for the player").press_sequentially("Too strong\n")
    press(gm, "Return for changes")
    gm.wait_for_load_state()
    assert demo.sql("SELECT status FROM games_character WHERE name = 'Vi'") == [("returned",)]


def test_revealing_a_clue_takes_a_second_tap(demo, browse):
    gm = browse(demo, "observer")
    gm.goto(f"{demo.demo['enigma']['campaign']}clues/")
    shared = demo.sql("SELECT count(*) FROM games_clue WHERE shared")
    gm.get_by_text("Reveal to everyone").first.click()
    shows(gm, "This cannot be undone")
    assert demo.sql("SELECT count(*) FROM games_clue WHERE shared") == shared
    press(gm, "Yes, do it")
    shows(gm, "left-handed", ".clue >> nth=1")


def test_a_member_removed_while_typing_is_told_why_and_keeps_the_text(demo, browse):
    marta = browse(demo, "marta")
    connected(marta)
    marta.fill(BODY, "Half a thought")
    remove(demo, "marta")
    shows(marta, "A GM has removed you from “The Last Ferry”. Reason: Enough", "#offline")
    expect(marta.locator(BODY)).to_have_value("Half a thought")


def test_a_signed_out_tab_says_so_and_stops_trying(demo, browse):
    marta, sockets = browse(demo, "marta"), []
    marta.clock.install()
    marta.goto("/inbox/")
    connected(marta)
    other = marta.context.new_page()
    other.goto("/me/")
    press(other, "Sign out")
    shows(marta, "You are signed out", "#offline")
    marta.on("websocket", lambda socket: sockets.append(socket))
    marta.clock.run_for(300_000)
    marta.evaluate("fetch('/healthz').then(() => {})")
    assert sockets == []


def test_ticking_a_rival_takes_them_off_the_other_side(demo, browse):
    scene = demo.demo["wind"]["scene"]
    demo.play_as("ferryman").submit(f"{scene}?open=call_off-0-0", "call_off")
    gm = browse(demo, "ferryman")
    follow(gm, "Start a conflict")
    gm.get_by_text("Player against player").click()
    gm.locator("[name=rivals]").last.check()
    expect(gm.locator("[name=heroes]:checked")).to_have_count(2)


def test_an_untouched_counter_follows_the_gms_change_while_another_is_typed(demo, browse):
    nina, table = browse(demo, "nina"), demo.demo["freeform"]
    nina.click("#cast a")
    connected(nina)
    nina.click("#tracks summary")
    nina.get_by_role("spinbutton", name="Coins").fill("3")
    narrower = {"list_counters-1-start": 2, "list_counters-1-most": 2}
    demo.play_as(table["gm"]).configure(table["campaign"], **narrower)
    expect(nina.get_by_label("Nerve", exact=True)).to_have_value("2")
    press(nina, "Save")
    shows(nina, "2/2 Coins 3", ".counters")
