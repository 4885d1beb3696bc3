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


def test_a_conceded_conflict_ends_the_chance_to_rewind_the_one_before(wind, dice):
    wind.start(heroes=[wind.anna], need=1)
    wind.declare(wind.anna)
    dice.queue([1, 2, 3])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    wind.start(heroes=[wind.anna], need=1)
    wind.move(wind.main, wind.anna, "concede")
    assert not wind.master.page(wind.opened("rewind")).has_form("rewind")


def test_a_round_that_a_rewind_calls_off_gives_its_number_back(table_of):
    table = table_of("freeform")

    def play_a_round_and_begin_the_next():
        table.move(table.main, table.anna, "declare", intention="I run.", ready=True)
        table.move(table.main, None, "narrate", body="Far.")
        table.move(table.main, None, "start", heroes=(table.anna.pk,), about="Then")

    table.move(table.main, None, "start", heroes=(table.anna.pk,), about="First")
    play_a_round_and_begin_the_next()
    table.master.submit(table.opened("rewind"), "rewind", reason="A slip")
    play_a_round_and_begin_the_next()
    assert table.scene_snapshot(table.main).play.conflict.round == 2
