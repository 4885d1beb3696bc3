"""Who speaks in a post and who reads it: in the composer, and in an edit."""

import pytest

from games.models import Mention, Wait
from tests import props
from tests.cast import fresh
from tests.live_page import LivePage
from tests.pages import Page


def edit_url(table):
    return f"{table.at(table.last(kind='post'))}edit/"


def readers(table, words):
    people = {"ann": table.ann, "bo": table.bo, "gm": table.master, "watcher": table.watcher}
    found = {name for name, person in people.items() if words in person.page(table.url).text}
    searched = {name: person.page(f"{table.home}?q={words}") for name, person in people.items()}
    assert found == {name for name, page in searched.items() if "/e/" in page.source}
    return found


@pytest.fixture
def whispered(wind):
    wind.ann.submit(wind.url, "post", body="Hush", whisper_to=wind.bo.user.pk)
    return wind


def test_a_new_npc_is_named_in_the_composer_and_only_once(wind):
    for name in ("The toll keeper", "the Toll Keeper"):
        wind.master.submit(wind.url, "post", body="Closed.", character="new", new_npc=name)
    npc = wind.campaign.characters.get(is_npc=True)
    assert (wind.last().character, npc.name, npc.hidden) == (npc, "The toll keeper", False)
    assert "The toll keeper" in wind.ann.page(wind.url).text


def test_an_npc_who_is_named_in_a_whisper_stays_hidden(wind):
    fields = {"character": "new", "new_npc": "The spy", "whisper_to": wind.ann.user.pk}
    wind.master.submit(wind.url, "post", body="Psst.", **fields)
    assert "The spy" in wind.ann.page(wind.url).text
    assert "The spy" not in wind.bo.page(f"{wind.home}cast/").text


@pytest.mark.parametrize("slip", ["remark", "namesake", "edit"])
def test_a_hidden_npc_is_not_revealed_by_a_slip(wind, slip):
    spy = wind.npc("The spy", hidden=slip != "edit")
    if slip == "remark":
        wind.master.submit(wind.url, "post", ooc="Brb", character=spy.pk)
    elif slip == "namesake":
        refused = wind.master.attempt(
            wind.url, "post", body="Hi", character="new", new_npc="the spy"
        )
        assert "You have a hidden NPC named The spy" in refused.text
    else:
        wind.post(wind.main, spy, "Hello")
        wind.master.submit(f"{spy.get_absolute_url()}edit/", hidden="on")
        wind.master.submit(edit_url(wind), "edit", gm_note="Lying")
    assert fresh(spy).hidden


def test_no_npc_comes_of_a_player_or_of_a_refused_post(wind):
    wind.ann.attempt(wind.url, "post", body="Hi", character="new", new_npc="Mine")
    refused = wind.master.attempt(wind.url, "post", roll="2x", character="new", new_npc="Keeper")
    assert Page(refused.text).form("post").fields["new_npc"] == ["Keeper"]
    assert not wind.campaign.characters.filter(is_npc=True).exists()


def test_an_edit_corrects_the_speaker(wind):
    keeper = wind.npc("Keeper", hidden=True)
    wind.post(wind.main, None, "Closed.")
    wind.master.submit(edit_url(wind), "edit", character=keeper.pk)
    assert "Keeper" in wind.ann.page(wind.url).text
    assert not fresh(keeper).hidden
    wind.post(wind.main, wind.anna, "Mine.")
    assert wind.ann.attempt(edit_url(wind), "edit", character=wind.boris.pk).status_code == 422


def test_an_edit_narrows_the_audience_at_once_and_everywhere(wind):
    wind.ann.submit(wind.url, "post", body="Slip @watcher", awaits=wind.watcher.user.pk)
    pages = [LivePage(person, wind.url) for person in (wind.watcher, wind.bo)]
    saved = wind.ann.attempt(edit_url(wind), "edit", mode="whisper", whisper_to=wind.bo.user.pk)
    assert saved.status_code == 302
    assert not Mention.objects.exists()
    assert not Wait.objects.filter(kind="reply").exists()
    for page in pages:
        page.catch_up()
    assert ["Slip" in str(page.shown) for page in pages] == [False, True]
    assert readers(wind, "Slip") == {"ann", "bo", "gm"}


def test_narrowing_a_whisper_is_news_to_no_page_that_never_had_it(whispered):
    page = LivePage(whispered.watcher, whispered.url)
    whispered.ann.submit(edit_url(whispered), "edit", mode="gm")
    assert page.catch_up().status_code == 204
    assert readers(whispered, "Hush") == {"ann", "gm"}


def test_remarks_on_a_post_are_narrowed_with_it(wind):
    wind.post(wind.main, wind.anna, "Slip")
    url = edit_url(wind)
    wind.bo.submit(wind.url, "post", ooc="Oops")
    wind.ann.submit(url, "edit", mode="gm")
    assert readers(wind, "Oops") == {"ann", "bo", "gm"}
    wind.ann.submit(url, "edit", mode="")
    assert readers(wind, "Oops") == {"ann", "bo", "gm", "watcher"}


