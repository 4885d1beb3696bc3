"""A scene's prep, and the notes on the case board."""

from games.accounts.actions import accounts
from games.models import Note, WorldText
from tests import props
from tests.cast import fresh


def test_notes_and_npcs_stand_beside_the_story_for_the_gm_alone(wind):
    guard = wind.npc("Guard")
    wind.master.submit(f"{guard.get_absolute_url()}edit/", "sheet", secret="Takes bribes")
    wind.master.submit(f"{wind.url}edit/", cast=[wind.anna.pk, guard.pk])
    wind.master.submit(f"{wind.url}prep/", text="- The gate is a trap")
    for words in ("The gate is a trap", "Takes bribes"):
        assert words in wind.master.page(wind.url).text
        assert words not in wind.ann.page(wind.url).text


def test_notes_written_on_two_devices_are_joined(wind):
    stale = wind.master.page(f"{wind.url}prep/").form()
    wind.master.submit(f"{wind.url}prep/", text="From the phone")
    wind.master.send(stale, text="From the desk")
    assert fresh(wind.main).prep.text == "From the phone\nFrom the desk"


def test_a_clue_is_given_from_the_prep_to_one_and_then_to_all(wind):
    wind.prepare("A boot print", "Law")
    wind.master.submit(wind.url, "give", heroes=wind.boris.pk)
    assert "A boot print" in wind.bo.page(f"{wind.home}board/").text
    assert "A boot print" not in wind.ann.page(f"{wind.home}board/").text
    wind.master.submit(wind.url, "give", to_all="1")
    assert "A boot print" in wind.ann.page(wind.url).text


def test_a_note_is_its_authors_until_it_is_shared(wind):
    board = wind.ann.submit(f"{wind.home}notes/new/", text="I doubt Boris")

    def readers():
        people = ("master", "ann", "bo")
        return [name for name in people if "I doubt" in getattr(wind, name).page(board).text]

    assert readers() == ["ann"]
    wind.ann.submit(f"/notes/{Note.objects.get().pk}/edit/", shared="on")
    assert readers() == ["master", "ann", "bo"]


def test_two_players_add_to_a_party_note_and_neither_can_take_it_back(wind):
    note = props.note(wind, wind.ann.user, "Suspects", shared=True)
    url = f"/notes/{note.pk}/edit/"
    stale = wind.ann.page(url).form()
    wind.bo.submit(url, text="Suspects\nThe cook")
    wind.ann.send(stale, url, text="Suspects\nThe maid", shared="")
    assert (fresh(note).text, fresh(note).shared) == ("Suspects\nThe cook\nThe maid", True)
    assert "For the whole party · ann, bo" in wind.bo.page(f"{wind.home}board/").text
    assert wind.bo.get(f"/notes/{note.pk}/delete/").status_code == 404


def test_a_private_thought_is_not_written_into_a_note_that_was_shared_meanwhile(wind):
    url = f"/notes/{props.note(wind, wind.ann.user, 'Suspects').pk}/edit/"
    stale = wind.ann.page(url).form()
    wind.ann.submit(url, shared="on")
    assert wind.ann.send(stale, url, text="I doubt Boris").status_code == 422


def test_a_deleted_account_takes_its_own_notes_and_its_name_along(wind):
    props.note(wind, wind.ann.user, "Mine")
    props.note(wind, wind.ann.user, "Ours", shared=True)
    page = props.page(wind, "Rota", "Ask @ann")
    accounts.delete_account(wind.ann.user)
    assert [note.text for note in Note.objects.all()] == ["Ours"]
    assert fresh(page).body == page.versions.get().body == "Ask @…"
    assert not WorldText.objects.filter(shown__contains="@ann").exists()
