"""From an application to the sheet, and the pickers of a large world."""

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
    unfold,
)


def test_a_gain_and_a_mark_reach_the_sheet_each_linked_to_its_scene(demo, browse):
    wind = demo.demo["wind"]
    demo.play_as("ferryman").submit(f"{wind['scene']}?open=call_off-0-0", "call_off")
    marta, gm = browse(demo, "marta", **PHONE), browse(demo, "ferryman")
    marta.goto(wind["campaign"])
    follow(marta, "Apply for a scene")
    marta.get_by_label("Title").fill("The Parish Meeting")
    marta.get_by_label("Place", exact=True).fill("The hall")
    unfold(marta)
    unfold(marta, "At stake")
    marta.get_by_label("Goal").fill("Clear her father's name")
    marta.get_by_label("What is at risk").select_option(label="Reputation")
    first, second = marta.locator(".award").all()[:2]
    expect(second).to_be_hidden()
    first.get_by_label("A gain or a loss").select_option(label="Hopes to gain: a skill")
    first.get_by_label("Which one").fill("Threats")
    expect(second).to_be_visible()
    press(marta, "Send to the GM")
    connected(marta)
    scene = marta.url.partition("#")[0]

    gm.goto(scene)
    shows(gm, "Marta Reed hopes to gain: Threats +1", "#heading")
    press(gm, "Approve")
    follow(gm, "Start a conflict")
    gm.get_by_label("What is it about?").fill("The vote")
    gm.get_by_label("Tempo").select_option("combo")
    gm.get_by_label("Successes needed").select_option("1")
    gm.click("form[name=start] .main")

    def declare(intention, orders, *rolls):
        shows(marta, "eclare", "#next")
        demo.script(*rolls)
        open_move(marta)
        if goal := marta.locator("form.current [name=goal]:visible").all():
            goal[0].fill("Be believed")
        marta.get_by_label("Intention").fill(intention)
        marta.locator(".preset", has_text=orders).click()
        marta.click("form[name=declare] .main")

    # The first step is given up with a mark, which then costs a die in the next two.
    declare("Stands up", "Wait and see", [9, 9, 9], [9, 9])
    shows(marta, "repeat", "form[name=roll] h3")
    demo.play_as("marta").submit(scene, "roll", skill="Seafaring")
    demo.play_as("marta").submit(scene, "stop")
    shows(marta, "Marta Reed is discredited.", "#entries")
    for intention in ("Shows the splice", "Names the liar"):
        gm.get_by_label("Successes needed").select_option("1")
        gm.click("form[name=terms] .main")
        declare(intention, "Careful", [1, 1])
    shows(marta, "The conflict is won.", "#entries")

    unfold(gm, "Scene menu")
    follow(gm, "Close the scene")
    expect(gm.get_by_label("Marta Reed: Threats +1")).to_be_checked()
    gm.get_by_label("Waive the narration").check()
    press(gm, "Close the scene")
    shows(marta, "Discredited 0 → 1 Threats 5 → 6", ".took-away")
    follow(marta.locator(".took-away"), "Marta Reed")
    sheet = marta.url
    for line in ("Discredited 0 → 1", "Threats 5 → 6"):
        marta.goto(sheet)
        follow(marta.locator(".biography li", has_text=line), "The Parish Meeting")
        assert marta.url.startswith(f"{scene}e/")


def test_a_large_worlds_people_are_found_by_typing(launch, browse):
    site = launch("demo", "--world", "1")
    world, gm = site.demo["worlds"]["1"], browse(site)
    gm.goto("/accounts/login/")
    gm.fill("input[name=login]", world["gm"])
    gm.fill("[name=password]", site.demo["password"])
    gm.keyboard.press("Enter")
    gm.wait_for_load_state()
    shows(gm, "Your move")

    gm.goto(f"{world['campaign']}scenes/new/")
    gm.get_by_label("Hero 1", exact=True).check()
    gm.get_by_label("Find by name").fill("hero 99")
    gm.get_by_label("Hero 99").check()
    expect(gm.get_by_label("Hero 1", exact=True)).to_be_checked()
    expect(gm.locator("[name=stakes-0-character]")).to_contain_text("Hero 99")

    gm.goto(world["scene"])
    connected(gm)
    open_pen(gm, "whisper")
    gm.locator(".for-whisper summary").click()
    gm.locator("[name=find_whisper_to]").fill("world1-29")
    gm.locator("#whisper_to").get_by_label("world1-29").check()
    shows(gm, "world1-29", "#whisper_to label:has(:checked)")
    gm.get_by_label("Add an NPC to that list").fill("stranger 10")
    gm.get_by_label("Post as").select_option(label="Stranger 10")
    gm.locator(BODY).press_sequentially("@world1-28")
    shows(gm, "@world1-28", "#composer .names")
