"""What a card says is what the engine will do."""

import re

from games.models import Skill, Wait
from tests.cast import Person, left, owe, set_track
from tests.live_page import LivePage
from tests.pages import Page


def card(person, url, name):
    source = person.page(url).source.partition(f'name="{name}"')[2].partition("</form>")[0]
    return Page(source.partition(">")[2]).text


def test_when_the_rival_has_stopped_any_roll_wins(wind):
    wind.duel(need=9, rival_need=9)
    wind.declare()
    wind.bo.submit(wind.url, "stop")
    roll = card(wind.ann, wind.url, "roll")
    assert "· 0% that it fails" in roll
    assert "hits on 1–6 100%" in roll
    assert "Stopping costs nothing" not in roll


def test_a_rival_who_cannot_be_caught_leaves_no_chance(wind, dice):
    Skill.objects.filter(character=wind.boris).update(dice=8)
    wind.duel(need=1, rival_need=1)
    wind.declare()
    dice.queue([1] * 8)
    wind.bo.submit(wind.url, "roll")
    roll = card(wind.ann, wind.url, "roll")
    assert "9 more successes are needed" in roll
    assert "19% that it fails" in roll
    assert "hits on 1–6 0%" in roll


def test_a_step_that_cannot_be_won_leads_with_stop(wind):
    wind.start(need=7)
    declaration = card(wind.ann, wind.url, "declare")
    assert ("too few dice to win" in declaration, "%" in declaration) == (True, False)
    wind.declare()
    page = wind.ann.page(wind.url)
    assert [form.name for form in page.forms if form.name in ("roll", "stop")] == ["stop", "roll"]
    assert page.by_id["next-move"]["data-open"] == f"stop-{wind.anna.pk}-0"
    assert "Stopping costs nothing more" in card(wind.ann, wind.url, "stop")


def test_a_first_declaration_offers_three_orders_and_one_is_chosen(wind):
    wind.start()
    page = wind.ann.page(wind.url)
    assert (page.source.count('name="preset"'), page.form("declare").fields["preset"]) == (
        3,
        ["once"],
    )


def test_the_terms_are_sent_though_a_declaration_has_moved_the_suggestion(wind):
    Skill.objects.filter(character=wind.anna, name="Talk").update(rating=1)
    wind.move(wind.main, wind.anna, "start", about="The guard", heroes=(wind.boris.pk,))
    form = wind.master.page(wind.url).form("terms")
    assert "3 · fair · 66.5%" in card(wind.master, wind.url, "terms")
    wind.move(wind.main, wind.anna, "declare", goal="In", intention="Ask", skill="Talk")
    assert wind.master.page(wind.url).form("terms").fields["need"] != form.fields["need"]
    assert wind.master.send(form, need="5").status_code == 302


def test_stopping_is_not_advised_while_a_repeat_could_win(wind):
    Skill.objects.filter(character=wind.anna, name="Sword").update(dice=1)
    wind.start(heroes=[wind.anna], need=2)
    wind.declare(wind.anna)
    roll = card(wind.ann, wind.url, "roll")
    assert "This roll cannot win. The cost of staying in: puzzled. You then get another" in roll
    assert "%" not in roll
    assert "Stopping costs nothing" not in wind.ann.page(wind.url).text


def test_the_wind_roll_names_what_it_can_really_cost(wind, dice):
    set_track(wind.anna, "wind", 1)
    wind.start(heroes=[wind.anna], stake=3)
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    text = card(wind.ann, wind.url, "wind_roll")
    assert "you lose 1 wind point," in text
    assert "the character retires" in text


def test_an_opposed_check_shows_the_chance_of_taking_the_step(enigma, dice):
    enigma.duel()
    enigma.declare()
    dice.queue([5, 1])
    enigma.bo.submit(enigma.url, "roll")
    assert "threshold 5 11.1% to take the step" in card(enigma.ann, enigma.url, "roll")


def test_the_panel_and_the_terms_name_the_gms_lead_and_the_gear(enigma):
    enigma.start(lead=enigma.boris.pk, gear=2)
    enigma.declare(enigma.anna)
    page = enigma.ann.page(enigma.url).text
    assert "Leading: Boris · Dice for gear: 2" in page
    assert "Boris leads this step." in page
    assert "Gear adds dice: +2 for Anna, Boris." in page


