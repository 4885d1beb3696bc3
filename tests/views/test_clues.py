"""Clues are never lost."""

from games.table.actions import screens
from tests.cast import Person, fresh


def board(table, query=""):
    return table.ann.page(f"{table.home}board/{query}").text


def open_spot(table, spot):
    table.master.submit(f"{table.url}?open=spot-0", "spot", spot=spot)


def change_spot(table, **fields):
    table.master.submit(f"{table.url}?open=change_spot-0", "change_spot", **fields)


def test_an_open_scene_goes_on_in_a_new_investigation_with_its_clues(enigma):
    enigma.prepare("Red thread")
    enigma.master.submit(f"{enigma.home}investigations/new/", title="Next case")
    enigma.examine()
    assert "Red thread" in board(enigma)


def test_a_scene_can_be_left_in_the_old_one_and_moved_later(enigma):
    enigma.prepare("Red thread")
    enigma.examine()
    enigma.master.submit(f"{enigma.home}investigations/new/", title="Next case", carry=None)
    assert "Red thread" not in board(enigma)
    enigma.master.submit(
        f"{enigma.url}edit/", investigation=enigma.campaign.investigations.last().pk
    )
    assert "Red thread" in board(enigma)


def test_the_table_shows_the_clues_of_its_scenes_own_investigation(enigma):
    enigma.master.share(enigma.prepare("Red thread"))
    enigma.master.submit(f"{enigma.home}investigations/new/", title="Next case", carry=None)
    enigma.run_action(None, screens.create_screen)
    table = Person().page(enigma.campaign.screens.get().get_absolute_url()).text
    assert "Clues Red thread" in table


def test_searching_the_whole_scene_takes_in_the_open_spots_alone(enigma):
    enigma.prepare("Wet ash", spot="cellar")
    enigma.prepare("Dry bones", spot="attic")
    open_spot(enigma, "cellar")
    enigma.examine()
    assert ("Wet ash" in board(enigma), "Dry bones" in board(enigma)) == (True, False)


def test_the_gms_answer_can_give_any_clue_of_the_scene(enigma):
    clue = enigma.prepare("Dry bones", "Law", spot="attic")
    enigma.examine()
    assert f'name="give" value="{clue.pk}"' in " ".join(
        enigma.master.page(enigma.url).source.split()
    )
    enigma.master.submit(enigma.url, "inquiry", agree="1", give=clue.pk)
    assert "Dry bones" in board(enigma)


def test_a_second_search_for_an_ask_me_first_clue_is_answered(enigma):
    enigma.prepare("The ring", ask_first="on")
    enigma.examine()
    enigma.examine()
    for form in [form for form in enigma.master.page(enigma.url).forms if form.name == "inquiry"]:
        enigma.master.send(form, agree="1")
    assert "and finds nothing more" in enigma.ann.page(enigma.url).text


def test_a_clue_held_back_from_a_fruitful_search_leaves_no_trace(enigma):
    enigma.prepare("Red thread")
    enigma.prepare("The ring", ask_first="on")
    enigma.examine()
    before = enigma.main.entries.count()
    enigma.master.submit(enigma.url, "inquiry", agree="0")
    assert enigma.main.entries.count() == before


def test_closing_warns_of_a_search_and_then_answers_it(enigma):
    enigma.examine()
    assert "Anna · Forensics" in enigma.master.page(f"{enigma.url}close/").text
    assert enigma.master.attempt(f"{enigma.url}close/").status_code == 422
    enigma.master.submit(f"{enigma.url}close/", despite_searches="on")
    assert "finds nothing more" in enigma.ann.page("/inbox/").text


def test_an_edit_of_a_found_clue_shows_in_its_scene_and_in_search(enigma):
    clue = enigma.prepare("Red thread")
    enigma.examine()
    enigma.master.submit(f"/clues/{clue.pk}/edit/", text="Blue thread")
    scene = enigma.ann.page(enigma.url).text
    assert ("Blue thread" in scene, "Red thread" in scene) == (True, False)
    assert enigma.ann.page(f"{enigma.home}?q=blue").count("event") == 1


def test_a_clue_is_shown_through_the_markup(enigma):
    enigma.prepare("A **red** thread")
    enigma.examine()
    for url in (enigma.url, f"{enigma.home}board/"):
        assert "A <strong>red</strong> thread" in enigma.ann.page(url).source
    assert "A red thread" in enigma.master.page(f"{enigma.home}clues/").text


def test_a_spot_can_be_closed(enigma):
    enigma.prepare("Wet ash", spot="cellar")
    open_spot(enigma, "cellar")
    change_spot(enigma, close="1")
    enigma.examine()
    assert "Wet ash" not in board(enigma)


def test_a_renamed_spot_keeps_its_clues(enigma):
    clue = enigma.prepare("Wet ash", spot="celar")
    open_spot(enigma, "celar")
    change_spot(enigma, name="cellar")
    enigma.examine(spot="cellar")
    assert (fresh(clue).spot, "Wet ash" in board(enigma)) == ("cellar", True)


def test_the_gm_is_warned_of_a_key_clue_at_a_closed_spot(enigma):
    enigma.prepare("The will", spot="attic", is_key="on")
    assert "Key clues lie at spots that are closed: attic" in enigma.master.page(enigma.url).text
    open_spot(enigma, "attic")
    assert "Key clues lie" not in enigma.master.page(enigma.url).text


def test_the_board_points_to_the_clues_of_a_reopened_scene(enigma):
    enigma.master.submit(f"{enigma.url}close/")
    enigma.master.submit(f"{enigma.home}investigations/new/", title="Next case")
    enigma.master.press(f"{enigma.url}decide/", verdict="reopen")
    assert "keeps its clues on another board: Investigation 1" in board(enigma)
