"""The table as a TV shows it, where nobody can scroll."""

import io
import re

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.crowd import LONG_POST, crowded_scene
from tests.browser.helpers import connected

SCREENS = ((1280, 720), (1920, 1080), (3840, 2160))

# Lines on a box's other pages are left out. Everything else must be wholly in sight, and alone.
FAULTS = """() => {
    const faults = [], shown = [], slack = innerHeight / 240;
    const inside = (one, all) => one.left >= all.left - slack && one.right <= all.right + slack
        && one.top >= all.top - slack && one.bottom <= all.bottom + slack;
    function note(name, rect, element) {
        const box = element.closest("[data-pages]")?.getBoundingClientRect();
        if (!rect.width || (box && (rect.left >= box.right || rect.right <= box.left))) return;
        if (!inside(rect, new DOMRect(0, 0, innerWidth, innerHeight))) faults.push(`off: ${name}`);
        if (box && !inside(rect, box)) faults.push(`clipped: ${name}`);
        shown.push([name, rect]);
    }
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const { currentNode: text } = texts, range = new Range(), name = text.data.trim();
        range.selectNode(text);
        const lines = name ? [...range.getClientRects()] : [];
        if (text.parentElement.closest(".avatar, .die") || !lines.length) continue;
        const size = parseFloat(getComputedStyle(text.parentElement).fontSize);
        if (size < innerHeight / 72) faults.push(`too small: ${name}`);
        for (const line of lines) note(name.slice(0, 30), line, text.parentElement);
    }
    for (const mark of document.querySelectorAll(".avatar, .die, .pips, .qr"))
        note(mark.className, mark.getBoundingClientRect(), mark);
    for (const [place, [name, a]] of shown.entries())
        for (const [other, b] of shown.slice(place + 1))
            if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > slack
                && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > slack)
                faults.push(`overlap: ${name} and ${other}`);
    for (const box of document.querySelectorAll("[data-folio] > [data-pages]:not(.prose)"))
        faults.push(`needs pages: ${box.id}`);
    return faults;
}"""

IN_VIEW = """(word) => {
    const box = document.querySelector(".words .prose"), text = box.lastElementChild.lastChild;
    const range = new Range();
    range.setStart(text, text.data.indexOf(word));
    range.setEnd(text, text.length);
    const [rect, all] = [range, box].map((each) => each.getBoundingClientRect());
    return rect.left >= all.left - 1 && rect.right <= all.right + 1
        && rect.bottom <= all.bottom + 3;
}"""


def open_table(browse, server, address, size=SCREENS[0], **options):
    table = browse(server, width=size[0], height=size[1], reduced_motion="reduce", **options)
    table.clock.install()
    table.add_init_script("AbortSignal.timeout = undefined")  # Or a leap in time would end a fetch.
    table.goto(address)
    connected(table)
    return table


def test_twelve_heroes_eight_checks_and_a_long_post_can_all_be_read(launch, browse):
    server = launch("demo", OPENPHASE_PUBLIC_URL="http://tv.example.org:8000")
    game = server.demo["enigma"]
    gm, scene, heroes = crowded_scene(server, game, 12)
    assert len(LONG_POST) > 2950
    gm.submit(scene, "post", body=LONG_POST)
    gm.submit(f"{scene}?open=call-0-0", "call", heroes=heroes[:8])
    for size, language in zip(SCREENS, ("ru", "en", "ru"), strict=True):
        table = open_table(browse, server, f"{game['table']}?language={language}", size)
        counts = [table.locator(part).count() for part in (".seats li", ".pending", ".qr")]
        assert counts == [12, 8, 1]
        seconds = 0
        while not table.evaluate(IN_VIEW, "Lastword"):
            assert table.evaluate(FAULTS) == []
            table.clock.fast_forward(10_000)
            seconds += 10
            assert seconds < 400
        assert seconds > 100  # Nobody reads 3,000 characters much faster.
        table.clock.fast_forward(600_000)
        assert table.evaluate(IN_VIEW, "Lastword")
        assert table.evaluate(FAULTS) == []
        table.close()


