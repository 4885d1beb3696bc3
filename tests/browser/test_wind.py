import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import connected, follow, open_move, press, shows, write
from tests.cast import PASSWORD
from tests.server import eventually


@pytest.mark.smoke
def test_three_people_play_from_sign_up_to_a_closed_scene(launch, browse):
    server = launch("serve", OPENPHASE_SIGNUP="invite")
    gm, ann, bo = browse(server), browse(server, width=390, height=844), browse(server)
    gm.goto(eventually(lambda: re.search(r"http\S+/setup/\S+", server.log))[0])
    for name, value in {"username": "gm", "password1": PASSWORD, "password2": PASSWORD}.items():
        gm.fill(f"[name={name}]", value)
    press(gm, "Create the account")
    follow(gm, "Go straight to a campaign")
    gm.get_by_label("Title").fill("Saga")
    press(gm, "Start the campaign")
    press(gm, "Make an invite link")
    invite = gm.get_by_label("Link").input_value()
    follow(gm, "Inbox")
    for player, name in ((ann, "Алёна"), (bo, "Boris")):
        player.goto(invite)
        follow(player, "Create an account")
        player.fill("[name=username]", name)
        player.fill("[name=password1]", PASSWORD)
        press(player, "Create the account")
        player.get_by_label("Name", exact=True).fill(name)
        press(player, "Start from a sample")
        shows(player, "Points spent: 22 of 30")
        player.locator("[name=skills-4-name]").fill("Song")
        shows(player, "Points spent: 26 of 30")
        press(player, "Send to the GM")
        follow(gm, "Approve a sheet")
        press(gm, "Approve")
        follow(gm, "Inbox")
    follow(ann, "Apply for a scene")
    ann.get_by_text("More options").click()
    for label, value in {"Title": "The gate", "Place": "Town", "Goal": "Get in"}.items():
        ann.get_by_label(label).fill(value)
    ann.get_by_label("Boris").check()
    ann.get_by_label("Number of rolls").select_option("1")
    press(ann, "Send to the GM")
    expect(gm).to_have_title(re.compile(r"^\(1\) "))
    follow(gm, "Decide on an application")
    press(gm, "Approve")
    follow(bo, "The gate")
    everyone = (gm, ann, bo)
    for page in everyone:
        connected(page)
        page.evaluate("() => window.neverReloaded = true")

    follow(gm, "Start a conflict")
    gm.get_by_label("What is it about?").fill("The guard")
    press(gm, "Start a conflict")
    follow(gm, "Set the terms")
    gm.locator("[name=terms]").get_by_text("More options").click()
    gm.get_by_label("Successes needed").select_option("2")
    gm.get_by_label("Wind at stake").select_option("2")
    press(gm, "Set the terms")
    for player in (ann, bo):
        shows(player, "The stake: 2")
        open_move(player)
        player.get_by_label("Goal").fill("Pass")
        player.get_by_label("Intention").fill("Push")
        player.get_by_text("Other orders").click()
        player.get_by_label("Roll when the phase is locked").uncheck()
        press(player, "Declare")
    server.script([7, 8, 9], [10, 2, 9], [7, 8], [9], [8])
    shows(ann, "Roll", "#next")
    open_move(ann)
    press(ann, "Roll")
    for page in everyone:
        expect(page.locator("[data-kind=roll]")).to_have_count(1)
    press(bo, "Roll")
    shows(bo, "repeat", "form[name=roll]")
    expect(ann.locator(".die.cancelled")).to_have_count(1)
    press(bo, "Stop")
    for heading in ("repeat", "second repeat"):
        shows(ann, heading, "form[name=roll] h3")
        open_move(ann)
        ann.get_by_label("Swordplay").check()
        press(ann, "Roll")
    shows(bo, "Алёна is wounded")
    shows(ann, "Make the wind roll", "#next")
    open_move(ann)
    press(ann, "Make the wind roll")
    for page, story in ((gm, "The gate stays shut."), (ann, "She falls."), (bo, "He backs away.")):
        shows(page, "Narrate", "#next")
        if page is ann:
            open_move(page)
            page.get_by_label("What happens?").fill(story)
            press(page, "Narrate")
        else:
            follow(page, "Write the narration")
            write(page, story)
    for page in everyone:
        shows(page, "He backs away.", "#entries")
        expect(page.locator("[data-kind=roll]")).to_have_count(5)
        assert page.evaluate("() => window.neverReloaded")
    gm.get_by_text("Scene menu").click()
    follow(gm, "Close the scene")
    press(gm, "Close the scene")
    shows(ann, "Алёна is back in action")
    expect(ann.locator("#composer")).to_be_hidden()
    assert "Traceback" not in server.log
