"""From an empty site to everyone's first post, counting the screens and what must be filled in."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import PHONE, connected, follow, press, shows, write
from tests.cast import PASSWORD

# A choice that comes ready made asks nothing of a newcomer.
MUST_BE_FILLED = """() => [...document.querySelectorAll("main :required:invalid")]
    .filter((field) => field.checkVisibility() && field.form !== document.forms.restore)
    .map((field) => field.name)"""


class Journey:
    def __init__(self, page):
        self.page, self.screens, self.required = page, [], []
        page.on("load", self.note_screen)

    def note_screen(self, page):
        if (path := urlsplit(page.url).path) not in self.screens[-1:]:
            self.screens.append(path)

    def fill(self, **typed):
        self.page.wait_for_selector(f"[name={next(iter(typed))}]")
        self.required += self.page.evaluate(MUST_BE_FILLED)
        for name, text in typed.items():
            self.page.fill(f"[name={name}]", text)


@pytest.mark.parametrize("game", ["wind", "homebrew"])
def test_a_gm_posts_on_the_fourth_screen_and_a_player_on_the_fifth(launch, browse, game):
    site = launch("serve")
    gm, player = (Journey(browse(site, **PHONE)) for _person in range(2))
    gm.page.goto(re.search(r"/setup/\w+/", site.log)[0])
    gm.fill(username="keeper", password1=PASSWORD, password2=PASSWORD)
    press(gm.page, "Create the account")
    follow(gm.page, "Go straight to a campaign")
    gm.fill(title="Lanterns")
    gm.screens.remove("/admin/site/settings/")  # Only a site's owner gets the wizard.
    gm.page.check(f"[name=ruleset][value={game}]")
    expect(gm.page.locator("[name=preset]").first).to_be_visible(visible=game == "homebrew")
    press(gm.page, "Start the campaign")
    press(gm.page, "Make an invite link")
    invitation = urlsplit(gm.page.get_by_label("Link").input_value()).path
    follow(gm.page, "New scene")
    gm.fill(title="The far bank", body="A lantern swings on the far bank.")
    before_the_post = list(gm.screens)
    press(gm.page, "Create the scene")
    shows(gm.page, "A lantern swings", "[data-kind=post]")
    assert len(before_the_post) == 4
    assert gm.required == ["username", "password1", "password2", "title", "title"]
    gm.page.goto(before_the_post[2])
    connected(gm.page)
    expect(gm.page.locator("#first-steps .done")).to_have_count(1)

    player.page.goto(invitation)
    shows(player.page, "a move every 2 days")
    follow(player.page, "Create an account")
    player.fill(username="ada", password1=PASSWORD)
    press(player.page, "Create the account")
    player.fill(name="Ada")
    if game == "wind":
        press(player.page, "Start from a sample")
        shows(player.page, "Points spent: 22 of 30")
    press(player.page, "Send to the GM")
    shows(player.page, "Your sheet is with the GM")
    connected(player.page)

    expect(gm.page.locator("#first-steps .done")).to_have_count(2)
    follow(gm.page, "Look it over")
    press(gm.page, "Approve")
    player.page.locator(".tile", has=player.page.locator(".tag.turn")).click()
    connected(player.page)
    write(player.page, "Ada waves back.")
    assert len(player.screens) == 5
    assert player.required == ["username", "password1", "name"]
    gm.page.goto(before_the_post[2])
    expect(gm.page.locator("#first-steps")).to_have_count(0)
    shows(gm.page, "Moving", "#health")
