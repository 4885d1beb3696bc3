"""Each thing owed has its own deadline, which runs only while its holder can act."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import DutyState, Wait
from tests.cast import wound, wounds

HOUR = timedelta(hours=1)


@pytest.fixture
def paced(wind):
    wind.master.configure(wind.home, pace_hours=24)
    return wind


def away(table):
    return {member.user.username for member in table.campaign.memberships.filter(away=True)}


def hours_left(person, kind):
    waits = Wait.objects.filter(user=person.user, kind=kind).order_by("due")
    return [round((wait.due - timezone.now()) / HOUR) for wait in waits]


def extend(table, hours, **fields):
    until = f"{timezone.now() + hours * HOUR:%Y-%m-%dT%H:%M}"
    table.master.submit(f"{table.url}deadline/", until=until, **fields)


def win_a_step(table, dice, heroes=None):
    table.start("combo", heroes, need=1)
    table.declare(*heroes or ())
    dice.queue([1, 2, 3])
    table.ann.submit(table.url, "roll")


def test_a_new_narration_does_not_take_an_old_ones_deadline(paced, dice, hours_pass):
    win_a_step(paced, dice, [paced.anna])
    hours_pass(20)
    paced.move(paced.main, None, "terms")
    paced.declare(paced.anna)
    dice.queue([7, 8, 9])
    paced.ann.submit(paced.url, "roll")
    hours_pass(5)
    assert away(paced) == set()
    assert hours_left(paced.ann, "narrate") == hours_left(paced.ann, "roll") == [19]
    assert paced.master.page(paced.url).has_form("narrate")


def test_several_narrations_are_one_line_of_the_inbox(paced, dice):
    paced.start(heroes=[paced.anna])
    paced.declare(paced.anna)
    dice.queue([7, 8, 9], [1, 2])
    for _ in range(2):
        paced.ann.submit(paced.url, "roll", skill="Sword")
    inbox = paced.ann.page("/inbox/").text
    assert (inbox[:3], inbox.count("Narrate")) == ("(1)", 1)


def test_overdue_narration_passes_to_the_gm_and_marks_nobody_away(paced, dice, hours_pass):
    win_a_step(paced, dice)
    hours_pass(25)
    assert away(paced) == set()
    assert hours_left(paced.master, "narrate") == [24]
    assert not paced.ann.page(paced.url).has_form("narrate")


@pytest.mark.parametrize("request_kind", ["ask", "ask_to_leave", "use_talent"])
def test_my_clock_rests_while_i_wait_for_the_gm(paced, hours_pass, request_kind):
    paced.start(heroes=[paced.anna])
    hours_pass(20)
    paced.ann.submit(paced.opened(request_kind, paced.anna), request_kind, text="How wide?")
    hours_pass(25)
    assert away(paced) == set()
    reply = {"ask": "answer", "ask_to_leave": "petition", "use_talent": "confirm_talent"}
    paced.master.submit(paced.url, reply[request_kind], text="Wide", agree="0")
    assert hours_left(paced.ann, "declare") == [24]


def test_my_clock_rests_while_i_wait_to_be_let_out_of_the_scene(paced, hours_pass):
    paced.start(heroes=[paced.anna])
    paced.ann.submit(f"{paced.url}?open=move_cast-{paced.anna.pk}", "move_cast")
    hours_pass(25)
    assert away(paced) == set()


def test_an_order_that_waits_for_a_helper_costs_its_roller_no_time(enigma, dice, hours_pass):
    enigma.master.configure(enigma.home, pace_hours=24)
    proposal = enigma.opened("propose", enigma.anna)
    enigma.ann.submit(proposal, "propose", helpers=[enigma.boris.pk], at_once="on")
    enigma.master.submit(enigma.url, "agree")
    hours_pass(25)
    assert away(enigma) == set()
    assert hours_left(enigma.ann, "roll") == [24]


def test_an_extension_does_not_bring_back_one_who_has_vanished(paced, hours_pass):
    paced.start()
    paced.declare(paced.anna)
    hours_pass(25)
    extend(paced, 48)
    assert away(paced) == {"bo"}
    assert hours_left(paced.ann, "roll") == [48]


def test_the_gm_can_choose_to_wait_again_for_one_who_is_away(paced, hours_pass):
    paced.start()
    paced.declare(paced.anna)
    hours_pass(25)
    extend(paced, 48, recall=paced.bo.user.pk)
    assert away(paced) == set()


def test_when_a_whole_side_is_away_the_gm_can_extend_for_those_who_just_missed_it(
    paced, hours_pass
):
    paced.start()
    paced.declare(paced.anna)
    hours_pass(25)
    hours_pass(25)
    assert f'href="{paced.url}deadline/"' in paced.master.page(paced.url).source
    extend(paced, 48)
    assert away(paced) == {"bo"}
    assert hours_left(paced.ann, "roll") == [48]


@pytest.mark.parametrize("pace", [12, 72])
def test_a_new_pace_never_brings_a_deadline_nearer(paced, pace):
    paced.start()
    extend(paced, 9 * 24)
    paced.master.configure(paced.home, pace_hours=pace)
    assert hours_left(paced.ann, "declare")[0] >= 9 * 24


@pytest.mark.parametrize("interruption", ["terms", "pause"])
def test_an_extension_outlasts_new_terms_and_a_pause(paced, interruption):
    paced.start()
    extend(paced, 9 * 24)
    if interruption == "terms":
        paced.move(paced.main, None, "terms", need=5)
    else:
        for paused in ("on", None):
            paced.master.configure(paced.home, paused=paused)
    assert hours_left(paced.ann, "declare") == [9 * 24]


def test_one_who_is_away_is_offered_the_roll_before_the_stop(paced, hours_pass):
    paced.start(heroes=[paced.anna])
    paced.declare(paced.anna)
    hours_pass(25)
    names = [form.name for form in paced.ann.page(paced.url).forms]
    assert [name for name in names if name in ("roll", "stop")] == ["roll", "stop"]


def test_i_am_back_stays_in_the_scene(paced, hours_pass):
    paced.start(heroes=[paced.anna])
    hours_pass(25)
    back = next(f for f in paced.ann.page(paced.url).forms if f.action == f"{paced.home}back/")
    assert paced.ann.send(back).headers["Location"].startswith(paced.url)
    assert away(paced) == set()


def test_with_no_dice_left_a_character_stops_unasked(wind):
    for _ in range(3):
        wound(wind.anna)
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    story = wind.ann.page(wind.url).text
    assert "Anna stops. no dice left" in story
    assert "The conflict is lost" in story
    assert wounds(wind.anna).count() == 3


def test_a_clock_set_forward_and_back_leaves_deadlines_where_they_were(paced, hours_pass):
    paced.start()
    hours_pass(24, down=True)
    hours_pass(-24, down=True)
    assert hours_left(paced.ann, "declare") == [24]
    assert DutyState.objects.get(name="heartbeat").at <= timezone.now()


def test_my_clock_rests_while_my_search_awaits_the_gm(paced, hours_pass):
    paced.start(heroes=[paced.anna])
    paced.examine()
    hours_pass(25)
    assert away(paced) == set()


def test_a_stored_deadline_of_one_who_waits_for_the_gm_does_not_ring(paced, hours_pass):
    paced.start(heroes=[paced.anna])
    stored = Wait.objects.get(user=paced.ann.user)
    paced.ask(paced.anna)
    stored.save()  # Release 0.1 kept this row while a question was unanswered.
    hours_pass(25)
    assert away(paced) == set()


def test_a_win_handed_on_late_has_a_whole_deadline_and_then_goes_to_the_gm(paced, dice, hours_pass):
    def told():
        return ["leaves the narration" in p.page("/inbox/").text for p in (paced.ann, paced.bo)]

    win_a_step(paced, dice)
    hours_pass(20)
    paced.move(paced.main, paced.anna, "hand_narration", hero=paced.boris.pk)
    hours_pass(20)
    assert told() == [False, False]
    hours_pass(5)
    assert told() == [False, True]


def test_an_extension_shortens_no_deadline_but_an_earlier_extension(paced):
    paced.start()
    paced.master.configure(paced.home, pace_hours=6)
    soon = f"{timezone.now() + 10 * HOUR:%Y-%m-%dT%H:%M}"
    assert "already has longer" in paced.master.attempt(f"{paced.url}deadline/", until=soon).text
    assert hours_left(paced.ann, "declare") == [24]
    extend(paced, 900)
    extend(paced, 90)
    assert hours_left(paced.ann, "declare") == [90]
    assert paced.ann.page("/inbox/").text.count("The deadline is moved") == 1
