import re

import pytest

from tests import props
from tests.cast import fresh


@pytest.fixture
def letter(wind):
    url = wind.master.submit(
        f"{wind.home}handouts/new/?scene={wind.main.pk}", title="Letter", body="Come at *once*"
    )
    return wind.campaign.handouts.get(pk=url.split("/")[2])


def holders(table, handout):
    people = ("ann", "bo", "watcher")
    found = [
        {name for name in people if "Letter" in getattr(table, name).get(url).text}
        for url in (handout.get_absolute_url(), f"{table.home}world/")
    ]
    assert found[0] == found[1]
    return found[0]


def test_until_it_is_given_it_leaves_no_trace(wind):
    pages = (
        f"{wind.home}world/",
        f"{wind.home}board/",
        f"{wind.home}?q=letter",
        "/inbox/",
        wind.url,
    )
    wind.ann.get(wind.url)  # Or the first look would find unread entries, and the second none.
    before = [wind.ann.page(url).text for url in pages]
    props.handout(wind, "Letter", scene=wind.main)
    assert [wind.ann.page(url).text for url in pages] == before


def test_from_the_prep_it_arrives_in_the_scene_and_stays_in_the_collection(wind, letter):
    wind.master.submit(wind.url, "give", heroes=wind.anna.pk)
    assert "Come at <em>once</em>" in wind.ann.page(wind.url).source
    assert "Letter" not in wind.bo.page(wind.url).text
    assert holders(wind, letter) == {"ann"}


def test_a_holder_passes_it_on_and_keeps_it(wind, letter):
    props.give(wind, letter, wind.anna)
    wind.ann.submit(f"{letter.get_absolute_url()}give/", heroes=wind.boris.pk)
    assert "Anna gives a handout to Boris" in wind.bo.page(wind.url).text
    assert holders(wind, letter) == {"ann", "bo"}
    wind.bo.submit(f"{letter.get_absolute_url()}give/", to_all="1")
    assert holders(wind, letter) == {"ann", "bo", "watcher"}


def test_a_holder_is_not_told_who_else_has_it(wind, letter):
    props.give(wind, letter, wind.anna)
    props.give(wind, letter, wind.boris)
    assert "Boris" not in wind.ann.page(letter.get_absolute_url()).text
    assert (
        wind.ann.attempt(f"{letter.get_absolute_url()}give/", heroes=wind.boris.pk).status_code
        == 302
    )


def test_one_who_is_not_in_a_private_scene_gets_it_and_learns_nothing_of_the_scene(wind, letter):
    props.give(wind, letter, wind.boris, scene=wind.add_scene("Attic", [wind.anna], private=True))
    inbox = wind.bo.page("/inbox/").text
    assert "You are given a handout" in inbox
    assert "Attic" not in inbox + wind.bo.page(letter.get_absolute_url()).text


def test_a_correction_reaches_the_scene(wind, letter):
    props.give(wind, letter, wind.anna)
    wind.master.submit(f"{letter.get_absolute_url()}edit/", body="Stay away")
    assert "Stay away" in wind.ann.page(wind.url).text


def test_what_a_stale_page_showed_is_not_given_once_it_has_changed(wind, letter, refusals):
    form = wind.master.page(wind.url).form("give")
    wind.master.submit(f"{letter.get_absolute_url()}edit/", body="The mayor did it")
    assert wind.master.send(form, to_all="1").status_code == 422
    assert (refusals, fresh(letter).given) == (["changed"], False)


def test_giving_to_nobody_or_deleting_a_given_one_is_refused(wind, letter, refusals):
    wind.master.attempt(f"{letter.get_absolute_url()}give/")
    props.give(wind, letter, wind.anna)
    wind.master.attempt(f"{letter.get_absolute_url()}delete/")
    assert refusals == ["nobody", "given"]


def test_a_secret_is_not_written_into_one_that_was_given_meanwhile(wind, letter):
    url = f"{letter.get_absolute_url()}edit/"
    stale = wind.master.page(url).form()
    props.give(wind, letter, wind.anna)
    answer = wind.master.send(stale, url, body="It is forged")
    assert (answer.status_code, fresh(letter).body) == (422, "Come at *once*")
    assert "Who reads it: Anna" in answer.text


@pytest.mark.parametrize("gm_looks_first", [True, False])
def test_two_who_get_it_at_once_do_not_learn_of_each_other(wind, letter, gm_looks_first):
    wind.ann.get(wind.url)
    wind.post(wind.main, None, "A courier comes.")
    props.give(wind, letter, wind.anna, wind.boris)
    if gm_looks_first:
        wind.master.get(wind.url)
    for url in ("/inbox/", wind.url, f"{wind.url}update/?since=0", f"{wind.home}?q=letter"):
        text = wind.ann.page(url).text
        assert "Letter" in text
        assert not re.search(r"handout to|for ann, bo", text)
    assert "The GM gives a handout Not everyone gets this." in wind.ann.page(wind.url).text
    assert "gives a handout to Anna, Boris for ann, bo" in wind.master.page(wind.url).text