def test_enigmas_stop_speaks_of_no_harm(enigma):
    enigma.start()
    enigma.declare()
    assert "You spend nothing, and your side loses this step." in card(
        enigma.ann, enigma.url, "stop"
    )


def test_enigma_offers_its_own_kinds_of_action(enigma):
    start = card(enigma.master, enigma.opened("start"), "start")
    assert "chase" in start
    assert "enchanting" not in start


def test_a_roll_at_level_0_shows_its_threshold(enigma, dice):
    enigma.master.submit(enigma.opened("call"), "call", heroes=[enigma.anna.pk], skill="Driving")
    dice.queue([6, 6])
    enigma.ann.submit(enigma.url, "roll")
    assert "threshold 7" in enigma.watcher.page(enigma.url).text


def test_effort_chosen_on_a_proposal_is_on_its_roll(enigma, dice):
    enigma.ann.submit(enigma.opened("propose", enigma.anna), "propose", effort=2)
    enigma.master.submit(enigma.url, "agree")
    dice.queue([1] * 4)
    enigma.ann.submit(enigma.url, "roll")
    assert left(enigma.anna, "effort") == 1


def test_effort_chosen_on_a_declaration_is_on_its_roll(enigma):
    enigma.start(heroes=[enigma.anna])
    enigma.declare(enigma.anna, effort=2)
    assert enigma.ann.page(enigma.url).form("roll").fields["effort"] == ["2"]


def test_owed_narration_names_its_conflict(wind, dice):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    dice.queue([1, 2, 3])
    wind.ann.submit(wind.url, "roll")
    assert "the win · The guard" in card(wind.ann, wind.url, "narrate")
    assert "Narrate · The guard" in wind.ann.page("/inbox/").text


def test_a_lock_that_would_skip_players_does_not_lead(wind):
    wind.start()
    page = wind.master.page(wind.url)
    assert ("next-move" in page.by_id, page.has_form("lock")) == (False, True)
    assert "Go on without waiting" in page.text


def test_a_step_names_the_skill_of_a_repeat_too(wind, dice):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    dice.queue([7, 8, 9], [1, 2, 3])
    for skill in ("Sword", "Talk"):
        wind.move(wind.main, wind.anna, "roll", skill=skill)
    assert '<span class="planned">Sword, Talk</span>' in wind.bo.page(wind.url).source


def test_a_long_queue_of_narration_lists_and_times_its_oldest(wind):
    owe(wind, wind.main, 26)
    owed = [f"Deed {number}" for number in range(2, 27, 2)]
    narration = card(wind.ann, wind.url, "narrate")
    assert (re.findall(r"Deed \d+", narration), "and 3 more" in narration) == (owed[:10], True)
    waits = Wait.objects.filter(user=wind.ann.user, kind="narrate").order_by("pk")
    assert [wait.about for wait in waits] == owed[:10]
    wind.ann.submit(wind.url, "narrate", body="All of it, in short.")
    assert not waits.all()


def test_allies_with_no_choice_share_one_chance_and_keep_their_cards(wind, dice):
    carl = Person("carl")
    wind.join(carl.user)
    heroes = [wind.anna, wind.boris, wind.add_hero(carl, "Carl")]
    wind.main = wind.add_scene("Three", heroes)
    wind.start(heroes=heroes, need=4)
    wind.declare(*heroes)
    url, page = wind.main.get_absolute_url(), LivePage(wind.bo, wind.main.get_absolute_url())

    def shared():
        return Page(page.regions["odds"][1]).text

    before, cards = shared(), page.regions["moves"]
    assert before == "Yet to roll: Anna, Boris, Carl 74.4% together"
    dice.queue([1, 9, 9])
    carl.submit(url, "roll")
    page.catch_up()
    assert shared().startswith("Yet to roll: Anna, Boris ")
    assert (page.regions["moves"], "%" in card(wind.bo, url, "roll")) == (cards, False)
    dice.queue([1, 9, 9])
    wind.ann.submit(url, "roll")
    page.catch_up()
    assert (shared(), "%" in card(wind.bo, url, "roll")) == ("", True)
