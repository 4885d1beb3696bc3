"""Every page has a way on, or a way back."""

from games.models import Character
from tests.cast import Person
from tests.pages import Page


def test_applying_before_a_sheet_is_approved_says_what_comes_first(wind):
    newcomer = Person("cy")
    wind.join(newcomer.user)
    url = newcomer.submit_sample(wind.home, name="Vi")
    page = newcomer.page(f"{wind.home}scenes/new/")
    assert "First you need a character whom the GM has approved" in page.text
    assert f'href="{url}"' in page.source


def test_the_sample_keeps_what_was_typed(wind):
    url, typed = (
        f"{wind.home}characters/new/",
        {"biography": "Born at sea", "skills-0-name": "Knots"},
    )
    filled = Page(wind.ann.attempt(url, "sheet", sample="1", **typed).text).form("sheet")
    assert filled.fields["biography"] == ["Born at sea"]
    assert [filled.fields[f"skills-{row}-name"] for row in (0, 1)] == [["Knots"], ["Swordplay"]]
    assert wind.ann.send(filled, url, name="Vi").status_code == 302


def test_a_gm_starts_a_duel_by_ticking_the_rival(wind):
    wind.master.submit(wind.opened("start"), "start", about="Pride", rivals=[wind.boris.pk])
    assert "Conflict: Anna against Boris" in wind.master.page(wind.url).text


def test_a_wrong_pairing_code_comes_back_to_be_corrected(wind):
    again = Page(wind.master.attempt(f"{wind.home}screens/", "pair", text="ABC 999").text)
    assert "No screen is showing that code" in again.text
    assert again.form("pair").fields["text"] == ["ABC 999"]


def test_a_refused_form_leads_back_to_its_page(wind):
    refused = wind.master.attempt(f"{wind.home}cast/", "npc", text=", nameless")
    assert f'<a href="{wind.home}">Go back</a>' in refused.text


def test_two_characters_made_at_once_get_two_colours(wind):
    url = f"{wind.home}characters/new/"
    forms = [(person, person.sample_sheet(wind.home)) for person in (wind.ann, wind.bo)]
    for person, form in forms:
        person.send(form, url, name="Twin")
    assert len({twin.colour for twin in Character.objects.filter(name="Twin")}) == 2


def test_an_application_can_be_withdrawn(wind):
    url = wind.apply()
    assert f'href="{url}withdraw/"' in wind.ann.page(url).source
    wind.ann.submit(f"{url}withdraw/")
    assert "Wish" not in wind.master.page("/inbox/").text
    assert "The application is withdrawn" in wind.master.page(url).text


def test_an_unused_character_can_be_deleted(wind):
    url = wind.send_sheet()
    assert f'href="{url}delete/"' in wind.ann.page(url).source
    wind.ann.submit(f"{url}delete/")
    assert wind.ann.get(url).status_code == 404
    assert "Approve a sheet" not in wind.master.page("/inbox/").text


def test_a_character_with_a_part_in_the_story_stays(wind):
    refused = wind.ann.attempt(f"/characters/{wind.anna.pk}/delete/")
    assert "Anna has a part in the story" in refused.text


def test_a_muted_player_is_offered_to_pass_the_narration_on(wind, dice):
    wind.start(heroes=[wind.anna], need=1)
    wind.declare(wind.anna)
    dice.queue([1, 2, 3])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    assert wind.ann.page(wind.url).has_form("narrate")

    wind.command("mute", wind.member(wind.ann))
    assert not wind.ann.page(wind.url).has_form("narrate")
    wind.ann.submit(wind.url, "pass_narration")
    assert wind.master.page(wind.url).has_form("narrate")
