import re

from playwright.sync_api import expect

from tests.browser.helpers import PHONE, connected, follow, press, shows, write
from tests.browser.test_accessibility import faults_of
from tests.importing import unzipped
from tests.real_imports import import_over_http
from tests.transfer.sources.files import CHAT, discord, said


def test_a_gm_imports_a_chat_a_player_claims_a_character_and_they_play_on(launch, browse, tmp_path):
    server = launch(OPENPHASE_UPLOAD_BYTES="20000")  # So that the files go in several pieces.
    long = [said(n, "Tom", f"Step {n}.") for n in range(5, 200)]
    for name, messages in (("1.json", long), ("2.json", CHAT)):
        (tmp_path / name).write_bytes(discord(*messages))
    gm = browse(server, "marta")
    gm.goto("/inbox/")
    follow(gm, "Move a game here")
    assert faults_of(gm) == []
    gm.set_input_files("[name=files]", [tmp_path / "1.json", tmp_path / "2.json"])
    press(gm, "Read the files")
    expect(gm.locator("main")).to_contain_text("199 posts", timeout=60_000)
    assert faults_of(gm) == []
    gm.get_by_role("group", name="Keeper").get_by_label("Becomes").select_option("narrator")
    press(gm, "Import")
    expect(gm.locator("h1")).to_have_text("It is all here", timeout=60_000)
    assert faults_of(gm) == []
    link = gm.locator(".claim", has_text="Mira").locator("input[readonly]").input_value()
    gm.locator("main").get_by_role("link", name="harbour").click()

    player = browse(server, **PHONE)
    player.goto(link)
    shows(player, "makes you the player of Mira")
    follow(player, "Create an account")
    player.fill("[name=username]", "mira")
    for field in player.locator("[type=password]").all():
        field.fill("a long enough phrase")
    player.keyboard.press("Enter")
    player.locator("main a[href^='/s/']", has_text="harbour").click()
    connected(player)
    connected(gm)
    write(player, "I light the lantern again.")
    expect(gm.locator("article", has_text="lantern again")).to_contain_text("Mira")
    write(gm, "It gutters.")
    shows(player, "It gutters.")


def test_posts_that_are_imported_and_undone_come_and_go_on_an_open_page(demo, browse):
    gm = demo.play_as("marta")
    first = import_over_http(gm, discord(*CHAT[:3]))
    scene, home = (re.search(rf"/{kind}/\d+/", gm.page(first).source)[0] for kind in "sc")
    page = browse(demo, "marta")
    page.goto(scene)
    connected(page)
    second = import_over_http(gm, discord(*CHAT), home)
    shows(page, "Hush.")
    page.fill("#composer [name=body]", "Half a thought")
    gm.submit(f"{second}undo/")
    expect(page.locator("#entries")).not_to_contain_text("Hush.")
    shows(page, "The GM takes back")
    expect(page.locator("#composer [name=body]")).to_have_value("Half a thought")


def test_an_adventure_is_played_saved_and_run_for_a_second_group(demo, browse, tmp_path):
    gm = browse(demo, "marta")

    def run_for(username, hero):
        """Opens the first scene, and gives the page of a new player who has picked `hero`."""
        expect(gm.locator("h1")).to_have_text("It is all here", timeout=60_000)
        follow(gm, "To the campaign")
        press(gm, "Make an invite link")
        link = gm.locator("#first-steps input[readonly]").input_value()
        follow(gm, "Go to the draft")
        connected(gm)
        gm.get_by_text("Open the scene", exact=True).filter(visible=True).first.click()
        gm.locator("form[name=open_scene] button:visible").click()
        expect(gm.locator("form[name=open_scene]")).to_have_count(0)
        player = browse(demo, **PHONE)
        player.goto(link)
        follow(player, "Create an account")
        player.fill("[name=username]", username)
        for field in player.locator("[type=password]").all():
            field.fill("a long enough phrase")
        player.keyboard.press("Enter")
        expect(player.locator("#ready-made li")).to_have_count(3)
        assert faults_of(player) == []
        follow(player, hero)
        press(player, "Play this hero")
        player.locator("main a[href^='/s/']", has_text="A Warm Stove").first.click()
        connected(player)
        shows(player, "You are sent to learn why.")
        return player

    gm.goto("/import/")
    press(gm, "Load the mystery")
    first = run_for("firstgroup", "Irma Falk")
    write(first, "Irma counts the firstmugs.")
    connected(gm)
    write(gm, "There are two firstmugs.")
    shows(first, "There are two firstmugs.")

    gm.goto(re.search(r"/c/\d+/", gm.content())[0] + "adventure/")
    with gm.expect_download() as saving:
        gm.locator("main form button.primary").click()
    saving.value.save_as(file := tmp_path / "adventure.zip")
    assert b"firstmugs" not in b"".join(unzipped(file.read_bytes()).values())
    gm.goto("/import/")
    gm.set_input_files("[name=files]", file)
    press(gm, "Read the files")
    expect(gm.locator("main")).to_contain_text("Ready-made heroes", timeout=60_000)
    press(gm, "Import")
    second = run_for("secondgroup", "Irma Falk")
    for page in (second, gm):
        assert not re.search("firstmugs|firstgroup", page.content())
