"""A whole conflict on a phone's screen, by a player with no mouse and one with no script."""

from playwright.sync_api import expect

from tests.browser.helpers import PHONE, connected, press, shows


def tab_to(page, selector):
    for _ in range(60):
        if page.evaluate("(wanted) => document.activeElement.matches(wanted)", selector):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {selector}")


def move_by_keys(page, name, *texts):
    expect(page.locator(f"form[name={name}].current")).to_be_attached()
    tab_to(page, "#next-move")
    page.keyboard.press("Enter")
    for field, text in texts:
        tab_to(page, f"[name={field}]")
        page.keyboard.type(text)
    tab_to(page, f"form[name={name}] .main")
    page.keyboard.press("Enter")
    # Not on the next move: a second Enter must not make it.
    expect(page.locator("#next")).to_be_focused()


def test_a_conflict_by_keyboard_alone_and_without_javascript(demo, browse):
    scene, gm = demo.demo["wind"]["scene"], demo.play_as("ferryman")
    gm.submit(f"{scene}?open=call_off-0-0", "call_off")
    gm.submit(f"{scene}?open=start-0-0", "start", about="Ice", heroes=[1, 2], tempo="combo", need=4)
    keys = browse(demo, "marta", **PHONE)
    plain = browse(demo, "osip", java_script_enabled=False, **PHONE)
    keys.goto(scene)
    connected(keys)

    move_by_keys(keys, "declare", ("goal", "Across"), ("intention", "Rows"))
    plain.goto(scene)
    plain.click("#next-move")
    plain.get_by_label("Goal").fill("Across")
    plain.get_by_label("Intention").fill("Prays")
    press(plain, "Declare")
    demo.script([1, 9, 9], [1, 1, 1])
    # Another player's move redraws the region that holds the focus.
    expect(keys.locator("form[name=roll].current")).to_be_attached()
    keys.evaluate("new Promise(requestAnimationFrame)")
    expect(keys.locator("#next")).to_be_focused()
    move_by_keys(keys, "roll")
    shows(keys, "Seafaring", "#announcer")
    plain.reload()
    press(plain, "Roll")

    gm.submit(scene, "terms", need=4)
    plain.goto(scene)
    plain.get_by_role("textbox", name="What happens?").fill("The floe passes.")
    plain.get_by_label("Intention").fill("Prays louder")
    press(plain, "Narrate and declare")
    shows(keys, "The floe passes.", "#entries")
    move_by_keys(keys, "declare", ("intention", "Rows on"))
    demo.script([1, 1, 9], [1, 1, 9])
    plain.reload()
    press(plain, "Roll")
    move_by_keys(keys, "roll")
    move_by_keys(keys, "narrate", ("body", "We are across."))
    plain.reload()
    shows(plain, "The conflict is won.", "#entries")
    shows(plain, "We are across.", "#entries")
