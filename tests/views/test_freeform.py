"""Freeform (H1): prose, free rolls, and the counters and fields that the GM defines."""

import pytest

from games.models import Character
from tests.cast import Table, fresh
from tests.pages import Page


class FreeformTable(Table):
    def define(self, setting, line, **values):
        fields = {f"list_{setting}-{line}-{key}": value for key, value in values.items()}
        return self.master.attempt(f"{self.home}settings/{setting}/", **fields)

    def sheet_text(self, person=None):
        return (person or self.bo).page(self.anna.get_absolute_url()).text

    def keep(self, person=None, **values):
        return (person or self.ann).attempt(self.anna.get_absolute_url(), "tracks", **values)


@pytest.fixture
def table(db):
    table = FreeformTable("freeform")
    assert table.define("counters", "new1", name="Health", start=5, most=6).status_code == 302
    return table


def test_a_name_is_enough_for_a_character(table):
    table.ann.submit(f"{table.home}characters/new/", "sheet", name="Vi")
    sheet = Character.objects.get(name="Vi")
    assert sheet.status == "submitted"
    assert "Health 5/6" in table.ann.page(sheet.get_absolute_url()).text


def test_nobody_is_offered_a_conflict_a_check_or_a_talent(table):
    assert {o.kind for o in table.scene_snapshot(table.main).options} == {
        "start",
        "set_turns",
        "turn",
    }
    assert "conflict" not in table.master.page(table.url).text.lower()
    assert "conflict" not in table.master.page(f"{table.home}settings/pace/").text.lower()
    assert table.ann.press(f"{table.url}move/concede/", seat=0, target_id=0).status_code == 404


def test_dice_are_free_rolls(table, dice):
    dice.queue([3, 4])
    table.ann.submit(table.url, "post", body="I jump.", roll="2d6+1", roll_label="Jump")
    assert "= 8" in table.bo.page(table.url).text


def test_a_new_counter_is_on_the_sheets_and_beside_the_story(table):
    assert "Health 5/6" in table.sheet_text()
    assert table.bo.page(table.url).text.count("Health 5/6") == 3


def test_a_player_keeps_their_own_counter_and_the_change_is_recorded(table):
    assert table.keep(counter1=2, reason="A fall").status_code == 302
    assert "Health 2/6" in table.bo.page(table.url).text
    assert "A fall" in table.sheet_text(table.master)


def test_another_player_cannot_change_it(table):
    form = table.ann.page(table.anna.get_absolute_url()).form("tracks")
    assert not table.bo.page(table.anna.get_absolute_url()).has_form("tracks")
    assert table.bo.send(form, counter1=0).status_code == 404


def test_a_player_is_told_when_the_gm_changes_it(table):
    table.keep(table.master, counter1=1)
    assert "Anna: Health 5 → 1." in table.ann.page("/inbox/").text


def test_a_stale_page_cannot_overwrite_the_gms_change(table):
    form = table.ann.page(table.anna.get_absolute_url()).form("tracks")
    table.keep(table.master, counter1=1)
    assert table.ann.send(form, counter1=4).status_code == 422
    assert "Health 1/6" in table.sheet_text()


@pytest.mark.parametrize("value", [-1, 7, "many"])
def test_a_counter_stays_within_its_most(table, value):
    assert table.keep(counter1=value).status_code == 422
    assert "Health 5/6" in table.sheet_text()


def test_a_counter_with_no_most_can_go_below_zero(table):
    table.define("counters", "new1", name="Coins")
    table.keep(counter2=-30)
    assert "Coins -30" in table.sheet_text()


def test_a_counter_cannot_start_above_its_most(table):
    refused = table.define("counters", "new1", name="Luck", start=9, most=3)
    assert "“Luck” must start between 0 and 3." in Page(refused.text).text
    assert Page(refused.text).form().fields["list_counters-new1-name"] == ["Luck"]


def test_a_new_start_is_only_for_new_characters(table):
    table.define("counters", 1, start=1)
    assert "Health 5/6" in table.sheet_text()


