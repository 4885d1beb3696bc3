"""Ordinary prose play: turns, reactions and remarks."""

from playwright.sync_api import expect

from tests.browser.helpers import BODY, PHONE, connected, follow, open_pen, press, shows, write
from tests.browser.test_plain_play import tab_to

HEROES = {"marta": "Ada", "osip": "Ben", "lark": "Cleo"}


def bring_in(demo, gm, home, player, hero):
    """Gives the new hero's id."""
    gm.submit(f"{home}members/", "invite")
    [(token,)] = demo.sql("SELECT token FROM games_invite ORDER BY id DESC LIMIT 1")
    player.submit(f"/join/{token}/", "join")
    player.submit_sample(home, name=hero)
    [(pk,)] = demo.sql("SELECT max(id) FROM games_character")
    gm.submit(f"/characters/{pk}/", "decide", agree="1")
    return pk


def new_game(demo):
    """A campaign with every setting as it comes."""
    gm = demo.play_as("conductor")
    home = gm.submit("/c/new/", title="Lanterns", ruleset="wind")
    cast = [bring_in(demo, gm, home, demo.play_as(name), hero) for name, hero in HEROES.items()]
    return gm.submit(f"{home}scenes/new/", title="The far bank", place="A ferry", cast=cast)


def test_three_turns_of_prose_with_a_pass_and_a_missed_deadline(demo, browse):
    scene = new_game(demo)
    pages = {name: browse(demo, name, **PHONE) for name in ("conductor", *HEROES)}
    gm, marta, osip, lark = pages.values()
    inboxes = {name: page.context.new_page() for name, page in pages.items()}
    for name, page in pages.items():
        for tab, address in ((inboxes[name], "/inbox/"), (page, scene)):
            tab.goto(address)
            connected(tab)

    def awaited(*names):
        for name, inbox in inboxes.items():
            moves = inbox.locator("#moves a", has_text="The far bank")
            expect(moves).to_have_count(int(name in names))

    awaited("conductor")
    write(gm, "The lamp goes out. What do you do?")
    awaited(*HEROES)
    shows(inboxes["marta"], "The lamp goes out. What do you do?", "#moves")
    shows(marta, "you", "#turn")
    write(marta, "She cuts the stern line.")
    write(osip, "He prays.")
    awaited("lark")
    press(lark, "Pass")
    awaited("conductor")

    write(gm, "The cable begins to hum.")
    awaited(*HEROES)
    write(marta, "She holds on.")
    write(lark, "Lark sings.")
    awaited("osip")
    now = "now()" if "DATABASE_URL" in demo.env else "datetime('now')"
    demo.sql(f"UPDATE games_wait SET due = {now}, alarm = {now} WHERE subject = 'Ben'")
    awaited("conductor")
    shows(gm, "Ben passes the turn", "#entries")

    open_pen(gm)
    gm.locator("#next-up").get_by_label("Cleo").uncheck()
    write(gm, "A voice calls to Ada and Ben.")
    awaited("marta", "osip")
    for page in (osip, marta):
        write(page, "Who is there?")
    awaited("conductor")
    open_pen(gm)
    expect(gm.locator("#next-up :checked")).to_have_count(3)


def test_reactions_and_remarks_come_live_and_disturb_nothing(demo, browse):
    nina, felix = browse(demo, "nina", **PHONE), browse(demo, "felix")
    for page in (nina, felix):
        connected(page)
    felix.fill(BODY, "Half written")
    hers, his = (page.locator(".post.narrator").first for page in (nina, felix))
    follow(hers, "React")
    press(hers, "Bravo")
    expect(his.get_by_role("button", name="Bravo, 1: nina")).to_have_attribute(
        "aria-pressed", "false"
    )
    his.get_by_role("button", name="Bravo").click()
    expect(hers.get_by_role("button", name="Bravo, 2: nina, felix", pressed=True)).to_be_visible()

    follow(hers, "What to do with this post")
    follow(hers, "Remark")
    expect(nina.locator("[name=ooc]")).to_be_focused()
    nina.keyboard.type("what a lamp")
    press(nina, "Send")
    for post in (hers, his):
        expect(post.locator("+ .ooc")).to_contain_text("what a lamp")
    expect(felix.locator(BODY)).to_have_value("Half written")
    shows(felix, "Nina Orlo", "#turn")


