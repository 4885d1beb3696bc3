"""Turns to post, over HTTP: who is awaited, and every place that says so."""

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from games.actions import campaigns, members
from games.actions.scene import closing, scenes
from games.models import Notice, Role, Wait
from games.notify import queue
from games.rules.registry import RULESETS
from tests.cast import Person
from tests.notify.test_chats import connect, heard
from tests.options import turn_on_mail
from tests.pages import Page


def awaited():
    return set(Wait.objects.filter(kind="turn").values_list("user__username", flat=True))


def ask(table, **values):
    table.master.submit(table.url, "post", **{"body": "What do you do?", **values})


def set_order(table, **values):
    table.master.submit(table.opened("set_turns"), "set_turns", way="order", **values)


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_gms_post_awaits_the_cast_and_their_answers_hand_the_turn_back(table_of, ruleset):
    table = table_of(ruleset)
    assert awaited() == {"gm"}
    ask(table)
    assert awaited() == {"ann", "bo"}
    table.ann.submit(table.url, "post", body="I knock.")
    assert awaited() == {"bo"}
    table.bo.submit(table.url, "pass")
    assert awaited() == {"gm"}
    assert "Boris passes the turn." in table.master.page(table.url).text


def test_every_page_says_whose_turn_it_is(wind):
    ask(wind)
    wind.bo.submit(wind.url, "pass")
    assert "Waiting for A Anna · then the GM" in wind.watcher.page(wind.url).text
    assert "your turn" in wind.ann.page(wind.home).text
    assert "waiting for Anna" in wind.bo.page(wind.home).text
    assert "The gate your turn Narrator: What do you do?" in wind.ann.page("/inbox/").text
    assert "Saga Waiting for Anna" in wind.bo.page("/inbox/").text
    assert "Anna" in wind.master.page("/admin/").text.partition("The gate")[2][:60]


def test_the_groups_chat_hears_whose_turn_it_is(wind, discord):
    connect(wind, discord)
    ask(wind)
    ask(wind)
    assert heard(discord) == ["Waiting for: Anna, Boris (write the next post)"]
    for player in (wind.ann, wind.bo):
        player.submit(wind.url, "pass")
    assert heard(discord) == ["Waiting for: The GM (write the next post)"]


@pytest.mark.parametrize("wants_posts", [False, True])
def test_several_posts_in_a_row_send_one_notice_of_the_turn(wind, settings, wants_posts):
    turn_on_mail(settings)
    user = wind.ann.user
    user.email, user.notify_posts = "ann@example.org", wants_posts
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, verified=True)
    for body in ("The lamp goes out.", "The cable hums.")[: 2 - wants_posts]:
        ask(wind, body=body)
        while Notice.objects.exists():
            queue.deliver("email")
    [letter] = mail.outbox
    assert letter.subject.startswith("Your turn")
    assert "Narrator: The lamp goes out." in letter.body


def test_the_gm_unticks_who_is_next(wind):
    assert wind.master.page(wind.url).form("post").fields["turn_to"] == [
        str(hero.pk) for hero in (wind.anna, wind.boris)
    ]
    ask(wind, turn_to=wind.boris.pk)
    assert awaited() == {"bo"}


def test_someone_who_entered_after_the_form_was_drawn_is_awaited(wind):
    form, cy = wind.master.page(wind.url).form("post"), Person("cy")
    wind.join(cy.user)
    entering = frozenset({wind.add_hero(cy, "Cyril").pk})
    wind.run_action(None, scenes.edit_scene, wind.main, scenes.SceneEdit({}, entering))
    wind.master.send(form, body="Well?", turn_to=None)
    assert awaited() == {"cy"}


def test_a_refused_post_keeps_what_was_unticked(wind):
    refused = wind.master.attempt(wind.url, "post", roll="2x", turn_to=wind.boris.pk)
    assert Page(refused.text).form("post").fields["turn_to"] == [str(wind.boris.pk)]


def test_only_an_open_post_in_the_story_takes_a_turn(wind):
    ask(wind)
    wind.ann.submit(wind.url, "post", ooc="Soon!")
    wind.ann.submit(wind.url, "post", body="Psst.", whisper_to=wind.bo.user.pk)
    wind.ann.submit(wind.url, "post", body="Psst.", mode="gm")
    wind.ann.submit(wind.url, "post", roll="d6 luck")
    wind.ann.submit(wind.url, "react")
    assert awaited() == {"ann", "bo"}
    wind.ann.submit(wind.url, "post", body="I knock.", character=0)
    assert (wind.last().character, awaited()) == (None, {"bo"})


