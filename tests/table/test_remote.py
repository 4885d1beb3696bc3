"""In-person play: the GM's remote, without JavaScript."""

import pytest

from games.actions import campaigns
from games.models import Scene
from tests.cast import left


class Remote:
    def __init__(self, table):
        self.table, self.url = table, f"{table.url}remote/"
        table.run_action(None, campaigns.configure, {"in_person": True})

    def form(self, name, hero=None):
        forms = self.table.master.page(self.url).forms
        return next(
            f for f in forms if f.name == name and (not hero or f.fields["seat"] == [str(hero.pk)])
        )

    def tap(self, name, hero=None, **values):
        response = self.table.master.send(self.form(name, hero), **values)
        assert (response.status_code, response.headers.get("Location")) == (302, self.url)

    @property
    def offered(self):
        return [form.name for form in self.table.master.page(self.url).forms]

    @property
    def play(self):
        return self.table.scene_snapshot(self.table.main).play


def test_a_step_of_wind_takes_a_tap_for_the_terms_and_one_for_each_hero(wind, dice):
    remote = Remote(wind)
    remote.tap("start", tempo="combo")
    for number in (1, 2):
        assert remote.offered == ["terms"]
        remote.tap("terms", need=2)
        assert not remote.play.debts
        dice.queue([1, 9, 9], [1, 9, 9])
        remote.tap("declare", wind.anna, skill="Talk")
        remote.tap("declare", wind.boris, skill="Sword")
        assert f"Step {number} is won" in wind.ann.page(wind.url).text
    remote.tap("narrate")
    assert remote.offered == ["start"]
    assert "made by the GM" in wind.ann.page(wind.url).text


def test_a_step_of_enigma_takes_one_more_for_the_leads_effort(enigma, dice):
    remote = Remote(enigma)
    remote.tap("start", tempo="whole")
    remote.tap("terms", need=2)
    for hero in (enigma.anna, enigma.boris):
        remote.tap("declare", hero, skill="Talk")
    assert remote.offered == ["roll", "stop"]
    dice.queue([6, 6, 1, 1])
    remote.tap("roll", effort=1)
    assert (remote.play.conflict, left(enigma.anna, "effort")) == (None, 2)


def test_a_lone_check_is_a_skill_a_difficulty_and_a_roll(enigma, dice):
    remote = Remote(enigma)
    remote.tap("propose", enigma.boris, skill="Sword")
    assert "Boris · Difficulty" in enigma.master.page(remote.url).text
    remote.tap("agree", difficulty=2)
    dice.queue([6, 6])
    remote.tap("roll", effort=0)
    assert enigma.last(kind="roll").roll.verdict == "success"


def test_a_failed_roll_asks_each_hero_and_no_old_habit_answers_for_them(wind, dice):
    wind.start(tempo="combo", heroes=[wind.anna])
    dice.queue([1, 1, 1], [9, 9, 9])
    wind.declare(wind.anna, at_lock=True, repeat="roll:Talk")
    remote = Remote(wind)
    remote.tap("terms")
    remote.tap("declare", wind.anna, skill="Sword")
    assert remote.offered == ["roll", "stop"]


def test_a_tap_keeps_what_the_player_typed_and_a_stale_one_overwrites_nothing(wind):
    remote = Remote(wind)
    wind.start()
    stale = remote.form("declare", wind.anna)
    wind.declare(wind.anna, repeat="stop")
    assert wind.master.send(stale, skill="Talk").status_code == 422
    remote.tap("declare", wind.anna, skill="Talk")
    part = remote.play.part_of(wind.anna.pk)
    assert (part.skill, part.intention, part.orders.repeat) == ("Talk", "Push", "stop")


def test_a_scene_with_no_goal_is_given_one_with_the_terms(wind):
    Scene.objects.filter(pk=wind.main.pk).update(goal="")
    remote = Remote(wind)
    remote.tap("start", tempo="whole")
    assert "scene_goal" in remote.form("terms").fields
    remote.tap("terms", need=1, scene_goal="Get out")
    assert remote.offered == ["declare", "declare"]


def test_locking_without_the_silent_takes_a_declaration_and_a_second_tap(wind, dice):
    remote = Remote(wind)
    wind.start(need=1)
    assert "lock" not in remote.offered
    remote.tap("declare", wind.anna, skill="Sword")
    assert '<details class="confirm">' in wind.master.page(remote.url).source
    dice.queue([1, 8, 9])
    remote.tap("lock")
    assert "Anna 1 8 9 1 success The conflict is won." in wind.master.page(remote.url).text


def test_a_hero_who_is_in_another_scenes_conflict_is_marked_so(wind):
    wind.move(
        wind.add_scene("Inn", [wind.anna]), None, "start", about="Ale", heroes=(wind.anna.pk,)
    )
    assert "in another scene's conflict" in wind.master.page(Remote(wind).url).text


def test_what_takes_more_than_a_tap_leads_to_its_card(wind):
    remote = Remote(wind)
    wind.start()
    wind.ask(wind.boris)
    page = wind.master.page(remote.url)
    [link] = [a for pk, a in page.by_id.items() if pk and pk.startswith("answer-")]
    assert "Answer a question · Boris" in page.text
    assert wind.master.page(link["href"].partition("#")[0]).has_form("answer")


@pytest.mark.parametrize("who", ["ann", "master"])
def test_it_works_only_for_a_gm_and_only_in_person(wind, who):
    remote = Remote(wind)
    wind.start()
    form = remote.form("declare", wind.anna)
    wind.run_action(None, campaigns.configure, {"in_person": who == "ann"})
    assert getattr(wind, who).send(form, skill="Talk").status_code in (403, 422)
    assert not remote.play.part_of(wind.anna.pk).declared


def test_the_gms_moves_about_checks_say_whose_they_are(enigma):
    heroes = (enigma.anna.pk, enigma.boris.pk)
    enigma.move(enigma.main, None, "call", heroes=heroes, skill="Sword")
    text = enigma.master.page(enigma.url).text
    assert "Agree to the check · Anna" in text
    assert "Cancel the check · Boris" in text


def test_a_search_made_for_a_player_is_marked_so(enigma):
    Remote(enigma)
    enigma.examine()
    assert "made by the GM" not in enigma.ann.page(enigma.url).text
    enigma.master.submit(f"{enigma.url}?open=examine-{enigma.anna.pk}", "examine")
    assert "made by the GM" in enigma.ann.page(enigma.url).text


@pytest.mark.parametrize(
    ("ruleset", "tap"), [("enigma", {"skill": "Sword"}), ("homebrew", {"stat": 1})]
)
def test_a_check_that_was_tapped_by_mistake_is_cancelled_by_a_tap(table_of, ruleset, tap):
    table = table_of(ruleset)
    remote = Remote(table)
    before = remote.offered
    remote.tap("propose", table.boris, **tap)
    remote.tap("cancel_check")
    assert remote.offered == before


def test_a_wind_roll_does_not_hide_that_the_conflict_was_lost(wind, dice):
    remote = Remote(wind)
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    dice.queue([2])
    wind.move(wind.main, wind.anna, "wind_roll")
    assert "The conflict is lost" in wind.master.page(remote.url).text