def test_a_remark_does_not_send_an_unfinished_post(demo, browse):
    nina = browse(demo, "nina")
    connected(nina)
    nina.fill(BODY, "Half written")
    post = nina.locator(".post.narrator").first
    follow(post, "What to do with this post")
    follow(post, "Remark")
    nina.wait_for_url("**/remark/")
    nina.get_by_label("Out of character").fill("what a lamp")
    press(nina, "Send")
    expect(post.locator("+ .ooc")).to_contain_text("what a lamp")
    expect(nina.locator(BODY)).to_have_value("Half written")
    shows(nina, "you", "#turn")


def test_words_written_before_choosing_a_check_become_its_intention(demo, browse):
    gm, scene = demo.play_as("fence"), demo.demo["homebrew"]["scene"]
    gm.submit(f"{scene}?open=call_off-0-0", "call_off")
    ida = browse(demo, "ida", **PHONE)
    connected(ida)
    open_pen(ida, "roll")
    ida.fill(BODY, "She lifts the key.")
    follow(ida.locator(".checks"), "Stealth")
    expect(ida.locator(".card.current [name=text]")).to_have_value("She lifts the key.")
    ida.click(".card.current .main")
    shows(ida, "She lifts the key.", "#live")
    expect(ida.locator(BODY)).to_have_value("")


def test_a_narrowed_post_leaves_an_open_page(demo, browse):
    nina, felix = browse(demo, "nina"), browse(demo, "felix")
    connected(felix)
    write(nina, "The case is full of diamonds.")
    shows(felix, "diamonds", "#entries")
    post = nina.locator(".post", has_text="diamonds")
    follow(post, "What to do with this post")
    follow(post, "Edit")
    nina.get_by_label("Who reads it").select_option("gm")
    press(nina, "Save")
    expect(felix.locator("#entries")).not_to_contain_text("diamonds")


def test_a_reaction_and_a_pass_by_keyboard_alone(demo, browse):
    nina = browse(demo, "nina", **PHONE)
    connected(nina)
    for selector in (".react", ".menu-items [value=fire]", "#pass button"):
        tab_to(nina, selector)
        nina.keyboard.press("Enter")
        if "fire" in selector:
            expect(nina.get_by_role("button", name="Brilliant, 1: nina")).to_be_visible()
    shows(nina, "the GM", "#turn")


def test_it_all_works_without_javascript(demo, browse):
    nina, gm = (
        browse(demo, name, java_script_enabled=False, **PHONE) for name in ("nina", "conductor")
    )
    nina.get_by_role("button", name="Funny, 2").click()
    follow(nina.locator(".post.narrator").last, "React")
    press(nina, "Bravo")
    expect(nina.locator(".applause[data-users]")).to_have_text(["😂 1", "👏 1"])
    nina.get_by_label("Remark").check()
    nina.get_by_label("Out of character").fill("oh dear")
    press(nina, "Send")
    shows(nina, "oh dear", ".ooc >> nth=-1")
    press(nina, "Pass")
    gm.reload()
    gm.get_by_label("Post as").select_option("new")
    gm.get_by_label("The NPC's name").fill("A guard")
    gm.locator("#next-up").get_by_label("Nina").uncheck()
    gm.fill(BODY, "Papers, Sister.")
    press(gm, "Send")
    shows(gm, "A guard", "#entries")
    expect(gm.locator("#turn .who")).to_have_text(["Felix Dorn"])


def test_four_games_are_on_a_phones_first_two_screens(demo, browse):
    marta = demo.play_as("marta")
    for name, key in (("observer", "enigma"), ("conductor", "freeform"), ("fence", "homebrew")):
        gm, home = demo.play_as(name), demo.demo[key]["campaign"]
        cast = bring_in(demo, gm, home, marta, "Ada")
        scene = gm.submit(f"{home}scenes/new/", title="Far", place="A", cast=cast)
        gm.submit(scene, "post", body="It rains on and on. " * 20)
    page = browse(demo, "marta", **PHONE)
    page.goto("/inbox/")
    expect(page.locator("#moves li")).to_have_count(4)
    last = page.locator("#games li").nth(3).bounding_box()
    assert last["y"] + last["height"] < 2 * PHONE["height"]