def test_a_pass_is_refused_once_the_gm_has_written_more(wind):
    ask(wind)
    stale = wind.ann.page(wind.url).form("pass")
    ask(wind, body="The floor gives way!")
    refused = wind.ann.send(stale)
    assert "The GM has written since." in refused.text
    assert awaited() == {"ann", "bo"}


def test_a_pass_from_a_second_tab_spends_no_later_turn(wind):
    ask(wind)
    tabs = [wind.ann.page(wind.url).form("pass") for _ in range(2)]
    wind.ann.send(tabs[0])
    ask(wind)
    assert wind.ann.send(tabs[1]).status_code != 302
    assert awaited() == {"ann", "bo"}


def test_a_further_post_leaves_running_deadlines_alone(wind, hours_pass):
    wind.run_action(None, campaigns.configure, {"pace_hours": 24})
    ask(wind)
    wind.bo.submit(wind.url, "pass")
    hours_pass(20)
    ask(wind)
    hours_pass(5)
    assert awaited() == {"bo"}
    assert not wind.member(wind.ann).away


def test_a_drafts_opening_post_awaits_the_cast_when_it_opens(wind):
    draft = wind.add_scene("The inn", [wind.anna], as_draft=True)
    wind.post(draft, None, "It rains.")
    assert awaited() == {"gm"}
    wind.run_action(None, scenes.open_scene, draft)
    assert Wait.objects.get(scene=draft).user == wind.ann.user


def test_closing_ends_the_turns_and_reopening_starts_them_with_the_gm(wind):
    set_order(wind)
    wind.master.submit(f"{wind.url}close/", summary="They got in.")
    assert awaited() == set()
    wind.run_action(None, closing.reopen_scene, wind.main)
    assert awaited() == {"gm"}
    ask(wind)
    assert awaited() == {"ann", "bo"}


def test_either_gms_post_takes_the_turn_of_both(wind):
    co = Person("co")
    wind.join(co.user, Role.CO_GM)
    assert awaited() == {"gm", "co"}
    co.submit(wind.url, "post", body="Night falls.")
    assert awaited() == {"ann", "bo"}


def test_a_gm_who_plays_answers_as_their_hero_and_never_awaits_themselves(wind):
    wind.run_action(None, members.set_role, wind.member(wind.bo), Role.CO_GM)
    ask(wind)
    wind.bo.submit(wind.url, "post", body="I knock.")
    assert (wind.last().character, awaited()) == (wind.boris, {"ann"})
    wind.ann.submit(wind.url, "pass")
    wind.bo.submit(wind.url, "pass")
    assert awaited() == {"ann"}


def test_a_muted_player_has_no_turn(wind):
    ask(wind)
    wind.run_action(None, members.mute, wind.member(wind.bo), True)
    assert awaited() == {"ann"}
    wind.ann.submit(wind.url, "pass")
    assert awaited() == {"gm"}


@pytest.mark.parametrize(("asked_in", "is_settled"), [("body", False), ("ooc", True)])
def test_a_remark_is_a_reply_only_to_a_remark(wind, asked_in, is_settled):
    wind.bo.submit(wind.url, "post", awaits=wind.ann.user.pk, **{asked_in: "Well?"})
    wind.ann.submit(wind.url, "post", ooc="Later!")
    assert Wait.objects.filter(kind="reply").exists() != is_settled


def test_a_campaigns_usual_way_holds_in_scenes_that_have_none_of_their_own(wind):
    inn = wind.add_scene("The inn", [wind.anna, wind.boris])
    wind.move(inn, None, "set_turns", seats=(wind.boris.pk, wind.anna.pk))
    ask(wind)
    wind.master.configure(wind.home, turns="free")
    assert list(Wait.objects.values_list("scene", "user")) == [(inn.pk, wind.bo.user.pk)]


def test_a_posting_order_without_the_gm(wind):
    set_order(wind, seats=[wind.boris.pk, wind.anna.pk, -1])
    assert "Posting order: Boris → Anna." in wind.bo.page(wind.url).text
    wind.ann.submit(wind.url, "post", body="Out of turn.")
    assert awaited() == {"bo"}
    wind.bo.submit(wind.url, "pass")
    wind.ann.submit(wind.url, "post", body="I knock.", character=0)
    assert awaited() == {"bo"}


def test_a_missed_turn_in_an_order_passes_by_itself(wind, hours_pass):
    wind.run_action(None, campaigns.configure, {"pace_hours": 24})
    set_order(wind)
    hours_pass(25)
    assert awaited() == {"bo"}


def test_a_stale_order_does_not_take_a_turn_back(wind):
    set_order(wind)
    stale = wind.master.page(wind.opened("set_turns")).form("set_turns")
    wind.ann.submit(wind.url, "post", body="I knock.")
    assert wind.master.send(stale).status_code == 422
    assert awaited() == {"bo"}
