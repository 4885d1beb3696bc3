"""From an empty folder to a second site, with everything done in the browser."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests import chat_services
from tests.browser.helpers import PHONE, follow, press, shows
from tests.cast import PASSWORD
from tests.mailbox import SMTP_PASSWORD, Mailbox
from tests.server import Remote, eventually


@pytest.fixture
def outside(tmp_path):
    """A mail server and a Bot API, and the variables by which a site finds and trusts them."""
    box = Mailbox()
    box.start_guarded(tmp_path / "ca.pem")
    with chat_services.running(chat_services.BotApi) as bot:
        env = {"SSL_CERT_FILE": str(tmp_path / "ca.pem"), "OPENPHASE_TELEGRAM_API": bot.url}
        yield box, bot, env
    box.server.stop()


def fill(page, **typed):
    for name, text in typed.items():
        page.fill(f"input[name={name}]", str(text))


def first_page(server):
    return eventually(lambda: re.search(r"/setup/\w+/", server.log))[0]


def set_up(owner, box):
    fill(owner, username="keeper", password1=PASSWORD, password2=PASSWORD)
    press(owner, "Create the account")
    fill(owner, name="The Lantern")
    press(owner, "Save")
    fill(owner, host="127.0.0.1", port=box.port, user="games@example.org")
    fill(owner, password="a wrong one", own_password=PASSWORD)
    press(owner, "Test and save")
    shows(owner, "refused the user or the password")
    fill(owner, password=SMTP_PASSWORD)  # The owner's own has stayed in its field.
    press(owner, "Test and save")
    shows(owner, "Mail works")
    fill(owner, token="42:token", own_password=PASSWORD)
    press(owner, "Test and save")
    shows(owner, "The site's bot is @phase_bot")


def test_an_owner_sets_up_invites_backs_up_and_moves(launch, browse, outside, tmp_path):
    box, bot, env = outside
    site = launch("serve", folder=tmp_path / "first", **env)
    owner, player = browse(site), browse(site, **PHONE)
    owner.goto(first_page(site))
    set_up(owner, box)
    assert box.letters[0]["Subject"] == "A test from The Lantern"
    fill(owner, title="Lanterns")
    press(owner, "Start the campaign")
    press(owner, "Make an invite link")
    player.goto(owner.get_by_label("Link").input_value())
    follow(player, "Create an account")
    fill(player, username="ada", password1=PASSWORD)
    press(player, "Create the account")
    player.wait_for_selector("[name=name]")

    gm = Remote(site.url).sign_in("keeper", PASSWORD)
    scene = gm.submit("/c/1/scenes/new/", title="The bank", body="A lantern swings.")
    ada = str(site.sql("SELECT id FROM games_user WHERE username = 'ada'")[0][0])
    gm.submit(scene, "post", body="Who goes there?", awaits=ada)
    player.goto(scene)
    press(player, "In Telegram")
    code = player.get_by_role("link", name="Open Telegram").get_attribute("href").split("=")[1]
    start = {"text": f"/start {code}", "chat": {"id": 7, "type": "private"}}
    bot.updates = [{"update_id": 1, "message": start}]
    eventually(lambda: bot.messages)
    follow(player, "Back to the game")
    shows(player, "Who goes there?")
    expect(player.locator("form[name=hear]")).to_have_count(0)
    player.close()  # What is read on an open page is not sent.
    gm.submit(scene, "post", body="Speak, @ada")
    eventually(lambda: "Speak, " in bot.messages[-1]["text"])

    owner.goto("/admin/site/backups/")
    fill(owner, own_password=PASSWORD)
    with owner.expect_download() as download:
        press(owner, "Download")
    download.value.save_as(archive := tmp_path / download.value.suggested_filename)
    site.kill()

    # Small pieces, so that this backup takes several.
    second = launch("serve", folder=tmp_path / "second", OPENPHASE_UPLOAD_BYTES="8192", **env)
    owner, calls = browse(second, **PHONE), len(bot.calls)
    owner.goto(first_page(second))
    owner.set_input_files("[name=files]", archive)
    press(owner, "Restore the site")
    owner.wait_for_selector("[name=login]", timeout=90_000)
    fill(owner, login="keeper", password=PASSWORD)
    press(owner, "Sign in")
    shows(owner, "This site is a restored copy")
    Remote(second.url).sign_in("keeper", PASSWORD).submit(scene, "post", body="We moved, @ada")
    time.sleep(3)  # Each channel's duty runs every two seconds.
    assert (len(bot.calls), len(box.letters)) == (calls, 1)
    press(owner, "This is the real site")
    eventually(lambda: "We moved, " in bot.messages[-1]["text"])
    assert "Traceback" not in site.log + second.log
