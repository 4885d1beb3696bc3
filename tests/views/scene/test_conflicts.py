"""Conflicts over HTTP, with no JavaScript."""

import random

import pytest

from games.actions import campaigns
from games.models import Roll, Wait
from games.rules import engine
from tests.cast import Person, fresh, is_out, left, wounds
from tests.pages import Page

TEXT = {"goal": "Get in", "intention": "Push"}


def test_a_whole_conflict_with_forms_as_they_are_rendered(wind, dice):
    wind.master.configure(wind.home, auto_lock=None)
    wind.ann.submit(
        wind.opened("start", wind.anna), "start", about="The guard", heroes=[wind.boris.pk]
    )
    wind.master.submit(wind.opened("shift"), "shift")
    wind.master.submit(wind.url, "terms", own_action="haggling")
    wind.ann.submit(wind.opened("ask", wind.anna), "ask", text="Armed?")
    wind.master.submit(wind.url, "answer", text="Very")
    for player in (wind.ann, wind.bo):
        player.submit(wind.url, "declare", at_lock=None, **TEXT)
    wind.master.submit(wind.url, "lock")
    wind.bo.submit(wind.url, "stop")
    dice.queue([1, 8, 9], [7, 8], [10], [6])
    wind.ann.submit(wind.url, "roll")
    assert "3 dice − 1 failed roll = 2" in wind.ann.page(wind.url).text
    wind.ann.submit(wind.url, "roll", skill="Sword")
    assert "3 dice − 1 wound − 1 failed roll = 1" in wind.ann.page(wind.url).text
    wind.ann.submit(wind.url, "roll", skill="Sword")
    wind.ann.submit(wind.url, "wind_roll")
    wind.ann.submit(wind.opened("die", wind.anna), "die")
    wind.ann.submit(wind.url, "narrate", body="And so it ends.")
    page = wind.watcher.page(wind.url)
    assert page.count("roll") == 4
    assert "The conflict is lost" in page.text
    assert "haggling" in page.text
    assert (left(wind.anna, "wind"), fresh(wind.anna).status) == (4, "retired")
    assert set(Wait.objects.values_list("user__username", "kind")) == {("gm", "turn")}


def test_the_odds_are_shown_before_the_roll_and_for_a_plan(wind):
    wind.start(heroes=[wind.anna])
    plan = f"{wind.url}odds/?seat={wind.anna.pk}&skill=Sword&repeat=roll:Talk&second_repeat=stop"
    assert "Win 95.1% Wounded 4.9% Out of action 0%" in wind.ann.page(plan).text
    wind.declare(wind.anna)
    assert "81%" in wind.ann.page(wind.url).text


def test_a_form_sent_twice_acts_once(wind, dice):
    wind.start(need=9)
    wind.declare()
    form = wind.ann.page(wind.url).form("roll")
    dice.queue([1, 2, 3])
    assert [wind.ann.send(form).status_code for _ in range(2)] == [302, 302]
    assert Roll.objects.count() == 1


def test_a_stale_tab_is_told_and_keeps_its_text(wind, dice):
    wind.start(need=9, heroes=[wind.anna])
    declaration = wind.ann.page(wind.url).form("declare")
    wind.declare(wind.anna)
    first, second = (wind.ann.page(wind.url).form("roll") for _ in range(2))
    dice.queue([7, 8, 9])
    wind.ann.send(first)
    late = wind.ann.send(second)
    assert late.status_code == 422
    assert "moved on" in late.text
    assert Roll.objects.count() == 1
    assert "A cunning plan" in wind.ann.send(declaration, goal="g", intention="A cunning plan").text


def test_a_refused_declaration_comes_back_as_typed(wind):
    wind.start()
    response = wind.ann.attempt(wind.url, "declare", intention="Sneak", skill="Talk", at_lock=None)
    fields = Page(response.text).form("declare").fields
    assert "State your goal" in response.text
    assert (fields["intention"], fields["skill"], "at_lock" in fields) == (
        ["Sneak"],
        ["Talk"],
        False,
    )


def test_nobody_moves_for_another_except_the_gm_in_person(wind, dice):
    wind.start()
    form = wind.ann.page(wind.url).form("declare")
    assert [
        who.send(form, **TEXT).status_code for who in (wind.bo, wind.master, wind.outsider)
    ] == [403, 403, 404]
    wind.master.submit(f"{wind.home}screens/", "evening", in_person="on")
    dice.queue([7, 8, 9], [1, 2, 3])
    assert wind.master.send(form).status_code == 302
    wind.bo.submit(wind.url, "declare")
    wind.bo.submit(wind.url, "narrate")
    text = wind.ann.page(wind.url).text
    assert "made by the GM" in text
    assert "Boris narrates aloud" in text


