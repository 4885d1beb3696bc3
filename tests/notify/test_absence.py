"""A missed deadline costs only what was owed, and only a silent player is marked away (S7)."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.actions import campaigns, members
from games.models import Character, News, Roll, Wait

HOUR = timedelta(hours=1)


def pace(table):
    table.run_action(None, campaigns.configure, {"pace_hours": 24})
    return table


def is_away(table, person):
    return table.member(person).away


def owed(person):
    waits = Wait.objects.filter(user=person.user)
    return {(wait.kind, round((wait.due - timezone.now()) / HOUR)) for wait in waits}


def news_of(person):
    return person.page("/inbox/").text


def call(table, scene, hero, **fields):
    table.move(scene, None, "call", heroes=(hero.pk,), skill="Talk", **fields)


def test_an_ignored_request_lapses_and_costs_no_roll_elsewhere(enigma, hours_pass):
    other = pace(enigma).add_scene("The quay", [enigma.anna, enigma.boris])
    call(enigma, other, enigma.boris, helpers=(enigma.anna.pk,))
    hours_pass(23)
    enigma.start()
    enigma.declare()
    hours_pass(2)
    assert not is_away(enigma, enigma.ann)
    assert owed(enigma.ann) == {("roll", 22)}
    assert "lost" not in enigma.ann.page(enigma.url).text
    assert "request for help”. Anna does not help" in news_of(enigma.ann)


@pytest.mark.parametrize("ruleset", ["wind", "enigma"])
def test_an_ignored_challenge_is_declined_and_marks_nobody_away(table_of, hours_pass, ruleset):
    table = pace(table_of(ruleset))
    table.move(table.main, table.boris, "start", about="The insult", rivals=(table.anna.pk,))
    hours_pass(25)
    assert not is_away(table, table.ann)
    assert "Anna declines the challenge. the time ran out" in table.bo.page(table.url).text


def test_one_who_posts_but_does_not_declare_loses_only_that_step(wind, dice, hours_pass):
    pace(wind).start("combo", need=1)
    wind.ann.submit(wind.url, "post", body="One moment.")
    wind.declare(wind.boris, at_lock=True)
    dice.queue([1, 2, 3])
    hours_pass(25)
    assert not is_away(wind, wind.ann)
    assert "You missed a deadline: “Declare”. Step 1 is won." in news_of(wind.ann)
    wind.move(wind.main, None, "terms")
    assert ("declare", 24) in owed(wind.ann)


def test_new_terms_do_not_wipe_out_what_was_done_since_a_move_was_first_owed(wind, hours_pass):
    pace(wind).start()
    wind.ann.submit(wind.url, "post", body="One moment.")
    wind.move(wind.main, None, "terms", need=4)
    hours_pass(25)
    assert [is_away(wind, person) for person in (wind.ann, wind.bo)] == [False, True]


def test_a_running_deadline_outlasts_being_marked_away(enigma, hours_pass):
    other = pace(enigma).add_scene("The quay", [enigma.anna])
    enigma.start()
    enigma.declare(enigma.anna)
    call(enigma, other, enigma.anna)
    hours_pass(20)
    enigma.declare(enigma.boris)
    hours_pass(5)
    assert is_away(enigma, enigma.ann)
    assert owed(enigma.ann) == {("roll", 19)}
    call(enigma, enigma.main, enigma.boris, helpers=(enigma.anna.pk,))
    assert owed(enigma.ann) == {("roll", 19)}
    News.objects.all().delete()
    hours_pass(20)
    assert not Roll.objects.exists()
    assert "You missed a deadline: “Roll”. The conflict is lost." in news_of(enigma.ann)
    assert News.objects.filter(user=enigma.ann.user).count() == 1


def test_one_who_says_that_they_will_be_away_is_not_waited_for_at_all(enigma, hours_pass):
    call(pace(enigma), enigma.main, enigma.anna)
    hours_pass(20)
    enigma.start()
    hours_pass(5)
    assert owed(enigma.ann) == {("declare", 19)}
    enigma.run_action(enigma.ann.user, members.set_away, timezone.now() + 99 * HOUR)
    assert is_away(enigma, enigma.ann)
    assert owed(enigma.ann) == set()


def test_one_who_is_away_hears_how_their_conflict_ended(enigma):
    enigma.start()
    enigma.run_action(enigma.ann.user, members.set_away, timezone.now() + 99 * HOUR)
    enigma.declare(enigma.boris)
    enigma.move(enigma.main, enigma.boris, "stop")
    assert "The conflict is lost" in news_of(enigma.ann)


def apply_for_a_scene(table):
    table.apply()


def edit_a_post(table):
    table.ann.submit(f"{table.at(table.last(kind='post'))}edit/", body="Hello again")


def share_a_clue(table):
    table.ann.share(table.main.clues.get())


@pytest.mark.parametrize("deed", [apply_for_a_scene, edit_a_post, share_a_clue])
def test_anything_that_a_player_does_brings_them_back(enigma, hours_pass, deed):
    pace(enigma).post(enigma.main, enigma.anna, "Hello")
    enigma.prepare("Red thread")
    enigma.examine()
    call(enigma, enigma.main, enigma.anna)
    hours_pass(25)
    assert is_away(enigma, enigma.ann)
    assert Wait.objects.filter(kind="cancel_check").exists()
    deed(enigma)
    assert not is_away(enigma, enigma.ann)
    assert owed(enigma.ann) == {("roll", 24)}
    assert not Wait.objects.filter(kind="cancel_check").exists()


@pytest.mark.parametrize("writes_between", [False, True])
def test_it_takes_two_turns_in_a_row_to_be_away(table_of, hours_pass, writes_between):
    table = pace(table_of("freeform"))
    table.move(table.main, None, "set_turns", seats=(table.anna.pk, table.boris.pk))
    hours_pass(25)
    assert not is_away(table, table.ann)
    assert owed(table.bo) == {("turn", 24)}
    if writes_between:
        table.ann.submit(table.url, "post", ooc="Sorry!")
    table.post(table.main, table.boris, "I knock.")
    hours_pass(25)
    assert is_away(table, table.ann) != writes_between
    assert owed(table.bo) == {("turn", 24)}


def test_an_extension_awaits_again_a_move_that_was_missed_by_one_who_is_here(wind, hours_pass):
    pace(wind).start(heroes=[wind.anna])
    wind.declare(wind.anna)
    wind.ann.submit(wind.url, "post", ooc="Thinking.")
    hours_pass(25)
    assert (owed(wind.ann), owed(wind.master)) == (set(), {("forfeit", 24)})
    until = f"{timezone.now() + 48 * HOUR:%Y-%m-%dT%H:%M}"
    wind.master.submit(f"{wind.url}deadline/", until=until)
    assert (owed(wind.ann), owed(wind.master)) == ({("roll", 48)}, set())


@pytest.mark.parametrize("minutes_apart", [0, 10])
def test_one_missed_deadline_passes_a_steps_narrations_once(wind, dice, hours_pass, minutes_apart):
    pace(wind).start(heroes=[wind.anna], need=1)
    wind.declare(wind.anna)
    for faces in ([7, 8, 9], [7, 8], [1]):
        dice.queue(faces)
        wind.move(wind.main, wind.anna, "roll", skill="Sword")
        hours_pass(minutes_apart / 60)
    hours_pass(24 - 2.5 * minutes_apart / 60)
    for _ in range(3):
        hours_pass(1 / 6)
    assert wind.bo.page(wind.url).text.count("leaves the narration to the GM") == 1
    assert News.objects.filter(user=wind.ann.user).count() == 1
    assert "leaves the narration to the GM" in news_of(wind.ann)


def test_the_end_of_a_pause_stops_no_hero_who_has_no_player_yet(wind):
    wind.start()
    wind.declare()
    wind.master.configure(wind.home, paused="on")
    Character.objects.filter(pk=wind.boris.pk).update(player=None)
    wind.master.configure(wind.home, paused=None)
    assert "Boris stops" not in wind.master.page(wind.url).text
    assert "Find a player" in news_of(wind.master)
    wind.move(wind.main, None, "dismiss", hero=wind.boris.pk)
    assert "Find a player" not in news_of(wind.master)


def test_one_who_missed_a_check_but_was_not_away_is_awaited_again_once_they_act(enigma, hours_pass):
    enigma.master.configure(enigma.home, pace_hours=24)
    enigma.move(enigma.main, None, "call", heroes=(enigma.anna.pk,), skill="Talk")
    enigma.ann.submit(enigma.url, "post", ooc="Tomorrow")
    hours_pass(25)
    assert list(Wait.objects.values_list("user__username", "kind")) == [("gm", "cancel_check")]
    enigma.ann.submit(enigma.url, "post", ooc="Here now")
    assert list(Wait.objects.values_list("user__username", "kind")) == [("ann", "roll")]
