"""A campaign made through its forms: its checklist, its first scene, and what it does not show."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from games.models import Campaign, Character, Picture, Scene, Wait
from tests.cast import Person, fresh
from tests.importing import downloaded, imported
from tests.pages import Page
from tests.pictures import encoded


class NewGame:
    def __init__(self, ruleset="freeform", **fields):
        self.gm = Person("gm")
        self.home = self.gm.submit("/c/new/", title="Lanterns", ruleset=ruleset, **fields)
        self.campaign = Campaign.objects.get()
        self.gm.submit(self.home, "invite")
        self.invitation = self.campaign.invites.get().get_absolute_url()

    def join(self, name):
        player = Person(name.lower())
        player.landed = player.submit(player.submit(self.invitation, "join"), "sheet", name=name)
        return player

    def approve(self, name):
        self.gm.submit(Character.objects.get(name=name).get_absolute_url(), "decide", agree="1")

    def scene(self, **fields):
        return self.gm.submit(f"{self.home}scenes/new/", title="The bank", **fields)

    def ticked(self):
        steps = self.gm.page(self.home).source.partition('id="first-steps"')[2].partition("</ol>")
        return ["done" in step for step in re.findall(r"<li([^>]*)>", steps[0])]


@pytest.fixture
def game(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return NewGame()


def is_awaited(person, scene):
    return Wait.objects.filter(user=person.user, scene=scene.split("/")[2]).exists()


@pytest.mark.parametrize(("hours", "said"), [("24", "a move a day"), ("", "no deadlines")])
def test_the_invitation_tells_the_pace_that_was_chosen(db, hours, said):
    assert said in Person().page(NewGame(pace_hours=hours).invitation).text


def test_the_checklist_ticks_itself_off_and_then_goes(game):
    assert game.ticked() == [False, False, False]
    game.join("Ada")
    assert game.ticked() == [True, False, False]
    game.approve("Ada")
    assert game.ticked() == [True, False, True]
    game.scene(body="Dusk.")
    game.join("Ben")
    assert game.ticked() == []
    assert "The sheet of Ben awaits you" in game.gm.page(game.home).text


def test_a_player_reads_and_talks_while_the_sheet_waits(game):
    scene, ada = game.scene(body="Dusk."), game.join("Ada")
    assert ada.landed == game.home
    assert "Dusk." in ada.page(scene).text
    talk = game.campaign.scenes.get(status="talk").get_absolute_url()
    ada.submit(talk, "post", body="Hello, all")
    assert "Hello, all" in game.gm.page(talk).text


def test_heroes_join_the_opening_scene_and_are_awaited_there(game):
    scene, ada, ben = game.scene(body="Dusk."), game.join("Ada"), game.join("Ben")
    game.approve("Ada")
    assert [is_awaited(person, scene) for person in (ada, ben, game.gm)] == [True, False, False]
    ada.submit(scene, "post", body="She waves.")
    game.approve("Ben")
    assert [is_awaited(person, scene) for person in (ada, ben, game.gm)] == [False, True, False]


@pytest.mark.parametrize("choice", [{"private": "on"}, {"gathering": None}])
def test_no_newcomer_is_put_in_a_scene_that_is_private_or_closed_to_them(game, choice):
    game.scene(body="Dusk.", **choice)
    game.join("Ada")
    game.approve("Ada")
    assert not Scene.objects.get(title="The bank").presences.exists()


def test_heroes_enter_no_draft_but_join_the_first_one_as_it_opens(game):
    drafts = [game.scene(body="Dusk.", as_draft="on") for _ in range(2)]
    ada = game.join("Ada")
    game.approve("Ada")
    assert not Character.objects.get().presences.exists()
    for draft in reversed(drafts):
        game.gm.submit(draft, "open_scene")
    assert [is_awaited(ada, draft) for draft in drafts] == [True, False]


def test_a_players_note_does_not_turn_clues_on(game):
    refused = game.join("Ada").attempt(f"{game.home}notes/new/", text="Hm")
    assert ("no case board" in refused.text, fresh(game.campaign).has_clues) == (True, False)


def test_a_sheet_begun_before_clues_were_turned_off_does_not_turn_them_on(game):
    game.gm.configure(game.home, has_clues="on")
    ada, url = game.join("Ada"), f"{game.home}characters/new/"
    stale = ada.page(url).form("sheet")
    game.gm.configure(game.home, has_clues=None)
    refused = Page(ada.send(stale, url, name="Eve", other="Locks").text)
    assert "The GM has turned clues off" in refused.text
    assert ada.send(refused.form("sheet"), url).status_code == 302
    assert not Character.objects.get(name="Eve").knowledge.exists()
    assert not fresh(game.campaign).has_clues


def test_sheets_come_in_unapproved_once_the_gm_says_so(game):
    scene, ada = game.scene(body="Dusk."), game.join("Ada")
    game.gm.configure(game.home, open_sheets="on")
    ben = game.join("Ben")
    assert set(Character.objects.values_list("status", flat=True)) == {"approved"}
    assert (is_awaited(ada, scene), is_awaited(ben, scene)) == (True, True)
    inbox = game.gm.page("/inbox/").text
    assert ("Ben joins the campaign" in inbox, "Approve a sheet" in inbox) == (True, False)


def test_the_limits_hold_for_sheets_that_need_no_approval(wind):
    wind.master.configure(wind.home, open_sheets="on", limit_points=3)
    form = wind.ann.sample_sheet(wind.home)
    assert wind.ann.send(form, name="Vi", **{"skills-0-rating": 7}).status_code == 422


def test_a_scene_opens_with_its_post_and_awaits_its_cast(wind):
    url = wind.master.submit(f"{wind.home}scenes/new/", title="Inn", body="The door *bangs*.")
    text = wind.ann.page(url).text
    assert text.index("The scene begins") < text.index("The door bangs.")
    assert [is_awaited(p, url) for p in (wind.ann, wind.bo, wind.master)] == [True, True, False]


def test_a_draft_keeps_its_opening_post_unseen(wind):
    url = wind.master.submit(f"{wind.home}scenes/new/", title="Inn", body="Bang.", as_draft="on")
    assert (wind.ann.get(url).status_code, is_awaited(wind.ann, url)) == (404, False)
    wind.master.submit(url, "open_scene")
    assert (wind.ann.page(url).count("post"), is_awaited(wind.ann, url)) == (1, True)


def test_opening_a_scene_with_no_heroes_asks_first_and_then_says_what_is_missing(wind):
    asked = wind.master.attempt(f"{wind.home}scenes/new/", title="Inn", body="Bang.", cast=None)
    assert "No hero is in this scene" in asked.text
    assert not Scene.objects.filter(title="Inn").exists()
    url = wind.master.send(Page(asked.text).form("confirm")).headers["Location"]
    assert "“Start a conflict” needs a hero in the scene." in wind.master.page(url).text


def test_a_wind_application_asks_up_front_for_all_of_rule_s2(wind):
    url = f"{wind.home}scenes/new/"
    upfront = wind.ann.page(url).source.partition('<details class="tucked"')[0]
    assert all(f'name="{name}"' in upfront for name in ("scale", "place", "rolls", "cast"))
    assert wind.ann.attempt(url, title="Wish").status_code == 422
    scene = wind.ann.submit(url, title="Wish", place="Docks", body="Anna waits.")
    assert "Anna waits." in wind.master.page(scene).text


def test_a_game_with_no_mystery_shows_no_clues_until_they_are_turned_on(game):
    game.join("Ada")
    game.approve("Ada")
    scene = game.scene()
    urls = [scene, *(game.home + path for path in ("", "more/", "characters/new/", "scenes/new/"))]

    def shown():
        text = " ".join(game.gm.page(url).text for url in urls)
        return set(re.findall(r"Clues|a clue|Forensics|a field of knowledge|chapter|spot", text))

    assert shown() == set()
    game.gm.configure(game.home, has_clues="on")
    assert len(shown()) == 6


def test_a_campaign_that_has_a_clue_keeps_them_on(game):
    scene = game.scene().split("/")[2]
    game.gm.submit(f"{game.home}clues/new/", scene=scene, text="Mud", found_by="Nature")
    refused = game.gm.attempt(f"{game.home}settings/rules/", has_clues=None)
    assert (refused.status_code, fresh(game.campaign).has_clues) == (422, True)


def test_a_campaign_that_has_a_second_chapter_keeps_clues_on(game):
    game.gm.configure(game.home, has_clues="on")
    game.gm.submit(f"{game.home}investigations/new/", title="Two")
    refused = game.gm.attempt(f"{game.home}settings/rules/", has_clues=None)
    assert (refused.status_code, fresh(game.campaign).has_clues) == (422, True)


def test_looking_for_clues_is_in_the_dock_while_one_is_within_reach(enigma):
    def in_dock(person, hero):
        return f"chance-link-examine-{hero.pk}" in person.page(enigma.url).by_id

    enigma.prepare("Asked for", ask_first="on")
    enigma.prepare("Shut away", spot="attic")
    assert not in_dock(enigma.ann, enigma.anna)
    enigma.prepare("Mud")
    assert (in_dock(enigma.ann, enigma.anna), in_dock(enigma.bo, enigma.boris)) == (True, False)
    enigma.examine()
    assert not in_dock(enigma.ann, enigma.anna)


def test_an_empty_panel_is_only_a_line_under_add(wind):
    page = wind.master.page(wind.url)
    assert ("Clocks" in page.text, "For the GMs only" in page.text) == (False, False)
    assert "Add… Set a clock Write notes Prepare a clue Prepare a handout" in page.text
    assert "Add…" not in wind.ann.page(wind.url).text


@pytest.mark.parametrize("ruleset", ["wind", "homebrew"])
def test_more_has_eight_items(table_of, ruleset):
    table = table_of(ruleset)
    assert table.master.page(f"{table.home}more/").source.count("<li>") == 8


def set_cover(game, colour="red"):
    upload = SimpleUploadedFile("c.png", encoded(Image.new("RGB", (40, 15), colour), "PNG"))
    game.gm.submit(f"{game.home}settings/", upload=upload)
    return cover_on(game.gm, game.home)


def cover_on(person, url):
    return re.search(r'class="landscape[^>]*src="([^"]+)"', person.page(url).source)[1]


def test_a_cover_is_seen_only_where_the_title_is(game):
    url, stranger = set_cover(game), Person()
    assert stranger.get(cover_on(stranger, game.invitation)).status_code == 200
    assert [stranger.get(url + end).status_code for end in ("", "?invite=guess")] == [404, 404]
    game.gm.configure(game.home, free_seats=1, pitch="Come")
    assert stranger.get(cover_on(stranger, "/games/")).status_code == 200


def test_a_cover_that_is_replaced_or_removed_leaves_nothing(game):
    old, new = set_cover(game), set_cover(game, "blue")
    assert [game.gm.get(url).status_code for url in (old, new)] == [404, 200]
    game.gm.configure(game.home, remove_picture="on")
    assert not Picture.objects.exists()


def test_an_archive_carries_the_cover_and_the_choices(game):
    set_cover(game)
    game.gm.configure(game.home, open_sheets="on")
    game.scene()
    moved = imported(game.gm, downloaded(game.gm, f"{game.home}export.zip")).campaign
    assert game.gm.get(cover_on(game.gm, moved.get_absolute_url())).status_code == 200
    assert (moved.open_sheets, moved.has_clues) == (True, False)
    assert moved.scenes.get(title="The bank").gathering
