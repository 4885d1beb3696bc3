"""A game of the GM's own, from its rules to a round."""

import re

from playwright.sync_api import expect

from tests.browser.helpers import (
    PHONE,
    connected,
    follow,
    open_move,
    open_pen,
    press,
    shows,
    unfold,
    write,
)


def write_rules(gm):
    gm.goto("/c/new/")
    gm.get_by_label("Title").fill("Night Work")
    gm.get_by_role("radio", name="Homebrew").check()
    gm.get_by_role("radio", name="Highest die").check()
    press(gm, "Start the campaign")
    follow(gm, "Edit the rules")
    gm.get_by_role("link", name="Edit", exact=True).click()
    press(gm, "Add a track")
    expect(gm.locator("[name=tracks-0-name]")).to_be_focused()
    gm.keyboard.type("Stress")
    press(gm, "Save")
    follow(gm, "Add a check")
    gm.fill("[name=name]", "Resist")
    gm.fill("[name=outcomes-0-high]", "2")
    shows(gm, "no outcome covers exactly 3", "#outlook")
    gm.fill("[name=outcomes-1-low]", "3")
    shows(gm, "55.6%", "#outlook")
    gm.get_by_text("Effects", exact=True).first.click()
    press(gm, "Add an effect")
    gm.select_option("[name=outcomes-0-effects-0-track]", "Stress")
    gm.fill("[name=outcomes-0-effects-0-by]", "2")
    gm.fill("[name=outcomes-0-text]", "Choose:\ncough\nfaint")
    press(gm, "Save")
    shows(gm, "Stress +2")
    return gm.url.partition("rules/")[0]


def join(server, gm, home, name, hero, force):
    gm.submit(f"{home}members/", "invite")
    player = server.play_as(name)
    invite = server.sql("SELECT token FROM games_invite ORDER BY id DESC")[0][0]
    player.submit(f"/join/{invite}/")
    form = player.page(f"{home}characters/new/").form("sheet")
    stat = next(field for field in form.fields if re.fullmatch(r"stat\d+", field))
    player.submit(f"{home}characters/new/", "sheet", name=hero, **{stat: force})
    [(pk,)] = server.sql("SELECT max(id) FROM games_character")
    gm.submit(f"/characters/{pk}/", "decide", agree=1)
    return pk


def declare(page, intention, odds):
    open_move(page)
    form = page.locator("form[name=declare]")
    form.get_by_label("Intention").fill(intention)
    form.locator("[name=check]").select_option(label="Resist")
    expect(form).to_contain_text(odds)
    return form


def test_a_gm_writes_the_rules_and_plays_a_round_with_a_clock_on_the_table(demo, browse):
    gm, master = browse(demo, "fence"), demo.play_as("fence")
    home = write_rules(gm)
    heroes = [join(demo, master, home, *who) for who in (("ida", "Wren", 0), ("remy", "Ox", 2))]
    scene = master.submit(f"{home}scenes/new/", title="The vault", place="Bank", cast=heroes)
    master.submit(f"{home}screens/", "screen")
    token = demo.sql("SELECT token FROM games_screen ORDER BY id DESC")[0][0]
    wren, ox, table = browse(demo, "ida", **PHONE), browse(demo, "remy"), browse(demo)
    for page, url in ((gm, scene), (wren, scene), (ox, scene), (table, f"/table/{token}/")):
        page.goto(url)
        connected(page)

    unfold(gm, "Add…")
    follow(gm, "Set a clock")
    gm.get_by_label("What draws near").fill("The alarm")
    press(gm, "Save")
    expect(table.locator(".dial path")).to_have_count(6)
    follow(gm, "Begin a round")
    gm.get_by_label("The situation").fill("The gas begins to hiss.")
    press(gm, "Begin a round")
    shows(table, "The gas begins to hiss.")

    form = declare(wren, "Holds her breath.", "the lower of two")
    form.get_by_label("Roll for me").uncheck()
    press(wren, "Declare")
    expect(ox.locator(".step.live")).to_contain_text("Holds her breath.")
    demo.script([6, 6], [6, 2])
    declare(ox, "Kicks the pipe shut.", "2.8%")
    press(ox, "Declare")
    shows(wren, "= 6 · Critical success")
    open_move(wren)
    press(wren, "Roll")
    shows(ox, "= 2 · Bad outcome")
    assert ox.locator(".step .outcome-text", has_text="cough").inner_text().count("\n") == 2
    shows(table, "Stress 2/6")

    press(gm, "The alarm: fill a segment")
    for page in (table, wren):
        expect(page.locator("#dials .filled")).to_have_count(1)
    write(gm, "Wren folds up quietly.")
    shows(table, "Wren folds up quietly.")


def test_dice_are_read_back_as_they_are_typed_and_a_named_roll_is_a_tap(demo, browse):
    game, ida = demo.demo["homebrew"], demo.play_as("ida")
    [(hero,)] = demo.sql("SELECT id FROM games_character WHERE name = 'Ida Quill'")
    ida.submit(f"/characters/{hero}/rolls/", name0="Knife", formula0="d4+Stealth")
    page = browse(demo, "ida", **PHONE)
    page.goto(game["scene"])
    open_pen(page, "roll")
    page.fill("#composer [name=roll]", "2d20kl")
    shows(page, "keep the lowest 1", "#readings")
    page.fill("#composer [name=roll]", "2d20kl luck")
    press(page, "Knife")
    shows(page, "1d4+2[Stealth]", "#readings")
    demo.script([3, 19], [4])
    press(page, "Send")
    shows(page, "= 6", "#entries")
    expect(page.locator("#readings .reading")).to_have_count(0)
