"""A scene in each of Homebrew's five fuller starting points, played on phones."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import (
    PHONE,
    connected,
    follow,
    open_more,
    open_move,
    press,
    shows,
    unfold,
)


class Evening:
    """A new campaign with two heroes and an NPC in a scene, and a phone for each of its people."""

    def __init__(self, server, browse, preset, wren=None, language="en"):
        self.server, self.master = server, server.play_as("fence")
        self.home = self.master.submit(
            "/c/new/", title="Night Work", ruleset="homebrew", preset=preset, language=language
        )
        self.heroes = [self.join("ida", "Wren", wren or {}), self.join("remy", "Ox", {})]
        self.master.submit(f"{self.home}cast/", "npc", text="The clerk")
        self.npc = self.newest("character")
        cast = [*self.heroes, self.npc]
        self.scene = self.master.submit(f"{self.home}scenes/new/", title="The vault", cast=cast)
        self.gm, self.wren, self.ox = (browse(server, n, **PHONE) for n in ("fence", "ida", "remy"))
        for page in (self.gm, self.wren, self.ox):
            self.back(page)

    def newest(self, table):
        return self.server.sql(f"SELECT max(id) FROM games_{table}")[0][0]

    def join(self, name, hero, stats):
        self.master.submit(f"{self.home}members/", "invite")
        player, url = self.server.play_as(name), f"{self.home}characters/new/"
        [(token,)] = self.server.sql("SELECT token FROM games_invite ORDER BY id DESC LIMIT 1")
        player.submit(f"/join/{token}/")
        keys = [
            key for key in player.page(url).form("sheet").fields if re.fullmatch(r"stat\d+", key)
        ]
        player.submit(url, "sheet", name=hero, **{keys[place]: n for place, n in stats.items()})
        self.master.submit(f"/characters/{self.newest('character')}/", "decide", agree=1)
        return self.newest("character")

    def back(self, page):
        page.goto(self.scene)
        connected(page)

    def taps(self, name):
        """Wren taps something on her sheet, which opens its card in the scene."""
        self.wren.goto(f"/characters/{self.heroes[0]}/")
        follow(self.wren, name)
        connected(self.wren)
        return self.wren.locator("form[name=propose].current")


@pytest.fixture
def evening(demo, browse):
    return lambda *args: Evening(demo, browse, *args)


def card(page, name):
    expect(page.locator(f"form[name={name}].current")).to_be_attached()
    open_move(page)
    return page.locator(f"form[name={name}].current")


def test_a_heist(evening):
    night = evening("heist", {0: 2, 1: 1})
    gm, wren, ox = night.gm, night.wren, night.ox
    gm.goto(f"{night.scene}clocks/new/")
    gm.get_by_label("What draws near").fill("The watch")
    press(gm, "Save")
    night.taps("Sneak").get_by_label("What are you trying").fill("Down the chimney.")
    press(wren, "Propose a check")
    form = card(gm, "agree")
    form.get_by_label("Danger").select_option(label="grave")
    unfold(form, "Offer a bonus, at a price")
    form.get_by_label("The price").fill("You leave soot on the ledger.")
    press(gm, "Agree to the check")
    form = card(wren, "roll")
    expect(form).to_contain_text("Danger: grave")
    form.get_by_label("Push yourself").check()
    expect(form).to_contain_text("3d6 · the highest counts")
    form.get_by_label("Take the offer").check()
    expect(form).to_contain_text("4d6 · the highest counts")
    press(wren, "Ask Ox to help")
    night.server.script([5, 2, 3, 1, 1], [4, 1])
    card(ox, "help")
    press(ox, "Lend a hand")
    for line in ("Wren: Stress 0 → 2.", "Ox: Stress 0 → 1.", "“The watch” ticks on: 1 of 6."):
        expect(gm.locator("#entries").get_by_text(line)).to_be_visible()
    night.taps("Toughness")
    press(wren, "Roll")
    shows(ox, "Wren: Stress 2 → 4.")
    open_more(ox)
    press(ox, "Coin: 5")
    shows(gm, "The crew: Coin 2 → 5.")


def test_playbooks_with_a_role_that_the_gm_adds(evening):
    night = evening("playbooks")
    gm, wren = night.gm, night.wren
    gm.goto(f"{night.home}rules/")
    follow(gm, "Add a role")
    gm.get_by_label("Title").fill("The Bard")
    press(gm, "Add a starting value")
    gm.get_by_label("Stat").select_option("Charm")
    gm.get_by_label("Value").fill("3")
    press(gm, "Save")
    follow(gm, "Add a check of its own : The Bard")
    gm.fill("[name=name]", "Sing")
    gm.select_option("[name=stat]", "Charm")
    gm.get_by_text("A list to choose from").last.click()
    gm.fill("[name=outcomes-2-among]", "They weep\nThey pay\nThey dance")
    gm.fill("[name=outcomes-2-pick]", "2")
    gm.get_by_text("Effects", exact=True).last.click()
    gm.locator("#outcomes-2-effects").get_by_role("button", name="Add an effect").click()
    gm.select_option("[name=outcomes-2-effects-0-kind]", "bonus")
    odds, last_field = (gm.locator(each).bounding_box() for each in (".outlook", "#outcomes"))
    assert odds["y"] >= last_field["y"] + last_field["height"]
    press(gm, "Save")
    shows(gm, "+1 on the next roll")

    wren.goto(f"{night.home}characters/new/")
    wren.get_by_role("radio", name="The Bard").check()
    expect(wren.get_by_label("Charm")).to_have_value("3")
    gm.goto(f"/characters/{night.heroes[0]}/edit/")
    gm.get_by_role("radio", name="The Bard").check()
    gm.get_by_label("Charm").select_option("3")
    press(gm, "Save")
    night.server.script([4, 3], [1, 1])
    night.taps("Sing")
    press(wren, "Roll")
    form = card(wren, "pick")
    for line in ("They weep", "They pay"):
        form.get_by_label(line).check()
    form.get_by_label("What happens?").fill("Not a dry eye, nor a shut purse.")
    press(wren, "Choose and tell it")
    for line in ("Wren chooses: They weep · They pay", "Not a dry eye"):
        expect(night.ox.locator("#entries").get_by_text(line)).to_be_visible()
    expect(night.taps("Take a risk")).to_contain_text("Sing: +1")
    press(wren, "Roll")
    shows(night.ox, "Wren: Experience 0 → 1.")


def test_percentile(evening):
    night = evening("percentile")
    wren, ox = night.wren, night.ox
    night.server.script([88], [5], [9], [20])
    night.taps("Face the horror")
    press(wren, "Roll")
    shows(ox, "Wren: Sanity 50 → 45. (1d6: 5)")
    form = night.taps("Contest")
    form.get_by_label("Aimed at").select_option(label="Ox")
    expect(form.get_by_role("button", name="Roll", exact=True)).to_be_visible()
    press(wren, "Roll")
    form = card(ox, "oppose")
    form.get_by_label("Stat").select_option(label="Dodging 25")
    expect(form).to_contain_text("1d100 ≤ 25")
    press(ox, "Agree")
    shows(night.gm, "Wren wins.")


def test_a_ten_sided_pool(evening):
    night = evening("ten_sided", {9: 3})
    form = night.taps("Agility")
    form.get_by_label("Second stat").select_option(label="Stealth 3")
    expect(form).to_contain_text("5d10 · each 7 or more is a hit")
    form.get_by_label("Dig deep").check()
    night.server.script([10, 1, 8, 2, 3], [7])
    press(night.wren, "Roll")
    shows(night.ox, "3 successes · Success")
    expect(night.ox.locator(".die.exploded, .die.canceller")).to_have_count(2)
    shows(night.ox, "Wren: Resolve 4 → 3.")


def test_a_d20_adventure(evening):
    night = evening("adventure")
    gm, wren, ox = night.gm, night.wren, night.ox
    gm.goto(f"{night.scene}?open=start-0-0")
    gm.get_by_label("The situation").fill("The clerk draws a knife.")
    press(gm, "Begin a round")
    shows(wren, "The clerk draws a knife.")
    gm.goto(f"{night.scene}?open=npc_turn-0-{night.npc}")
    gm.get_by_label("Check").select_option(label="Attack")
    gm.get_by_label("Aimed at").select_option(label="Ox")
    expect(gm.locator("form[name=npc_turn]")).to_contain_text("1d20 vs 10")
    press(gm, "Confirm")
    expect(gm.locator("form[name=npc_turn]")).to_have_count(0)
    card(ox, "declare").get_by_label("Intention").fill("Bars the door.")
    press(ox, "Declare")
    form = card(wren, "declare")
    form.get_by_label("Intention").fill("Goes for his wrist.")
    form.locator("[name=check]").select_option(label="Attack")
    expect(form).to_contain_text("only the GM knows")
    night.server.script([3], [18], [11], [20], [2, 3], [14], [4])
    press(wren, "Declare")
    for line in (
        "In order: Wren → The clerk → Ox.",
        "The clerk: Hit points −5.",
        "Hit points 10 → 6",
    ):
        shows(ox, line)
    shows(gm, "The clerk: Hit points 10 → 5.")
    expect(ox.locator("main")).not_to_contain_text("10 → 5")
