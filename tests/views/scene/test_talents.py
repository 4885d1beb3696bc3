"""A talent's dice go to the roll that they were bought for, and are paid for when rolled."""

import pytest

from games.models import Roll, Talent
from tests.cast import left


def use(table, person, hero, **fields):
    return person.attempt(table.opened("use_talent", hero), "use_talent", **fields)


def confirm(table):
    table.master.submit(table.url, "confirm_talent", agree="1")


def call(table, hero, skill="Sword", **fields):
    table.move(table.main, None, "call", heroes=(hero.pk,), skill=skill, **fields)


@pytest.fixture
def helped(enigma):
    """Boris leads a step, and Anna's talent gives 2 dice for 2 effort."""
    Talent.objects.update(cost=2, dice=2)
    enigma.start()
    enigma.declare(enigma.boris)
    use(enigma, enigma.ann, enigma.anna)
    confirm(enigma)
    return enigma


def test_a_helpers_dice_join_the_leads_roll_and_no_later_one(helped, dice):
    helped.declare(helped.anna, helps=True)
    dice.queue([6] * 5, [1] * 2)
    helped.bo.submit(helped.url, "roll")
    call(helped, helped.anna)
    helped.ann.submit(helped.url, "roll")
    assert (left(helped.anna, "effort"), left(helped.boris, "effort")) == (1, 3)


def test_a_rewind_gives_a_helpers_effort_back_and_keeps_the_dice_for_the_step(helped, dice):
    helped.declare(helped.anna, helps=True)
    dice.queue([6] * 5)
    helped.bo.submit(helped.url, "roll")
    helped.move(helped.main, None, "rewind", reason="Again")
    assert left(helped.anna, "effort") == 3
    helped.declare(helped.boris, helped.anna, helps=True)
    assert "2 dice + 1 helper + 2 dice for “Luck” = 5" in helped.bo.page(helped.url).text


def test_a_conflict_that_is_called_off_costs_nothing(helped, dice):
    helped.move(helped.main, None, "call_off")
    call(helped, helped.anna)
    dice.queue([1, 1])
    helped.ann.submit(helped.url, "roll")
    assert left(helped.anna, "effort") == 3


def test_rolling_before_the_gm_confirms_costs_nothing(enigma, dice):
    call(enigma, enigma.anna)
    use(enigma, enigma.ann, enigma.anna)
    late = enigma.master.page(enigma.url).form("confirm_talent")
    dice.queue([1, 1])
    enigma.ann.submit(enigma.url, "roll")
    assert enigma.master.send(late, agree="1").status_code == 422
    assert left(enigma.anna, "effort") == 3


def test_a_cancelled_check_costs_nothing(enigma):
    call(enigma, enigma.anna)
    use(enigma, enigma.ann, enigma.anna)
    confirm(enigma)
    enigma.move(enigma.main, None, "cancel_check")
    assert left(enigma.anna, "effort") == 3
    assert "goes unused, and costs nothing" in enigma.ann.page("/inbox/").text


def test_dice_are_refused_at_level_0(enigma):
    call(enigma, enigma.anna, "Driving")
    refused = use(enigma, enigma.ann, enigma.anna)
    assert (refused.status_code, "At level 0" in refused.text) == (422, True)


def test_dice_go_to_the_check_that_was_named(enigma, dice):
    call(enigma, enigma.anna, text="The wall")
    call(enigma, enigma.anna, text="The dog")

    def rolls():
        return [form for form in enigma.ann.page(enigma.url).forms if form.name == "roll"]

    use(enigma, enigma.ann, enigma.anna, step_id=rolls()[1].fields["target_id"])
    confirm(enigma)
    dice.queue([1] * 2, [1] * 3)
    assert [enigma.ann.send(form).status_code for form in rolls()] == [302, 302]


def test_an_order_waits_for_a_talent_that_the_gm_locked_over(wind, dice):
    wind.start(heroes=[wind.anna])
    use(wind, wind.ann, wind.anna)
    wind.declare(wind.anna, at_lock=True)
    wind.master.submit(wind.url, "lock")
    assert not Roll.objects.exists()
    dice.queue([1] * 4)
    confirm(wind)


def test_one_with_no_dice_and_no_cost_needs_no_confirming(wind):
    Talent.objects.update(dice=0)
    wind.start()
    assert use(wind, wind.ann, wind.anna).status_code == 302
    assert not wind.master.page(wind.url).has_form("confirm_talent")


def test_a_helpers_refused_talent_holds_the_leads_order(enigma):
    enigma.start()
    use(enigma, enigma.ann, enigma.anna)
    enigma.declare(enigma.boris, enigma.anna, at_lock=True, helps=True)
    enigma.master.submit(enigma.url, "confirm_talent", agree="0")
    enigma.declare(enigma.anna, helps=True)
    assert not Roll.objects.exists()


def test_a_card_from_before_the_confirmation_does_not_buy_the_dice(enigma):
    call(enigma, enigma.anna)
    use(enigma, enigma.ann, enigma.anna)
    before = enigma.ann.page(enigma.url).form("roll")
    confirm(enigma)
    assert "Talents: Luck +1" in enigma.ann.send(before).text
    assert left(enigma.anna, "effort") == 3


def test_effort_lost_elsewhere_lets_the_dice_go_and_holds_the_order(helped):
    helped.declare(helped.boris, at_lock=True)
    helped.command("correct", helped.anna, amount=1)
    helped.declare(helped.anna, helps=True)
    assert "goes unused" in helped.ann.page(helped.url).text
    assert not Roll.objects.exists()
