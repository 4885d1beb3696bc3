"""An answer can be read before the dice."""

import pytest

from games.models import Roll
from tests.pages import Page


@pytest.fixture
def asked(wind):
    """Anna is ready, with orders to roll, and has asked a question."""
    wind.start(heroes=[wind.anna])
    wind.ask(wind.anna)
    wind.declare(wind.anna, at_lock=True, repeat="roll:Talk")
    return wind


def test_an_answer_holds_the_orders_until_the_asker_confirms(asked, dice):
    asked.master.submit(asked.url, "answer", text="Four metres")
    assert not Roll.objects.exists()
    assert "Declare Saga Anna" in asked.ann.page("/inbox/").text
    dice.queue([1, 2, 3])
    asked.ann.submit(asked.url, "declare")
    assert Roll.objects.count() == 1


def test_the_declaration_shows_the_answer(asked):
    asked.master.submit(asked.url, "answer", text="Four metres")
    card = asked.ann.page(asked.url).source.partition('name="declare"')[2].partition("</form>")[0]
    assert "Four metres" in card


def test_a_page_from_before_the_answer_cannot_confirm(asked):
    before = asked.ann.page(asked.url).form("declare")
    asked.master.submit(asked.url, "answer", text="Four metres")
    refused = asked.ann.send(before, intention="Jump")
    assert Page(refused.text).form("declare").fields["intention"] == ["Jump"]
    assert not Roll.objects.exists()


def test_the_lock_warns_of_an_unanswered_question(asked):
    page = asked.master.page(asked.url).text
    assert "Anna still awaits your answer: “How wide is it?”" in page
    assert "Lock without answering" in page


def test_a_lock_over_a_question_rolls_nothing_for_the_asker_and_says_so(asked):
    asked.master.submit(asked.url, "lock")
    assert not Roll.objects.exists()
    assert "Anna gets no answer before the lock" in asked.ann.page("/inbox/").text


@pytest.mark.parametrize(
    ("kind", "reply"), [("use_talent", "confirm_talent"), ("ask_to_leave", "petition")]
)
def test_a_refusal_is_read_before_the_dice_too(wind, kind, reply):
    wind.start(heroes=[wind.anna])
    wind.ann.submit(wind.opened(kind, wind.anna), kind)
    wind.declare(wind.anna, at_lock=True)
    wind.master.submit(wind.url, reply, agree="0")
    assert not Roll.objects.exists()
    assert wind.ann.page(wind.url).has_form("declare")


@pytest.mark.parametrize("reply", ["inquiry", "cast"])
def test_a_search_or_a_request_to_leave_holds_the_dice_until_its_answer_is_read(wind, reply):
    wind.start()
    wind.declare(wind.anna, at_lock=True)
    if reply == "inquiry":
        wind.examine()
    else:
        wind.ann.submit(f"{wind.url}?open=move_cast-{wind.anna.pk}", "move_cast")
    wind.declare(wind.boris)
    assert "Awaiting your word: Anna" in wind.master.page(wind.url).text
    wind.master.submit(wind.url, reply, agree="0")
    assert not Roll.objects.exists()
    assert "Declare Saga Anna" in wind.ann.page("/inbox/").text
