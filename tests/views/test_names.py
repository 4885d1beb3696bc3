"""One name, however it is typed."""

import pytest

from games.models import Roll, Scene, Skill


@pytest.mark.parametrize(
    ("on_sheet", "called"),
    [("stealth", "Stealth"), ("Тёмные дела", "темные  дела"), ("Lock picking", "Lockpicking")],
)
def test_a_called_skill_is_the_sheets_own(enigma, dice, on_sheet, called):
    Skill.objects.filter(character=enigma.anna, name="Talk").update(name=on_sheet)
    enigma.master.submit(enigma.opened("call"), "call", heroes=[enigma.anna.pk], skill=called)
    dice.queue([5, 1])
    enigma.ann.submit(enigma.url, "roll")
    roll = Roll.objects.get()
    assert (roll.hitting, roll.verdict, roll.label) == ([3, 6], "success", on_sheet)


def test_a_skill_is_offered_once(enigma):
    Skill.objects.filter(character=enigma.anna, name="Talk").update(name="stealth")
    enigma.post(enigma.main, None, "So that the sheet is read anew")
    enigma.start()
    assert enigma.ann.page(enigma.url).text.lower().count("stealth ·") == 1


def test_orders_outlast_a_change_of_spelling(wind, dice):
    wind.start()
    wind.declare(wind.anna, at_lock=True)
    wind.master.submit(f"/characters/{wind.anna.pk}/edit/", "sheet", **{"skills-0-name": "SWORD"})
    dice.queue([1, 2, 3])
    wind.declare(wind.boris)
    assert Roll.objects.get().label == "SWORD"


def test_a_spot_is_opened_once(enigma):
    for spot in ("The Desk", "the  desk"):
        enigma.master.submit(f"{enigma.url}?open=spot-0", "spot", spot=spot)
    assert enigma.ann.page(enigma.url).text.count("A new spot") == 1


def test_stored_spellings_of_one_spot_are_offered_as_one(enigma):
    Scene.objects.filter(pk=enigma.main.pk).update(open_spots=["The Desk", "the desk"])
    page = enigma.ann.page(f"{enigma.url}?open=examine-{enigma.anna.pk}")
    assert page.text.lower().count("the desk") == 1


def test_a_spot_that_is_open_in_another_spelling_is_not_called_closed(enigma):
    enigma.prepare("Ash", spot="the desk")
    enigma.master.submit(f"{enigma.url}?open=spot-0", "spot", spot="The Desk")
    assert "Still closed" not in enigma.master.page(f"{enigma.url}?open=spot-0").text


def test_a_field_that_is_both_ticked_and_typed_is_one(wind):
    url = wind.ann.submit_sample(wind.home, name="Vi", other="NATURE")
    assert wind.ann.page(url).text.lower().count("nature") == 1


def test_a_renamed_hero_has_the_new_name_in_waits_and_the_inbox(wind):
    wind.start()
    wind.ann.submit(f"/characters/{wind.anna.pk}/edit/", "sheet", name="Hanna")
    assert "Declare Saga Hanna" in wind.ann.page("/inbox/").text
    assert "Hanna: Declare" in wind.master.page(wind.url).text
