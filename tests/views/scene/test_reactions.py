"""Reactions and remarks."""

import re

import pytest
from allauth.account.models import EmailAddress

from games.accounts.actions.accounts import delete_account
from games.actions import members
from games.actions.scene import closing
from games.models import News, Notice, Reaction
from games.moderation.actions import moderation
from tests.importing import downloaded
from tests.options import turn_on_mail


@pytest.fixture
def posted(wind):
    wind.post(wind.main, wind.anna, "A good line")
    wind.line = wind.last()
    return wind


def react(table, person, kind="fire", entry=None):
    return person.press(f"{table.at(entry or table.line)}react/", reaction=kind)


def applause(person, url):
    return re.findall(r'data-users="[\d ]*"[^>]*aria-label="([^"]*)"', person.page(url).source)


def order(person, url):
    return re.findall(r"(?:Post|Remark) [a-z]{3,}", person.page(url).text)


def test_a_reaction_shows_who_gave_it_and_a_second_tap_takes_it_back(posted):
    posted.bo.submit(f"{posted.at(posted.line)}menu/", "react", reaction="fire")
    react(posted, posted.watcher)
    react(posted, posted.bo, "laugh")
    assert applause(posted.ann, posted.url) == ["Brilliant, 2: bo, watcher", "Funny, 1: bo"]
    react(posted, posted.bo)
    assert applause(posted.ann, posted.url) == ["Brilliant, 1: watcher", "Funny, 1: bo"]


def test_a_form_that_is_sent_twice_reacts_once(posted):
    form = posted.bo.page(f"{posted.at(posted.line)}menu/").form("react")
    for _ in range(2):
        posted.bo.send(form, reaction="fire")
    assert Reaction.objects.count() == 1


def test_a_declaration_takes_reactions_while_its_step_is_live_and_after(wind):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    wind.bo.page(wind.url)
    react(wind, wind.bo, entry=wind.last(data__event="declared"))
    assert applause(wind.bo, wind.url) == ["Brilliant, 1: bo"]
    wind.move(wind.main, None, "call_off")
    assert applause(wind.bo, wind.url) == ["Brilliant, 1: bo"]


def test_a_closed_scene_still_takes_applause(posted):
    posted.run_action(None, closing.close_scene, posted.main)
    assert react(posted, posted.bo).status_code == 302


def test_nobody_reacts_to_what_they_cannot_read_or_when_they_may_not_write(posted):
    posted.post(posted.main, posted.anna, "Psst", to_gms=True)
    assert react(posted, posted.bo, entry=posted.last()).status_code == 404
    assert react(posted, posted.bo, "shrug").status_code != 302
    posted.run_action(None, members.mute, posted.member(posted.watcher), True)
    react(posted, posted.watcher)
    posted.run_action(None, moderation.hide_post, posted.line)
    react(posted, posted.master)
    assert not Reaction.objects.exists()


def test_the_author_hears_of_all_their_reactions_in_one_line(posted):
    react(posted, posted.ann)
    assert not News.objects.exists()
    react(posted, posted.bo)
    assert "🔥 bo liked your post" in posted.ann.page("/inbox/").text
    posted.post(posted.main, posted.anna, "Another")
    for person in (posted.master, posted.watcher):
        react(posted, person, "laugh", posted.last())
    assert "😂 watcher and 2 others liked your posts" in posted.ann.page("/inbox/").text
    assert News.objects.count() == 1


def test_a_reaction_that_is_taken_back_leaves_no_news(posted):
    for _ in range(2):
        react(posted, posted.bo)
    assert not News.objects.exists()


@pytest.mark.parametrize("asked", [False, True])
def test_no_mail_is_sent_of_reactions_unless_asked_and_then_one(posted, settings, asked):
    turn_on_mail(settings)
    user = posted.ann.user
    user.email, user.notify_posts, user.notify_reactions = "ann@example.org", True, asked
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, verified=True)
    for person in (posted.bo, posted.master):
        react(posted, person)
    assert Notice.objects.count() == asked


def test_reactions_stay_out_of_books(posted):
    react(posted, posted.bo)
    book = downloaded(posted.master, f"{posted.home}export.html?secrets").decode()
    assert ("A good line" in book, "🔥" in book) == (True, False)


def test_a_deleted_account_takes_its_reactions_with_it(posted):
    react(posted, posted.watcher)
    assert applause(posted.bo, posted.url) == ["Brilliant, 1: watcher"]
    delete_account(posted.watcher.user)
    assert applause(posted.bo, posted.url) == []
    assert "watcher" not in posted.ann.page("/inbox/").text


def test_a_remark_goes_under_the_post_that_it_answers(wind):
    wind.post(wind.main, wind.anna, "Post one")
    first = wind.last()
    wind.post(wind.main, wind.boris, "Post two")
    wind.master.submit(wind.url, "post", ooc="Remark latest")
    wind.bo.submit(f"{wind.at(first)}remark/", "post", ooc="Remark first")
    wind.ann.submit(f"{wind.at(wind.last())}remark/", "post", ooc="Remark again")
    assert order(wind.watcher, wind.url) == [
        *("Post one", "Remark first", "Remark again"),
        *("Post two", "Remark latest"),
    ]
    assert order(wind.watcher, f"{wind.url}?story") == ["Post one", "Post two"]


@pytest.mark.parametrize("meanwhile", ["closed", "narrowed"])
def test_a_remarks_own_page_loses_nothing_when_it_has_gone_stale(posted, meanwhile):
    url = f"{posted.at(posted.line)}remark/"
    form = posted.bo.page(url).form("post")
    if meanwhile == "closed":
        posted.run_action(None, closing.close_scene, posted.main)
        refused = posted.bo.send(form, url, ooc="Remark late")
        assert (refused.status_code, ">Remark late</textarea>" in refused.text) == (422, True)
    else:
        posted.ann.submit(f"{posted.at(posted.line)}edit/", "edit", mode="gm")
        posted.bo.send(form, url, ooc="Remark late")
        assert [order(p, posted.url) for p in (posted.bo, posted.watcher)] == [["Remark late"], []]


def test_a_remark_needs_no_name_for_a_new_npc_who_was_left_chosen(posted):
    posted.master.submit(posted.url, "post", ooc="Remark brief", character="new")
    assert order(posted.bo, posted.url) == ["Remark brief"]


def test_a_remark_on_a_declaration_names_its_hero(wind):
    wind.start()
    wind.declare(wind.anna)
    wind.bo.submit(f"{wind.at(wind.last(data__event='declared'))}remark/", "post", ooc="Bold")
    assert "bo ↳ Anna: Out of character: Bold" in wind.watcher.page(wind.url).text


def test_a_remark_on_a_whisper_is_for_its_readers_whatever_the_form_says(wind):
    wind.post(wind.main, wind.anna, "Post hushed", whisper_to=frozenset({wind.bo.user.pk}))
    whisper = wind.last()
    wind.bo.submit(wind.url, "post", ooc="Remark hushed", answers=whisper.seq, mode="")
    assert order(wind.ann, wind.url) == ["Post hushed", "Remark hushed"]
    assert order(wind.watcher, wind.url) == []


def test_an_open_remark_never_points_at_a_whisper(posted):
    posted.post(posted.main, posted.anna, "Psst", whisper_to=frozenset({posted.bo.user.pk}))
    posted.bo.submit(posted.url, "post", ooc="Brb")
    assert (posted.last().public, posted.last().answers) == (True, posted.line.seq)
