"""A step or a check is one card, and one move is offered at a time."""

import html5lib
import pytest

from games.models import Entry, News
from tests.pages import Page


def cards(person, url):
    """The story's cards, by their kind: each as its words and the kinds of its entries."""
    page = html5lib.parse(person.get(url).text, namespaceHTMLElements=False)
    found = {"live": [], "over": []}
    for card in page.iter("section"):
        if (classes := card.get("class", "").removeprefix("unread").split())[:1] == ["step"]:
            words = " ".join(" ".join(card.itertext()).split())
            found[classes[1]].append((words, [a.get("data-kind") for a in card.iter("article")]))
    return found


def on_show(person, url):
    forms = person.page(url).by_id.values()
    return [form["name"] for form in forms if "current" in form.get("class", "").split()]


def test_a_step_fills_in_on_one_card_which_stays_at_the_end(wind, dice):
    wind.start(need=3)
    wind.declare()
    dice.queue([1, 8, 9])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    wind.post(wind.main, wind.boris, "Boris hesitates.")
    [(words, kinds)] = cards(wind.watcher, wind.url)["live"]
    assert words.startswith("Step 1 2 more successes to win it")
    assert kinds.count("roll") == 1
    text = wind.watcher.page(wind.url).text
    assert text.index("Boris hesitates.") < text.index("2 more successes")


def test_a_finished_step_has_its_result_harm_and_every_entry_once(wind, dice):
    wind.start(heroes=[wind.anna], need=3)
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    found = cards(wind.bo, wind.url)
    [(words, kinds)] = found["over"]
    assert found["live"] == []
    assert "Step 1 lost: 0 of 3" in words
    assert "Anna is wounded" in words
    assert kinds.count("roll") == 3
    shown = [article["id"] for article in wind.bo.page(wind.url).articles]
    assert sorted(shown) == sorted(f"e{entry.seq}" for entry in wind.main.entries.all())


def test_a_card_is_whole_though_its_first_entries_are_pages_back(wind, dice):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    declaration = wind.last(data__event="declared")
    for number in range(55):
        wind.post(wind.main, wind.boris, f"Number {number}.")
    dice.queue([1, 1, 1])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    for url in (f"{wind.url}?newest", wind.at(declaration)):
        [(words, kinds)] = cards(wind.bo, url)["over"]
        assert "Push" in words
        assert "roll" in kinds


def test_a_step_that_was_called_off_or_rewound_says_so(wind, dice):
    wind.start(need=9)
    wind.declare()
    dice.queue([1, 8, 9])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    wind.move(wind.main, None, "rewind", reason="Wrong skill")
    wind.declare(wind.anna)
    wind.move(wind.main, None, "call_off")
    rewound, unfinished = (words for words, _kinds in cards(wind.bo, wind.url)["over"])
    assert "Step 1 rewound" in rewound
    assert "not played out" in unfinished


def test_a_check_is_one_card_from_its_proposal_to_its_verdict(enigma, dice):
    enigma.move(enigma.main, enigma.anna, "propose", skill="Talk", difficulty=1, text="Charm him")
    [(words, _kinds)] = cards(enigma.bo, enigma.url)["live"]
    assert "Charm him" in words
    enigma.move(enigma.main, None, "agree", skill="Talk", difficulty=1)
    dice.queue([6, 1])
    enigma.move(enigma.main, enigma.anna, "roll")
    [(words, kinds)] = cards(enigma.bo, enigma.url)["over"]
    assert "Talk Check success" in words
    assert kinds == ["post", "roll", "event"]


def test_the_story_view_has_no_cards(wind):
    wind.start()
    assert cards(wind.bo, f"{wind.url}?story") == {"live": [], "over": []}


def test_six_characters_are_one_move_and_a_link_to_each_other(wind):
    heroes = [wind.anna, *(wind.add_hero(wind.ann, f"Twin {n}") for n in range(5))]
    wind.main = wind.add_scene("The crowd", heroes)
    wind.start(heroes=heroes)
    url = wind.main.get_absolute_url()
    page = wind.ann.page(url)
    assert on_show(wind.ann, url) == ["declare"]
    assert "Declare Anna then 5 more" in page.text
    assert sum((name or "").startswith("queued-") for name in page.by_id) == 5
    assert sum((name or "").startswith("button-") for name in page.by_id) <= 3