def test_a_step_of_twelve_and_a_scene_of_one_fit_too(demo, browse):
    game = demo.demo["wind"]
    demo.play_as(game["gm"]).submit(f"{game['scene']}?open=call_off-0-0", "call_off")
    gm, scene, _heroes = crowded_scene(demo, game, 12)
    gm.submit(f"{game['campaign']}screens/", "evening", in_person="on")
    gm.submit(f"{scene}remote/", "start", tempo="combo")
    gm.submit(f"{scene}remote/", "terms", need=20)
    demo.script(*[[9, 9, 9]] * 12)
    for kind, count in (("declare", 12), ("roll", 11)):
        for form in [f for f in gm.page(f"{scene}remote/").forms if f.name == kind][:count]:
            skills = f"SELECT name FROM games_skill WHERE character_id = {form.fields['seat'][0]}"
            gm.send(form, skill=demo.sql(skills)[0][0])
    table = open_table(browse, demo, f"{game['table']}?language=ru")
    assert table.locator(".counted .roll").count() == 11
    assert table.evaluate(FAULTS) == []
    crowded_scene(demo, game, 1, title="A title of no little length " * 4)
    expect(table.locator(".seats li")).to_have_count(1)
    assert table.evaluate(FAULTS) == []


def test_a_new_post_starts_on_its_first_page_and_a_roll_turns_none_back(demo, browse):
    game = demo.demo["wind"]
    marta = demo.play_as("marta")
    marta.submit(game["scene"], "post", body=LONG_POST)
    table = open_table(browse, demo, game["table"])
    words = table.locator(".words")
    table.clock.fast_forward(60_000)
    expect(words).to_have_attribute("data-folio", re.compile("^2 /"))
    demo.script([1, 2, 9])
    marta.submit(game["scene"], "roll")
    expect(table.locator(".counted .roll")).to_have_count(1)
    expect(words).to_have_attribute("data-folio", re.compile("^2 /"))
    marta.submit(game["scene"], "post", body=f"Again. {LONG_POST}")
    expect(words).to_have_attribute("data-folio", re.compile("^1 /"))


def test_the_qr_code_can_be_read_off_the_screen(launch, browse):
    server = launch("demo", OPENPHASE_PUBLIC_URL="http://games.example.org:8000")
    game = server.demo["wind"]
    for size in SCREENS:
        screen = Image.open(
            io.BytesIO(open_table(browse, server, game["table"], size).screenshot())
        )
        found = [code.text for code in zxingcpp.read_barcodes(screen)]
        assert found == [f"http://games.example.org:8000{game['scene']}"]


def test_the_overlay_is_clear_but_for_the_rolls_and_the_tally(demo, browse):
    game = demo.demo["wind"]
    overlay = open_table(browse, demo, f"{game['table']}overlay/")
    demo.script([1, 2, 9])
    demo.play_as("marta").submit(game["scene"], "roll")
    expect(overlay.locator(".counted .roll")).to_have_count(1)
    said = " ".join(overlay.inner_text("body").split())
    assert said == "Rolls Heroes The toll keeper Successes: 2 of 3 Marta Reed 1 2 9 2 successes"
    alpha = Image.open(io.BytesIO(overlay.screenshot(omit_background=True))).getchannel("A")
    left, _top, _right, bottom = alpha.getbbox()
    assert (left > 800, bottom < 300) == (True, True)


@pytest.mark.parametrize("function", ["light-dark", "color-mix"])
def test_an_old_browser_shows_the_same_colours(demo, browse, function):
    colours = """() => [...document.querySelectorAll(".avatar, .speaker, .pips, .tag, path, .die")]
        .map(getComputedStyle).map((s) => [s.color, s.backgroundColor, s.borderColor, s.fill])"""

    def without_function(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=answer.text().replace(f"{function}(", "unknown("))

    demo.play_as("marta").submit(demo.demo["wind"]["scene"], "roll")
    table = open_table(browse, demo, demo.demo["wind"]["table"])
    modern = table.evaluate(colours)
    table.route("**/*.css", without_function)
    table.reload()
    assert table.evaluate(colours) == modern
