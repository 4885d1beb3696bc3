import subprocess
import sys

import pytest

from games.actions import indexing
from games.models import Reference, WorldText
from games.notify import upgrade
from tests import props


def kinds(person, table, words):
    return [hit["data-kind"] for hit in person.page(f"{table.home}?q={words}").articles]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("паром", "парома"),
        ("подвал", "подвале"),
        ("ветер", "ветра"),
        ("замок", "замка"),
        ("отец", "отца"),
        ("лед", "льдом"),
        ("человек", "людям"),
        ("идти", "шёл"),
        ("Федор", "Фёдору"),
        ("Гэндальф", "Гэндальфом"),
        ("ferry", "ferries"),
    ],
)
def test_any_form_of_a_word_finds_any_other(wind, one, other):
    wind.post(wind.main, None, f"Вот {one}.")
    props.page(wind, "Page", f"Вот {other}.")
    wind.post(wind.main, None, "Вот зебра.")
    for word in (one, other):
        found = wind.ann.page(f"{wind.home}?q={word}")
        assert [hit["data-kind"] for hit in found.articles] == ["page", "post"]
        assert all(f"<mark>{form}</mark>" in found.source for form in (one, other))


def test_a_text_must_hold_every_word(wind):
    wind.post(wind.main, None, "Ветер в подвале")
    props.page(wind, "Page", "Ветер в поле")
    assert kinds(wind.ann, wind, "ветра+подвал") == ["post"]


def test_each_kind_of_text_is_found_by_those_who_may_read_it(wind):
    props.page(wind, "Lore", "A comet")
    wind.npc("Comet watcher")
    wind.prepare("Comet dust")
    props.give(wind, props.handout(wind, "Almanac", "The comet returns"), wind.anna)
    wind.master.submit(f"{wind.url}prep/", text="The comet falls")
    assert kinds(wind.master, wind, "comets") == ["character", "page", "clue", "handout", "prep"]
    assert kinds(wind.ann, wind, "comets") == ["character", "page", "handout"]
    assert kinds(wind.bo, wind, "comets") == ["character", "page"]


def test_an_edit_changes_what_is_found(wind):
    page = props.page(wind, "Lore", "A comet")
    wind.master.submit(f"{page.get_absolute_url()}edit/", body="A meteor")
    assert (kinds(wind.ann, wind, "comet"), kinds(wind.ann, wind, "meteor")) == ([], ["page"])


def test_texts_stored_before_the_index_are_indexed_in_batches(wind, monkeypatch):
    monkeypatch.setattr(indexing, "BATCH", 2)
    for number in range(5):
        props.page(wind, f"Page {number}", "A comet, says [[Anna]]")
    wind.prepare("Comet dust")
    WorldText.objects.all().delete()
    assert kinds(wind.master, wind, "comet") == []
    upgrade.index_old_texts()
    assert sorted(kinds(wind.master, wind, "comet")) == ["clue"] + ["page"] * 5
    assert (kinds(wind.ann, wind, "boris"), Reference.objects.count()) == (["character"], 5)


def test_old_texts_are_looked_for_only_once(wind, django_assert_num_queries):
    upgrade.index_old_texts()
    with django_assert_num_queries(1):
        upgrade.index_old_texts()


def test_only_a_russian_query_loads_the_dictionary():
    program = """
import sys
from games.markup import morphology, words
words.stems("в подвале")
morphology.wanted_stems("cellar", 12)
assert "pymorphy3" not in sys.modules
morphology.wanted_stems("подвал", 12)
assert "pymorphy3" in sys.modules"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_pins_and_the_worlds_description_are_found(wind):
    wind.master.configure(wind.home, description="An abbey by a river")
    props.pin(wind, props.world_map(wind), "The abbey")
    assert kinds(wind.ann, wind, "abbey") == ["world", "pin"]
