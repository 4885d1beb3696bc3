from playwright.sync_api import expect

from tests.browser.helpers import follow, open_more, open_move, press, shows


def test_a_clue_with_the_gm_offline_and_effort_that_returns_only_with_a_new_case(demo, browse):
    vera, anton = browse(demo, "vera", width=390, height=844), browse(demo, "anton")
    open_more(vera)
    follow(vera, "Look for clues")
    vera.get_by_label("What are you looking for?").fill("Whose hand is it?")
    press(vera, "Examine")
    shows(vera, "left-handed")
    assert "left-handed" not in anton.content()
    vera.get_by_text("Share with everyone").first.click()
    press(vera, "Yes, do it")
    shows(anton, "left-handed")

    demo.script([1, 1, 1, 1, 4, 2])
    open_move(vera)
    vera.get_by_label("3 effort").check()
    press(vera, "Roll")
    shows(anton, "2 dice + 1 helper + 3 effort = 6")
    shows(vera, "Yours to tell: the success")

    gm = browse(demo, "observer")
    follow(gm, "Call for a check")
    gm.get_by_role("group", name="Who rolls").get_by_label("Vera").check()
    press(gm, "Call for a check")
    expect(vera.locator("form[name=roll] [name=effort]")).to_have_count(1)
    follow(gm, "The Six O'Clock Report")
    follow(gm, "Begin a new investigation")
    gm.get_by_label("Title").fill("The thaw")
    press(gm, "Begin")
    expect(vera.locator("form[name=roll] [name=effort]")).to_have_count(4)
