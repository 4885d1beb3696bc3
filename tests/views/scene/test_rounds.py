"""Rounds, over HTTP."""

import pytest

from games.actions import campaigns, members
from games.models import Roll, Wait
from games.table.actions import screens
from tests.pages import Page


@pytest.fixture
def table(table_of):
    return table_of("freeform")


def begin(table, url=None):
    url = f"{url or table.url}?open=start-0-0"
    table.master.submit(url, "start", about="The *door* is shut.")


def declare(table, person, **fields):
    return person.attempt(table.url, "declare", intention="I push.", **fields)


def awaited():
    return set(Wait.objects.values_list("user__username", "kind"))


def test_a_round_is_one_card_and_the_inbox_knows_whose_move_it_is(table, dice):
    begin(table)
    assert "Declare" in table.ann.page("/inbox/").text
    declare(table, table.ann, roll="2d6 shove")
    assert awaited() == {("bo", "declare")}
    dice.queue([3, 4])
    declare(table, table.bo)
    page = table.watcher.page(table.url)
    assert page.source.count('id="step-') == 1
    assert "shove · 2d6 by standing order 3 4 = 7" in page.text
    assert "<em>door</em>" in page.source
    assert awaited() == {("gm", "narrate")}
    table.master.submit(table.url, "narrate", body="It gives.")
    assert awaited() == {("ann", "turn"), ("bo", "turn")}


def test_a_round_needs_no_goal_and_keeps_nobody_from_another(table):
    other = table.scene([table.anna], title="Elsewhere", place="Town")
    begin(table)
    begin(table, other.get_absolute_url())
    assert Wait.objects.filter(user=table.ann.user, kind="declare").count() == 2


def test_a_missed_deadline_lets_the_round_go_on(table, hours_pass):
    table.run_action(None, campaigns.configure, {"pace_hours": 24})
    begin(table)
    declare(table, table.ann)
    hours_pass(25)
    assert awaited() == {("gm", "narrate")}


def test_a_declaration_for_an_earlier_situation_is_refused_and_kept(table):
    begin(table)
    stale = table.ann.page(table.url).form("declare")
    table.master.submit(table.opened("terms"), "terms", about="The door is on fire.")
    answer = table.ann.send(stale, intention="I lean on it.")
    assert answer.status_code == 422
    assert Page(answer.text).form("declare").fields["intention"] == ["I lean on it."]


def test_the_table_shows_the_round_and_no_tally(table):
    table.run_action(None, screens.create_screen)
    begin(table)
    screen = table.campaign.screens.get().get_absolute_url()
    assert "Round 1 · everyone declares The door is shut." in table.outsider.page(screen).text
    for url in (screen, f"{screen}overlay/"):
        assert "tally" not in table.outsider.page(url).source


def test_a_muted_player_gets_no_words_in_through_a_label(table):
    begin(table)
    table.run_action(None, members.mute, table.member(table.ann), True)
    assert declare(table, table.ann, roll="d6 rude words").status_code == 422
    assert declare(table, table.ann, roll="2d20kh1+3").status_code == 302


def test_the_remote_plays_a_round(table):
    table.run_action(None, campaigns.configure, {"in_person": True})
    remote = f"{table.url}remote/"
    table.master.submit(remote, "start")
    for form in [form for form in table.master.page(remote).forms if form.name == "declare"]:
        table.master.send(form, roll="")
    assert "Round 1 is played." in table.master.page(remote).text
    assert not Roll.objects.exists()


def test_the_gms_narration_passes_the_turn(table):
    table.move(table.main, None, "set_turns", seats=(0, table.anna.pk))
    begin(table)
    table.move(table.main, None, "lock", without_silent=True)
    table.master.submit(table.opened("narrate"), "narrate", body="It holds.")
    assert awaited() == {("ann", "turn")}
