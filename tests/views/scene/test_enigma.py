import re

from games.actions import clues
from games.models import Roll
from tests.cast import fresh, left


def test_a_called_check_takes_one_click_and_shows_its_odds(enigma, dice):
    enigma.master.submit(enigma.opened("call"), "call", heroes=[enigma.anna.pk, enigma.boris.pk])
    assert "trouble 44.4% · success 55.6% (brilliant 11.1%)" in enigma.ann.page(enigma.url).text
    dice.queue([5, 6], [1, 1])
    enigma.ann.submit(enigma.url, "roll")
    enigma.bo.submit(enigma.url, "roll")
    narrates = [
        person.page(enigma.url).has_form("narrate")
        for person in (enigma.ann, enigma.bo, enigma.master)
    ]
    assert narrates == [True, False, True]


def test_an_untrained_check_warns_that_it_cannot_succeed(enigma):
    enigma.master.submit(enigma.opened("call"), "call", heroes=[enigma.anna.pk], skill="Driving")
    assert "cannot succeed" in enigma.ann.page(enigma.url).text


def test_two_tabs_cannot_spend_one_effort_and_only_a_new_investigation_refills_it(enigma, dice):
    for _ in range(2):
        enigma.move(enigma.main, None, "call", heroes=(enigma.anna.pk,), skill="Sword")
    first, second = (form for form in enigma.ann.page(enigma.url).forms if form.name == "roll")
    dice.queue([1] * 4)
    assert [enigma.ann.send(form, effort=2).status_code for form in (first, second)] == [302, 422]
    assert (left(enigma.anna, "effort"), Roll.objects.count()) == (1, 1)
    enigma.master.submit(f"{enigma.home}investigations/new/", title="Next case")
    assert left(enigma.anna, "effort") == 3


def test_a_talent_and_a_helper_add_dice_to_a_proposal(enigma, dice):
    enigma.ann.submit(enigma.opened("use_talent", enigma.anna), "use_talent")
    assert "Things fall my way" in enigma.watcher.page(enigma.url).text
    enigma.ann.submit(
        enigma.opened("propose", enigma.anna), "propose", helpers=[enigma.boris.pk], at_once="on"
    )
    enigma.master.submit(enigma.url, "confirm_talent", agree="1")
    enigma.master.submit(enigma.url, "agree")
    dice.queue([1, 1, 1, 5])
    enigma.bo.submit(enigma.url, "help", answer="once")
    assert "2 dice + 1 helper + 1 die for “Luck” = 4" in enigma.watcher.page(enigma.url).text


def test_a_clue_goes_to_its_finder_who_can_share_it(enigma):
    enigma.prepare("A red thread", "law, FORENSICS")
    enigma.examine()
    board = f"{enigma.home}board/"
    assert "A red thread" in enigma.ann.page(board).text
    assert "A red thread" not in enigma.bo.page(board).text
    enigma.ann.submit(board)
    assert "A red thread" in enigma.bo.page(board).text
    assert "A red thread" in enigma.bo.page(enigma.url).text


def test_a_spot_gives_its_clues_once_the_gm_opens_it(enigma):
    enigma.prepare("Wet ash", spot="cellar")
    assert "cellar" not in enigma.ann.page(f"{enigma.url}?open=examine-{enigma.anna.pk}").source
    assert (
        enigma.ann.press(
            f"{enigma.url}examine/", character=enigma.anna.pk, field="Forensics", spot="cellar"
        ).status_code
        == 422
    )
    enigma.master.submit(f"{enigma.url}?open=spot-0", "spot")
    enigma.examine(spot="cellar")
    assert "Wet ash" in enigma.ann.page(enigma.url).text


def test_ask_me_first_looks_just_like_nothing_prepared(enigma):
    def last_entry():
        enigma.examine()
        return re.sub(
            r"\d", "", enigma.ann.page(enigma.url).source.split("<article")[-1].split("<form")[0]
        )

    nothing = last_entry()
    enigma.master.submit(enigma.url, "inquiry", agree="1", text="Only dust", as_clue="on")
    enigma.prepare("The ring", ask_first="on")
    assert last_entry() == nothing
    enigma.master.submit(enigma.url, "inquiry", agree="1")
    board = enigma.ann.page(f"{enigma.home}board/").text
    assert "The ring" in board
    assert "Only dust" in board


def test_an_unfound_clue_changes_nothing_that_a_player_is_sent(enigma, published):
    def seen():
        pages = (enigma.url, f"{enigma.url}update/", enigma.home, f"{enigma.home}board/", "/inbox/")
        return [re.sub(r'value="\w{32,}"', "", enigma.ann.page(url).source) for url in pages]

    seen()
    published.clear()
    before = seen()
    enigma.prepare("Secret", is_key="on", spot="attic")
    assert seen() == before
    assert published
    assert all(
        message["users"] == [enigma.gm.pk] and not message["table"] for _, message in published
    )


def test_the_gm_is_warned_of_a_key_clue_that_may_be_missed(enigma):
    clue = enigma.prepare("The will", "Law", is_key="on")
    assert "Nobody here can find a key clue" in enigma.master.page(enigma.url).text
    assert "Nobody in its scene can find it" in enigma.master.page(f"{enigma.home}clues/").text
    assert "still unfound" in enigma.master.attempt(f"{enigma.url}close/").text
    later = enigma.add_scene("Court", [enigma.anna])
    enigma.master.submit(f"/clues/{clue.pk}/edit/", scene=later.pk)
    enigma.master.submit(f"{enigma.url}close/")
    enigma.run_action(None, clues.share_clue, fresh(clue))
    assert "The will" in enigma.watcher.page(f"{enigma.home}board/").text


def test_a_duel_goes_on_when_a_lead_leaves_the_scene(enigma, dice):
    enigma.move(enigma.main, enigma.anna, "start", about="x", rivals=(enigma.boris.pk,))
    enigma.move(enigma.main, enigma.boris, "consent", agree=True)
    enigma.move(enigma.main, None, "terms")
    enigma.declare()
    enigma.master.submit(f"{enigma.url}edit/", cast=[enigma.anna.pk])
    dice.queue([1, 1])
    enigma.ann.submit(enigma.url, "roll")
    assert "The conflict goes to: Anna" in enigma.ann.page(enigma.url).text