def test_a_remark_that_was_written_or_edited_in_secret_does_not_open_with_its_post(wind):
    wind.post(wind.main, wind.anna, "Slip")
    url, seq = edit_url(wind), wind.last().seq
    wind.bo.submit(wind.url, "post", ooc="Oops")
    wind.ann.submit(url, "edit", mode="gm")
    wind.bo.submit(edit_url(wind), "edit", ooc="Traitor")
    wind.bo.submit(wind.url, "post", ooc="Belated", answers=seq)
    wind.ann.submit(url, "edit", mode="")
    assert readers(wind, "Traitor") == {"ann", "bo", "gm"}
    assert readers(wind, "Belated") == {"bo", "gm"}


def test_nobody_is_left_to_answer_a_post_that_they_can_no_longer_read(wind):
    wind.master.submit(wind.url, "post", body="Well?", roll="d6 luck")
    assert "The roll that came with this post" in wind.master.page(edit_url(wind)).text
    wind.master.submit(edit_url(wind), "edit", mode="whisper", whisper_to=wind.ann.user.pk)
    assert Wait.objects.get().user == wind.ann.user


@pytest.mark.parametrize("to", ["everyone", "one more"])
def test_caution_is_a_step_of_its_own(whispered, to):
    both = [whispered.bo.user.pk, whispered.watcher.user.pk]
    wider, url = {"mode": ""} if to == "everyone" else {"whisper_to": both}, edit_url(whispered)
    asked = Page(whispered.ann.attempt(url, "edit", body="Hush now", **wider).text)
    assert readers(whispered, "Hush") == {"ann", "bo", "gm"}
    assert whispered.ann.send(asked.form("confirm"), url).status_code == 302
    assert readers(whispered, "Hush now") == {"ann", "bo", "gm", "watcher"}


def test_saving_a_whisper_as_it_is_shown_keeps_its_readers(whispered):
    assert whispered.ann.attempt(edit_url(whispered), "edit", body="Hush!").status_code == 302
    assert readers(whispered, "Hush") == {"ann", "bo", "gm"}


def test_a_secret_is_not_written_into_a_whisper_that_another_tab_has_opened(whispered):
    url = edit_url(whispered)
    stale = whispered.ann.page(url).form("edit")
    whispered.ann.submit(url, "edit", mode="")
    refused = whispered.ann.send(stale, url, body="Traitor")
    assert (refused.status_code, "Traitor" in refused.text) == (422, True)
    assert readers(whispered, "Traitor") == set()


def test_a_stale_edit_does_not_undo_a_narrowing(wind):
    wind.post(wind.main, wind.anna, "Slip")
    url = edit_url(wind)
    stale = wind.ann.page(url).form("edit")
    wind.ann.submit(url, "edit", mode="gm")
    wind.ann.send(stale, url, body="Slip, mended")
    assert readers(wind, "Slip") == {"ann", "gm"}


def test_owed_narration_is_told_in_the_composer_unless_unticked(wind, dice):
    wind.start(heroes=[wind.anna])
    dice.queue([1, 1, 1])
    wind.declare(wind.anna, at_lock=True)
    wind.ann.submit(wind.url, "post", body="Later.", narrating=None)
    assert Wait.objects.filter(kind="narrate").exists()
    wind.ann.submit(wind.url, "post", body="She is in.")
    assert wind.last(kind="post").data["topics"] == ["win"]
    assert list(Wait.objects.values_list("user", "kind")) == [(wind.gm.pk, "turn")]


def test_roll_offers_the_games_checks_and_named_rolls_before_a_formula(table_of):
    table = table_of("homebrew")
    table.ann.submit(f"/characters/{table.anna.pk}/rolls/", name0="Axe", formula0="d8")
    part = table.ann.page(table.url).source.partition("for-roll")[2]
    assert part.index("open=propose-") < part.index("Axe") < part.index('name="roll"')


def test_a_mention_shows_the_name_of_that_players_hero(wind):
    wind.ann.submit(wind.url, "post", body="She turns to @bo and @watcher.")
    assert "She turns to Boris and @watcher." in wind.master.page(wind.url).text
    assert "ann mentions you" in wind.bo.page("/inbox/").text


def test_a_link_is_completed_from_what_the_writer_may_see(wind):
    props.page(wind, "The old bridge", "Text")
    props.page(wind, "Bribes", "Text", audience="gms")
    wind.npc("Brigand", hidden=True)

    def names(person, find):
        return set(person.get(f"{wind.home}names/", {"find": find}).json()["names"])

    assert names(wind.ann, "b") == {"Boris", "The old bridge"}
    assert names(wind.master, "BRI") == {"Bribes", "Brigand", "The old bridge"}


def test_a_scene_links_to_its_table_talk_with_what_is_unread_there(wind):
    talk = wind.campaign.scenes.get(status="talk").get_absolute_url()
    for body in ("Away in May", "And June"):
        wind.bo.submit(talk, "post", body=body)
    assert wind.ann.page(wind.url).by_id["to-talk"]["href"] == talk
    assert wind.ann.page(f"{wind.url}talk/").text == "Table talk 2"
    wind.ann.page(talk)
    assert wind.ann.page(f"{wind.url}talk/").text == "Table talk"