def test_a_death_is_offered_on_the_bar(wind, dice):
    wind.start(heroes=[wind.anna], need=3)
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    dice.queue([10])
    wind.move(wind.main, wind.anna, "wind_roll")
    assert f"chance-link-die-{wind.anna.pk}-0" in wind.ann.page(wind.url).by_id


@pytest.fixture
def second_step(wind, dice):
    """Anna has won the first, by orders, and owes its narration."""
    wind.start("combo", [wind.anna], need=2)
    dice.queue([1, 1, 1])
    orders = {"at_lock": "on", "repeat": "stop", "second_repeat": "stop"}
    wind.ann.submit(wind.url, "declare", goal="In", intention="Chat", skill="Talk", **orders)
    return wind


def test_the_next_step_starts_with_the_last_skill_orders_and_need(second_step):
    wind = second_step
    assert wind.master.page(wind.url).form("terms").fields["need"] == ["2"]
    wind.master.submit(wind.url, "terms")
    fields = wind.ann.page(wind.url).form("declare").fields
    assert [fields[name] for name in ("skill", "preset", "repeat")] == [
        ["Talk"],
        ["careful"],
        ["stop"],
    ]


def test_narration_and_the_next_declaration_go_in_one_send(second_step):
    wind = second_step
    wind.master.submit(wind.url, "terms")
    assert on_show(wind.ann, wind.url) == ["declare"]
    wind.ann.submit(wind.url, "declare", body="He laughs.", intention="Slip by", at_lock=None)
    assert wind.last(kind="post").data["topics"] == ["win"]
    assert wind.last(data__event="declared").data["text"] == "Slip by"


def test_a_refused_declaration_posts_no_narration_and_keeps_both_texts(second_step):
    wind, before = second_step, Entry.objects.count()
    answer = wind.ann.attempt(wind.url, "declare", body="He laughs.", intention="Slip", skill="Fly")
    assert answer.status_code == 422
    assert "He laughs." in answer.text
    assert "Slip" in answer.text
    assert Entry.objects.count() == before


def test_with_no_intention_only_the_narration_is_sent(second_step):
    wind = second_step
    wind.ann.submit(wind.url, "declare", body="He laughs.")
    assert wind.last().body == "He laughs."


def test_the_order_to_roll_the_same_skill_rolls_the_declared_one(wind, dice):
    wind.start(heroes=[wind.anna], need=1)
    dice.queue([9, 9, 9], [1, 9])
    wind.ann.submit(wind.url, "declare", goal="In", intention="Chat", skill="Talk", repeat="roll")
    assert wind.last(kind="roll").roll.label == "Talk"


def test_a_name_in_an_intention_is_told_once(wind):
    wind.start()
    for intention in ("Shove @bo aside", "Shove @bo aside, hard"):
        wind.ann.submit(wind.url, "declare", goal="In", intention=intention)
    assert News.objects.filter(user=wind.bo.user, kind="named_in_move").count() == 1


def test_the_whisper_list_starts_with_those_in_the_scene(wind):
    page = wind.ann.page(wind.url)
    listed = [attrs for name, attrs in page.by_id.items() if (name or "").startswith("whisper_to-")]
    people = (wind.bo, wind.master, wind.watcher)
    assert [attrs["id"] for attrs in listed] == [f"whisper_to-{p.user.pk}" for p in people]
    assert ["elsewhere" in attrs["class"] for attrs in listed] == [False, False, True]


def test_a_new_goal_is_not_thrown_away_with_a_narration(second_step):
    wind = second_step
    wind.master.submit(wind.url, "terms")
    refused = wind.ann.attempt(wind.url, "declare", body="He laughs.", goal="Out again")
    fields = Page(refused.text).form("declare").fields
    assert (refused.status_code, fields["goal"]) == (422, ["Out again"])


def test_a_narration_that_was_begun_is_the_form_on_show(second_step):
    wind = second_step
    wind.ann.save_draft(wind.url, f"narrate-{wind.anna.pk}-0", body="Half told")
    wind.master.submit(wind.url, "terms")
    assert on_show(wind.ann, wind.url) == ["narrate"]
