"""The latest rolls can be rewound until the next ones are locked in."""

import pytest

from games.models import Wait
from tests.cast import wounds


def play_a_round(table, dice):
    table.move(table.main, None, "start", about="The door", heroes=(table.anna.pk,))
    dice.queue([3])
    table.move(
        table.main, table.anna, "declare", intention="Push", roll="d6", ready=True, at_lock=True
    )


def begin_another(table):
    table.move(table.main, None, "start", about="The stairs", heroes=(table.boris.pk,))


def rewind(table):
    table.master.submit(table.opened("rewind"), "rewind", reason="Wrong die")


@pytest.mark.parametrize("called_off", [False, True])
def test_a_round_is_rewound_after_the_next_has_begun(table_of, dice, called_off):
    table = table_of("freeform")
    play_a_round(table, dice)
    begin_another(table)
    if called_off:
        table.move(table.main, None, "call_off")
    warned = "calls off what has begun since: “The stairs”"
    assert (warned in table.master.page(table.opened("rewind")).text) != called_off
    rewind(table)
    assert table.last(kind="roll").struck
    assert not table.last(data__event="round_called_off").struck
    assert set(Wait.objects.values_list("user__username", "kind")) == {("ann", "declare")}
    assert "The round is called off" in table.bo.page("/inbox/").text


def test_a_conflict_is_rewound_after_the_next_has_begun(wind, dice):
    wind.start(heroes=[wind.anna], need=1)
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    begin_another(wind)
    rewind(wind)
    assert not wounds(wind.anna).exists()
    assert wind.last(data__event="conflict_lost").struck
    assert set(Wait.objects.values_list("user__username", "kind")) == {("ann", "declare")}
    assert list(wind.campaign.characters.exclude(conflict_in=None)) == [wind.anna]


def test_a_rewind_form_from_before_the_next_round_does_not_call_it_off_unseen(table_of, dice):
    table = table_of("freeform")
    play_a_round(table, dice)
    stale = table.master.page(table.opened("rewind")).form("rewind")
    begin_another(table)
    answer = table.master.send(stale, reason="Wrong die")
    assert (answer.status_code, "Begun since" in answer.text) == (422, True)
    assert not table.last(kind="roll").struck