def test_with_orders_each_person_visits_once_a_step(wind, dice):
    cy = Person("cy")
    wind.join(cy.user)
    wind.add_hero(cy, "Cyril")
    url = wind.add_scene("Siege", list(wind.campaign.characters.all()), rolls=5).get_absolute_url()
    people, visits = [wind.ann, wind.bo, cy], dict.fromkeys(["gm", "ann", "bo", "cy"], 0)

    def visit(person, address, form, **values):
        """One look at the page, and every form on it that is awaited."""
        visits[person.user.username] += 1
        page = person.page(address)
        if page.has_form("narrate"):
            assert person.send(page.form("narrate"), body="It was so.").status_code == 302
        assert person.send(page.form(form), **values).status_code == 302

    miss, hit = [7, 8, 9], [1, 2, 3]
    steps = [[miss] * 3 + [miss[:2]] * 3 + [hit[:2]] * 3, [hit[:2]] * 3, [miss[:2]] * 3 + [[1]] * 3]
    for number, rolls in enumerate(steps):
        if number:
            visit(wind.master, url, "terms")
        else:
            visit(wind.master, f"{url}?open=start-0-0", "start", about="The wall")
        dice.queue(*rolls)
        for person in people:
            visit(person, url, "declare", repeat="roll:Sword", second_repeat="roll:Talk", **TEXT)
    text = wind.watcher.page(f"{url}?newest").text
    assert "Cyril is wounded" in text
    assert "Score 3:0" in text
    assert "The conflict is won" in text
    assert set(visits.values()) == {len(steps)}


def test_a_rewind_strikes_the_rolls_and_reverses_the_harm(wind, dice):
    wind.start(heroes=[wind.anna], stake=3)
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    dice.queue([10])
    wind.move(wind.main, wind.anna, "wind_roll")
    wind.master.submit(wind.opened("rewind"), "rewind", reason="I misread the stake")
    anna, page = fresh(wind.anna), wind.ann.page(wind.url)
    assert (left(anna, "wind"), is_out(anna), wounds(anna).count(), anna.conflict_in) == (
        5,
        False,
        0,
        wind.main,
    )
    assert ["struck" in a["class"] for a in page.articles if a["data-kind"] == "roll"] == [True] * 4
    assert "I misread the stake" in page.text
    assert page.has_form("declare")


def test_a_wound_and_a_conflict_are_known_in_other_scenes(wind, dice):
    other = wind.add_scene("Inn", [wind.anna])
    wind.start(heroes=[wind.anna])
    page = wind.ann.page(f"{other.get_absolute_url()}?open=start-{wind.anna.pk}-0")
    assert not page.has_form("start")
    assert "“Start a conflict” needs a hero who can act, and is in no other conflict" in page.text
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    assert "out of action" in wind.ann.page(other.get_absolute_url()).text


def test_a_conflict_keeps_the_settings_that_it_began_with(wind, dice):
    wind.start(heroes=[wind.anna])
    wind.run_action(None, campaigns.configure, {"rule_direction": "over"})
    dice.queue([1, 1, 1])
    wind.declare(wind.anna, at_lock=True)
    assert Roll.objects.get().result == 3


def test_a_duel_by_consent(wind, dice):
    wind.ann.submit(
        wind.opened("start", wind.anna),
        "start",
        about="Honour",
        rivals=[wind.boris.pk],
        tempo="whole",
    )
    wind.bo.submit(wind.url, "consent", agree="1")
    wind.master.submit(wind.url, "terms")
    dice.queue([1, 2, 3], [1, 8, 9])
    for player in (wind.ann, wind.bo):
        player.submit(wind.url, "declare", **TEXT)
    assert "The conflict goes to: Anna" in wind.watcher.page(wind.url).text


@pytest.mark.parametrize("ruleset", ["wind", "enigma"])
@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.slow
def test_every_move_has_a_form_that_the_server_understands(table_of, refusals, ruleset, language):
    """Random play through rendered forms: a refusal is fine, a failure or a damaged form is not."""
    table, rng, seen = table_of(ruleset), random.Random(language), set()
    people = [table.master, table.ann, table.bo]
    for person in people:
        person.cookies["django_language"] = language
    for _ in range(90):
        # A turn has no card, and its button is offered only while it is awaited.
        options = [o for o in table.scene_snapshot(table.main).options if o.kind != "turn"]
        if not options:
            break
        unseen = [option for option in options if option.kind not in seen]
        option = rng.choice(unseen or [option for option in options if option.awaited] or options)
        person = {0: table.master, table.anna.pk: table.ann, table.boris.pk: table.bo}[option.seat]
        form = next(
            form
            for form in person.page(table.opened(option.kind, option.seat, option.target_id)).forms
            if (form.name, form.fields.get("target_id")) == (option.kind, [str(option.target_id)])
        )
        texts = dict.fromkeys(("about", "goal", "intention", "text", "body", "reason"), "Words")
        picks = {
            "heroes": [table.anna.pk],
            "helpers": [table.boris.pk],
            "agree": "1",
            "answer": "scene",
        }
        response = person.send(form, **texts, **picks)
        assert response.status_code in (302, 422), option
        assert "malformed" not in refusals, option
        seen.add(option.kind)
    assert len(seen) > len(engine.move_types(ruleset)) * 0.6


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_damaged_form_is_refused_as_malformed(wind, refusals, language):
    wind.master.cookies["django_language"] = language
    response = wind.master.attempt(wind.opened("start"), "start", about="The guard", key="?")
    assert (response.status_code, refusals) == (422, ["malformed"])
    assert f'lang="{language}"' in response.text


def test_each_line_of_the_inbox_puts_its_own_form_first(wind, dice):
    wind.start("combo", [wind.anna], need=1)
    dice.queue([1, 2, 3])
    wind.declare(wind.anna, at_lock=True)

    def first_card(url):
        return next(f.name for f in wind.ann.page(url).forms if "seat" in f.fields)

    wind.move(wind.main, None, "terms", need=1)
    wind.declare(wind.anna)
    lines = Wait.objects.filter(user=wind.ann.user).order_by("kind")
    assert [first_card(wait.url) for wait in lines] == ["narrate", "roll"]
