from datetime import UTC, date, datetime, time, timedelta

import pytest

from games.models import Membership, Notice, Roll, User, Wait
from tests.cast import fresh, is_out, left, wounds
from tests.options import fix_options


@pytest.fixture
def paced(wind):
    wind.master.configure(wind.home, pace_hours=48)
    return wind


def away(person):
    return Membership.objects.get(user=person.user).away


def test_a_conflict_whose_player_has_vanished_finishes_and_that_character_is_unharmed(
    paced, dice, hours_pass
):
    paced.start("combo", need=2)
    paced.declare(paced.anna, at_lock=True, repeat="roll:Talk", second_repeat="roll:Talk")
    hours_pass(47)
    assert not Roll.objects.exists()
    dice.queue([7, 8, 9], [7, 8, 9], [1, 2])
    hours_pass(2)
    assert away(paced.bo)
    assert paced.master.page(paced.url).form("terms").fields["need"] == ["1"]
    paced.master.submit(paced.url, "terms")
    dice.queue([1, 2])
    paced.declare(paced.anna, at_lock=True)
    boris = fresh(paced.boris)
    assert "The conflict is won" in paced.bo.page(paced.url).text
    assert (wounds(boris).count(), left(boris, "wind"), is_out(boris)) == (0, 5, False)
    paced.bo.submit(paced.url, "post", body="Sorry, all")
    assert not away(paced.bo)


def test_a_wind_roll_is_made_and_narration_passes_to_the_gm(paced, dice, hours_pass):
    paced.start(heroes=[paced.anna])
    paced.declare(paced.anna)
    paced.fall(dice, paced.anna)
    dice.queue([2])
    hours_pass(49)
    assert {(wait.user, wait.kind) for wait in Wait.objects.all()} == {(paced.gm, "narrate")}


def test_a_silent_side_forfeits_nothing_and_a_late_gm_is_only_reminded(paced, hours_pass, settings):
    fix_options(settings, telegram_token="1:x")
    User.objects.update(telegram_chat=1)
    paced.start()
    paced.declare()
    Notice.objects.all().delete()
    for _ in range(6):
        hours_pass(25)
    assert paced.master.page(paced.url).has_form("forfeit")
    assert [
        (notice.user.username, notice.kind)
        for notice in Notice.objects.order_by("next_try", "user")
    ] == [
        ("ann", "reminder"),
        ("bo", "reminder"),
        ("gm", "move"),
        ("ann", "news"),
        ("bo", "news"),
        ("gm", "reminder"),
        ("gm", "overdue"),
    ]


def test_a_reply_is_awaited_but_never_forfeits(paced, hours_pass):
    paced.ann.submit(paced.url, "post", body="Well, @bo?", awaits=paced.bo.user.pk)
    hours_pass(100)
    inbox = paced.bo.page("/inbox/").text
    assert inbox.startswith("(1)")
    assert "your reply Anna: Well, Boris?" in inbox
    assert "ann mentions you" in inbox
    assert not away(paced.bo)
    assert "bo: Reply · due" in paced.master.page(paced.url).text
    paced.master.press(f"{paced.url}remind/")
    assert "A nudge from the GM" in paced.bo.page(paced.url).text
    paced.bo.submit(paced.url, "post", body="Well.")
    assert "Nothing is waiting" in paced.bo.page("/inbox/").text


def test_downtime_and_a_pause_forfeit_nothing(paced, hours_pass):
    paced.start()
    hours_pass(40)
    hours_pass(100, down=True)
    hours_pass(7)
    paced.master.configure(paced.home, paused="on")
    hours_pass(500)
    paced.master.configure(paced.home, paused=None)
    hours_pass(47)
    assert not away(paced.ann)
    hours_pass(2)
    assert away(paced.ann)


def test_a_deadline_is_set_and_read_in_each_persons_zone(paced):
    User.objects.filter(username="gm").update(time_zone="Europe/Moscow")
    User.objects.filter(username="ann").update(time_zone="Asia/Yekaterinburg")
    paced.start()
    day = date.today() + timedelta(days=5)
    paced.master.submit(f"{paced.url}deadline/", until=f"{day}T21:00")
    assert {wait.due for wait in Wait.objects.all()} == {datetime.combine(day, time(18), UTC)}
    assert "23:00" in paced.ann.page("/inbox/").text


def test_one_who_is_away_until_a_date_is_waited_for_again_after_it(wind, hours_pass):
    wind.bo.submit(f"{wind.home}away/", until=date.today() + timedelta(days=3))
    wind.start()
    assert "Declare" not in wind.bo.page("/inbox/").text
    hours_pass(24 * 4)
    assert "Declare" in wind.bo.page("/inbox/").text
