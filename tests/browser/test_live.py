import pytest
from playwright.sync_api import expect

from tests.browser.helpers import (
    BODY,
    connected,
    follow,
    open_more,
    open_move,
    open_pen,
    press,
    shows,
    type_post,
    write,
)


@pytest.mark.smoke
def test_a_half_typed_post_keeps_its_text_and_caret_and_survives_a_reload(demo, browse):
    marta, osip = browse(demo, "marta", width=390, height=844), browse(demo, "osip")
    type_post(marta, "Half a thought")
    marta.evaluate("() => document.activeElement.setSelectionRange(4, 4)")
    place = marta.locator(BODY).bounding_box()["y"]
    demo.script([7, 8, 9])
    write(osip, "Mind the ice")
    press(osip, "Roll")
    shows(marta, "Brother Osip · Athletics")
    assert abs(marta.locator(BODY).bounding_box()["y"] - place) < 2
    marta.keyboard.type("!")
    shows(marta, "Draft saved", ".draft-state")
    marta.reload()
    expect(marta.locator(BODY)).to_have_value("Half! a thought")
    expect(browse(demo, "marta").locator(BODY)).to_have_value("Half! a thought")
    open_pen(marta)
    marta.press(BODY, "Control+Enter")
    shows(osip, "Half! a thought")
    expect(marta.locator(BODY)).to_have_value("")
    marta.reload()
    expect(marta.locator(BODY)).to_have_value("")


def test_a_declaration_is_kept_while_others_move_and_even_when_its_form_closes(demo, browse):
    marta, osip, gm = (browse(demo, name) for name in ("marta", "osip", "ferryman"))
    gm.click("#more summary")
    follow(gm, "Rewind the latest step")
    gm.get_by_label("The reason").fill("Once more")
    press(gm, "Rewind the latest step")
    marta.get_by_label("Intention").fill("I was going to")
    marta.get_by_text("Other orders").click()
    marta.get_by_label("If that fails (").select_option("roll:Threats")
    odds = marta.locator(".odds")
    expect(odds).not_to_contain_text("A wound0%")
    osip.get_by_label("Intention").fill("Pray")
    press(osip, "Declare")
    shows(marta, "Pray")
    expect(marta.get_by_label("If that fails (")).to_have_value("roll:Threats")
    follow(gm, "Go on without waiting")
    press(gm, "Lock without them")
    shows(marta, "no longer open", "form[name=declare]")
    expect(marta.get_by_label("Intention")).to_have_value("I was going to")


def test_a_page_catches_up_after_a_restart_and_a_failed_send_loses_nothing(demo, browse):
    marta, osip = browse(demo, "marta"), demo.play_as("osip")
    connected(marta)
    demo.kill()
    marta.fill(BODY, "Written in the dark")
    press(marta, "Send")
    shows(marta, "Your text is safe", "#composer")
    expect(marta.locator("#offline")).to_be_visible()
    marta.context.set_offline(True)
    demo.start()
    for text in ("First", "Second"):
        osip.submit(demo.demo["wind"]["scene"], "post", body=f"{text} while asleep")
    marta.context.set_offline(False)
    expect(marta.locator("#entries .prose", has_text="while asleep")).to_have_text(
        ["First while asleep", "Second while asleep"]
    )
    expect(marta.locator("#offline")).to_be_hidden()
    marta.get_by_role("button", name="Send", exact=True).dblclick()
    expect(marta.locator(BODY)).to_have_value("")
    expect(marta.locator("#entries .prose", has_text="Written in the dark")).to_have_count(1)


def test_earlier_pages_load_without_the_text_jumping(launch, browse):
    server = launch("demo", "--long-scene", "120")
    marta = browse(server, "marta", width=390, height=844)
    marta.goto(server.demo["long_scenes"]["120"])
    marta.get_by_role("link", name="Earlier").scroll_into_view_if_needed()
    first = marta.locator(f"#{marta.locator('#entries article').first.get_attribute('id')}")
    first.scroll_into_view_if_needed()
    marta.get_by_role("link", name="Earlier").focus()
    place = first.bounding_box()["y"]
    marta.keyboard.press("Enter")
    expect(marta.locator("#entries article")).to_have_count(100)
    assert abs(first.bounding_box()["y"] - place) < 2


def test_a_post_sent_from_an_earlier_page_is_shown(launch, browse):
    server = launch("demo", "--long-scene", "120")
    marta = browse(server, "marta")
    marta.goto(f"{server.demo['long_scenes']['120']}?from=1")
    write(marta, "A late thought")
    expect(marta.get_by_text("A late thought")).to_be_in_viewport()


