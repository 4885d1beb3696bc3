"""A card says what happened, also when it is folded."""

import re
from datetime import timedelta

import html5lib
import pytest
from django.utils import timezone

from games.actions import members
from tests.cast import set_track
from tests.views.test_homebrew import roll


def card(table, kind):
    page = html5lib.parse(table.watcher.get(table.url).text, namespaceHTMLElements=False)
    return next(s for s in page.iter("section") if f"step {kind}" in s.get("class", ""))


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def lines(element, weight):
    return [words(d) for d in element.iter("div") if f"as-{weight}" in d.get("class", "")]


def phases(element):
    return [words(span) for span in element.iter("span") if span.get("class") == "phase"]


def go_away(table, person):
    table.run_action(person.user, members.set_away, timezone.now() + timedelta(days=3))


@pytest.fixture
def fallen(wind, dice):
    """Boris stopped and Anna fell, in the first step of two."""
    wind.start("combo", need=3)
    wind.declare()
    wind.move(wind.main, wind.boris, "stop")
    wind.fall(dice, wind.anna)
    return wind


def test_a_wind_roll_is_owed_only_until_it_is_made_and_each_phase_is_named(fallen, dice):
    assert "owes a wind roll" in words(card(fallen, "over"))
    dice.queue([2])
    fallen.move(fallen.main, fallen.anna, "wind_roll")
    over = card(fallen, "over")
    assert "owes" not in words(over)
    assert phases(over.find("div")) == ["repeat", "second repeat", "wind roll"]


def test_a_stop_stays_on_the_folded_card(fallen):
    assert lines(card(fallen, "over"), "stop") == ["Boris stops."]


def test_a_hero_who_is_out_is_said_to_be_in_the_next_step(fallen):
    rows = [words(row) for row in card(fallen, "live").findall("div[@class='doer']")]
    assert ["out of action" in row.lower() for row in rows] == [True, False]


@pytest.mark.parametrize("ruleset", ["wind", "enigma"])
def test_a_step_lost_through_absence_says_so(table_of, ruleset):
    table = table_of(ruleset)
    table.start(heroes=[table.anna])
    table.declare(table.anna)
    go_away(table, table.ann)
    table.move(table.main, None, "forfeit")
    assert "Step 1 lost through absence" in words(card(table, "over"))


def test_a_step_that_everyone_gave_up_is_not_put_down_to_absence(wind):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    wind.move(wind.main, wind.anna, "stop")
    assert "Step 1 lost without a roll" in words(card(wind, "over"))


def test_each_count_of_successes_names_its_phase(wind, dice):
    wind.start(need=6)
    wind.declare()
    for hero, faces in ((wind.anna, [1, 9, 9]), (wind.boris, [1, 9, 9]), (wind.anna, [1, 9])):
        dice.queue(faces)
        wind.move(wind.main, hero, "roll", skill="Sword")
    live = words(card(wind, "live"))
    assert "repeat: 5 more successes" in live
    assert "initial roll Not enough: 2 of 6" in live


def test_a_declaration_leads_its_heros_row_though_a_question_came_first(wind):
    wind.start()
    wind.ask(wind.anna)
    wind.declare()
    row = words(card(wind, "live").find("div[@class='doer']"))
    assert row.index("Push") < row.index("How wide is it?")


def test_a_checks_bonus_is_shown_beside_its_dice(table_of, dice):
    table = table_of("homebrew")
    set_track(table.anna, "stat1", 3)
    roll(table, dice, 4, 3)
    assert "4 3 +3 = 10" in words(card(table, "over"))


def test_a_narration_of_another_risks_harm_is_not_captioned_in_healths_russian(wind, dice):
    wind.move(wind.main, None, "start", about="The toast", heroes=(wind.anna.pk,), risk=2)
    wind.move(wind.main, None, "terms", need=3)
    wind.declare(wind.anna)
    dice.queue([7, 8, 9])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    wind.move(wind.main, wind.anna, "narrate", "She blushes.")
    page = wind.watcher.get(wind.url, headers={"Accept-Language": "ru"}).text
    assert re.findall(r"Описание: ([^<]*)", page) == ["заминка на первом броске"]