def test_renaming_a_counter_keeps_its_numbers(table):
    table.keep(counter1=2)
    table.define("counters", 1, name="Vigour")
    assert "Vigour 2/6" in table.sheet_text()


def test_a_removed_counter_comes_back_with_its_numbers(table):
    table.keep(counter1=2)
    table.define("counters", 1, name="")
    assert "Health" not in table.sheet_text()
    table.define("counters", "new1", name="health")
    assert "health 2/6" in table.sheet_text()


def test_a_lowered_most_is_on_the_record_and_overwrites_no_value(table):
    table.define("counters", 1, start=1, most=2)
    assert "Health 2/2" in table.sheet_text()
    table.define("counters", 1, most=6)
    assert "Health 5/6" in table.sheet_text()
    assert table.anna.changes.filter(field="counter1", before="5", after="2").exists()
    assert "Anna: Health 5 → 2." in table.ann.page("/inbox/").text


def test_an_edit_of_a_counter_that_another_gm_has_removed_is_not_lost(table):
    url = f"{table.home}settings/counters/"
    form = table.master.page(url).form()
    table.define("counters", 1, name="")
    refused = table.master.send(form, url, **{"list_counters-1-name": "Vigour"})
    assert refused.status_code == 422
    table.master.send(Page(refused.text).form(), url)
    assert "Vigour 5/6" in table.sheet_text()


def test_a_counter_for_a_place_that_another_gm_has_taken_is_refused_aloud(table):
    url = f"{table.home}settings/counters/"
    for number in range(10):
        table.define("counters", "new1", name=f"Counter {number}")
    form = table.master.page(url).form()
    table.define("counters", "new1", name="Theirs")
    refused = Page(table.master.send(form, url, **{"list_counters-new1-name": "Mine"}).text)
    assert "This list takes 12 at most." in refused.text
    assert refused.form().fields["list_counters-new1-name"] == ["Mine"]


def test_a_name_cannot_be_used_twice(table):
    assert table.define("counters", "new1", name=" HEALTH").status_code == 422


def test_a_field_is_filled_in_on_the_sheet_and_exported(table):
    table.define("fields", "new1", name="Fear")
    table.ann.submit(f"{table.anna.get_absolute_url()}edit/", "sheet", field1="Deep water")
    assert "Fear Deep water" in table.sheet_text()
    anna = table.master.get(f"{table.home}export.json").getvalue().decode()
    assert "Deep water" in anna
    assert "Fear" in anna


@pytest.mark.parametrize("name", ["Effort", "<b>100%s</b>"])
def test_what_a_gm_typed_is_neither_translated_nor_markup(table, name):
    table.define("counters", 1, name=name)
    table.keep(table.master, counter1=1)
    table.ann.cookies["django_language"] = "ru"
    for url in (table.url, table.anna.get_absolute_url(), "/inbox/"):
        assert name in table.ann.page(url).text
        assert "Усили" not in table.ann.page(url).text


def test_a_scene_is_applied_for_and_closed(table):
    table.apply()
    scene = table.campaign.scenes.get(title="Wish")
    table.master.submit(scene.get_absolute_url(), "decide", verdict="open")
    table.master.submit(f"{scene.get_absolute_url()}close/")
    assert fresh(scene).status == "closed"


def test_a_named_roll_follows_a_renamed_counter(table, dice):
    table.ann.submit(f"{table.anna.get_absolute_url()}rolls/", name0="Last", formula0="d6+health")
    table.define("counters", 1, name="Hit points")
    dice.queue([1])
    table.ann.submit(table.url, "post", body="I hold on.", roll="Last")
    assert table.last(kind="roll").roll.result == 6


def test_a_removed_fields_text_is_not_found_until_the_field_returns(table):
    table.define("fields", "new1", name="Fear")
    table.ann.submit(f"{table.anna.get_absolute_url()}edit/", "sheet", field1="spiders")
    assert table.anna.get_absolute_url() in table.bo.page(f"{table.home}?q=spider").source
    for line, name, is_found in ((1, "", False), ("new1", "Fear", True)):
        table.define("fields", line, name=name)
        assert ("spiders" in table.bo.page(f"{table.home}?q=spider").text) == is_found