def test_a_form_stays_whole_and_in_order_as_the_panel_changes_around_it(demo, browse):
    marta, gm = browse(demo, "marta", width=390, height=844), demo.play_as("ferryman")
    scene = demo.demo["wind"]["scene"]
    gm.submit(f"{scene}?open=call_off-0-0", "call_off")
    demo.play_as("osip").submit(f"{scene}?open=start-2-0", "start", about="Again", heroes=[1])
    shows(marta, "yet to set the terms")
    open_move(marta)
    marta.get_by_label("Goal").fill("Across")
    marta.get_by_label("Intention").fill("Row")
    gm.submit(scene, "terms", need=2)
    shows(marta, "2 successes to win it")
    marta.get_by_text("Other orders").click()
    marta.get_by_label("Roll when the phase is locked").uncheck()
    demo.script([9, 9, 9], [9, 9, 9])
    press(marta, "Declare")
    shows(marta, "You are ready")
    gm.submit(scene, "lock")
    shows(marta, "Roll", "#next")
    open_move(marta)
    press(marta, "Roll")
    expect(marta.locator(".roll").last).to_be_in_viewport()
    open_move(marta)
    follow(marta.locator("#queue"), "Narrate")
    marta.get_by_label("What happens?").fill("She slips")
    demo.play_as("marta").submit(scene, "roll", skill="Threats")
    shows(marta, "second repeat", "form[name=roll] h3")
    expect(marta.get_by_label("What happens?")).to_be_focused()
    expect(marta.locator("#cards > form:visible")).to_have_count(1)


def test_a_card_that_is_opened_gets_the_focus(demo, browse):
    vera = browse(demo, "vera", width=390, height=844)
    connected(vera)
    open_more(vera)
    follow(vera, "Look for clues")
    expect(vera.locator("form[name=examine] :focus")).to_be_in_viewport()


def test_a_second_press_closes_a_posts_menu(demo, browse):
    nina = browse(demo, "nina")
    connected(nina)
    post = nina.locator(".post.narrator").last
    for links in (4, 0):
        post.get_by_role("link", name="What to do with this post").click()
        expect(post.locator(".menu-items a")).to_have_count(links)


def test_a_note_being_typed_outlasts_the_closing_of_its_scene(demo, browse):
    nina = browse(demo, "nina")
    open_pen(nina, "more")
    nina.fill("[name=gm_note]", "The case is full of")
    demo.play_as("conductor").submit(f"{demo.demo['freeform']['scene']}close/")
    shows(nina, "This scene is over")
    expect(nina.locator("[name=gm_note]")).to_have_value("The case is full of")


def test_a_closed_card_is_whole_when_it_returns_and_empty_once_dismissed(demo, browse):
    marta, scene = browse(demo, "marta", width=390, height=844), demo.demo["wind"]["scene"]
    elsewhere, gm = demo.play_as("marta"), demo.play_as("ferryman")
    card = marta.locator("form[name=narrate]")

    def marta_passes_it_on():
        elsewhere.submit(f"{scene}?open=hand_narration-1-0", "hand_narration")
        expect(card).to_contain_text("no longer open")

    def win_the_step_again():
        gm.submit(f"{scene}?open=rewind-0-0", "rewind", reason="Once more")
        demo.script([1, 2, 3])
        for name in demo.demo["wind"]["players"]:
            at_lock = "on" if name == "marta" else None
            demo.play_as(name).submit(scene, "declare", goal="Go", intention="Row", at_lock=at_lock)

    demo.script([1, 2, 3])
    elsewhere.submit(scene, "roll")
    shows(marta, "Narrate", "#next")
    open_move(marta)
    with marta.expect_response("**/draft/"):
        card.locator("textarea").fill("I was going to")
    marta_passes_it_on()
    win_the_step_again()
    expect(card.get_by_role("alert", include_hidden=True)).to_be_empty()
    marta_passes_it_on()
    with marta.expect_response("**/draft/"):
        press(marta, "Discard this")
    win_the_step_again()
    expect(card.locator("textarea")).to_have_value("")


def test_a_demoted_gms_page_drops_its_secrets_and_keeps_what_was_typed(demo, browse):
    game = demo.demo["wind"]
    gm, name = demo.play_as(game["gm"]), game["players"][1]
    [(member,)] = demo.sql(
        "SELECT m.id FROM games_membership m JOIN games_user u ON u.id = m.user_id "
        f"WHERE u.username = '{name}'"
    )
    gm.submit(f"/members/{member}/role/", role="co_gm")
    demo.play_as(game["players"][0]).submit(game["scene"], "post", gm_note="I took the purse.")
    page = browse(demo, name)
    page.goto(game["scene"])
    connected(page)
    shows(page, "I took the purse.")
    page.fill(BODY, "Half a thought")
    gm.submit(f"/members/{member}/role/", role="player")
    expect(page.locator("main")).not_to_contain_text("I took the purse.")
    expect(page.locator(BODY)).to_have_value("Half a thought")
