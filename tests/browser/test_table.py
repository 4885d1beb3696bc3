from playwright.sync_api import expect

from tests.browser.helpers import PHONE, connected, press, shows, write

KEEP_SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(url) { super(url); window.socket = this; }
}"""


def open_table(browse, server):
    table = browse(server, width=1920, height=1080)
    table.add_init_script(KEEP_SOCKETS)
    table.goto(server.demo["wind"]["table"])
    connected(table)
    return table


def test_moderation_shows_at_once_on_a_players_page_and_the_table(demo, browse):
    table, marta, gm = (
        open_table(browse, demo),
        browse(demo, "marta"),
        browse(demo, "ferryman", width=390),
    )
    marta.goto(f"{demo.demo['wind']['campaign']}scenes/new/")
    marta.get_by_label("Title").fill("The far bank")
    marta.get_by_label("Place").fill("Overwater")
    press(marta, "Send to the GM")
    connected(marta)
    gm.goto("/admin/")
    press(gm, "Approve")
    shows(marta, "The scene begins")
    shows(table, "The far bank")
    write(marta, "Something unkind")
    shows(table, "Something unkind")
    gm.goto("/admin/games/entry/")
    gm.get_by_role("link", name="Something unkind").click()
    press(gm, "Hide the post")
    gm.get_by_label("Reason").fill("Be kind")
    press(gm, "Hide the post")
    shows(marta, "Be kind")
    expect(table.locator("main")).not_to_contain_text("Something unkind")


def test_the_table_outlasts_a_restart_and_a_normal_close_until_it_is_revoked(demo, browse):
    table, marta, scene = (
        open_table(browse, demo),
        demo.play_as("marta"),
        demo.demo["wind"]["scene"],
    )
    table.evaluate("() => window.socket.close(1000)")
    marta.submit(scene, "post", body="After the close")
    shows(table, "After the close")
    demo.kill()
    expect(table.locator("#offline")).to_be_visible()
    demo.start()
    marta.submit(scene, "post", body="After the restart. " + "A very long post. " * 2000)
    shows(table, "After the restart")
    assert table.evaluate("() => document.documentElement.scrollHeight") == 1080
    expect(table.locator("#offline")).to_be_hidden()
    gm = demo.play_as("ferryman")
    gm.send(
        next(
            f
            for f in gm.page(f"{demo.demo['wind']['campaign']}screens/").forms
            if "revoke" in f.action
        )
    )
    expect(table.locator("body")).to_have_text("This link has been revoked.")


def test_rolls_that_arrive_together_play_in_turn(demo, browse):
    table, scene = open_table(browse, demo), demo.demo["wind"]["scene"]
    table.evaluate("""() => {
        window.stages = [];
        const note = ({ target }) => target.dataset.stage && stages.push(target.dataset.stage);
        new MutationObserver((changes) => changes.forEach(note))
            .observe(document.body, { subtree: true, attributeFilter: ["data-stage"] });
    }""")
    demo.script([1, 2, 10], [1, 8, 9])
    for name in ("marta", "osip"):
        demo.play_as(name).submit(scene, "roll")
    shows(table, "Successes: 2 of 3")
    assert table.evaluate("() => stages") == [
        "tumble",
        "hits",
        "tens",
        "verdict",
        "tumble",
        "hits",
        "verdict",
    ]


def test_a_tv_outlasts_a_restart_while_it_shows_its_code(demo, browse):
    tv = browse(demo)
    tv.goto("/tv/")
    code = tv.inner_text(".code")
    with tv.expect_event("requestfailed"):
        demo.kill()
    demo.start()
    demo.play_as("ferryman").submit(f"{demo.demo['wind']['campaign']}screens/", "pair", text=code)
    shows(tv, "Black Water")


def test_with_no_wake_lock_a_tiny_video_keeps_the_screen_on(demo, browse):
    table = browse(demo)
    table.add_init_script("delete Navigator.prototype.wakeLock")
    table.goto(demo.demo["wind"]["table"])
    expect(table.locator("video")).to_have_js_property("paused", False)
    expect(table.locator("video")).to_have_js_property("videoWidth", 2)


def test_sound_is_off_at_first_and_needs_no_file(demo, browse):
    table, scene = browse(demo, reduced_motion="no-preference"), demo.demo["wind"]["scene"]
    table.add_init_script("""window.notes = 0;
        window.OscillatorNode = class extends OscillatorNode {
            start(at) { window.notes += 1; super.start(at); }
        }""")
    table.goto(demo.demo["wind"]["table"])
    connected(table)
    demo.script([9, 9, 9], [9, 9, 9])
    for count, name in enumerate(("marta", "osip"), 1):
        demo.play_as(name).submit(scene, "roll")
        expect(table.locator(".counted .roll")).to_have_count(count)
        assert bool(table.evaluate("() => notes")) == (name == "osip")
        press(table, "Sound")


def test_a_handout_goes_on_the_table_and_comes_off(demo, browse):
    table, gm = open_table(browse, demo), browse(demo, "ferryman", **PHONE)
    gm.goto(f"{demo.demo['wind']['campaign']}screens/")
    gm.get_by_label("What to show").select_option(index=1)
    press(gm, "Look at it first")
    press(gm, "Show it")
    shows(table, "The abbot's letter")
    expect(table.locator(".exhibit img")).to_have_js_property("naturalWidth", 700)
    press(gm, "Take it off")
    expect(table.locator(".exhibit")).to_have_count(0)
