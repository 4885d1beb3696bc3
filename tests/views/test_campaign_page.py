"""The cards of scenes on a campaign's own page."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.pages import Page


def card(person, table, scene=None):
    link = f'href="{(scene or table.main).get_absolute_url()}">'
    return Page(person.page(table.home).source.split(link)[1].split("</a>")[0])


def in_order(text, *phrases):
    return sorted(phrases, key=text.index) == list(phrases)


def test_my_scenes_come_first_and_closed_ones_last(wind):
    wind.add_scene("The cellar", [wind.boris])
    over = wind.add_scene("The road", [wind.anna])
    wind.master.submit(f"{over.get_absolute_url()}close/")
    text = wind.ann.page(wind.home).text
    assert in_order(text, "Yours", "The gate", "Adventure 1", "The cellar", "Closed", "The road")


def test_older_closed_scenes_are_on_the_page_of_all(wind):
    for number in range(4):
        scene = wind.add_scene(f"Road {number}", [wind.anna])
        wind.master.submit(f"{scene.get_absolute_url()}close/")
    home = wind.ann.page(wind.home).text
    assert in_order(home, "Road 3", "Road 1", "All scenes")
    assert "Road 0" not in home
    assert "Road 0" in wind.ann.page(f"{wind.home}scenes/").text


def test_a_card_says_whose_move_it_is(wind):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    assert "your roll" in card(wind.ann, wind).text
    assert "waiting for Anna" in card(wind.bo, wind).text


def test_a_card_names_the_last_speaker_and_counts_what_is_new(wind):
    wind.post(wind.main, wind.boris, "Open up")
    assert "Boris, just now 1 new post" in card(wind.ann, wind).text
    assert "You, just now" in card(wind.bo, wind).text


def test_a_whisper_that_awaits_a_reply_leaves_no_trace_on_anothers_card(wind):
    wind.post(wind.main, wind.boris, "Open up")
    before, ann = card(wind.bo, wind).text, frozenset({wind.ann.user.pk})
    wind.post(wind.main, None, "Psst", whisper_to=ann, awaits=ann)
    assert "your reply" in card(wind.ann, wind).text
    assert card(wind.bo, wind).text == before


def test_only_the_gm_sees_a_hidden_npcs_face(wind):
    scene = wind.add_scene("The cellar", [wind.anna, wind.npc("The rat king", hidden=True)])
    assert "The rat king" in card(wind.master, wind, scene).source
    assert card(wind.ann, wind, scene).source.count('class="avatar') == 1


def test_more_scenes_take_no_more_queries(wind):
    def queries():
        wind.ann.get(wind.home)
        with CaptureQueriesContext(connection) as made:
            wind.ann.page(wind.home)
        return len(made)

    wind.post(wind.main, wind.boris, "Open up")
    few = queries()
    for number in range(4):
        scene = wind.add_scene(f"Road {number}", [wind.anna, wind.boris])
        wind.post(scene, None, "Well?", awaits=frozenset({wind.bo.user.pk}))
    assert queries() == few


def test_a_search_with_no_words_yet_reports_no_failure(wind):
    assert "Nothing found" not in wind.ann.page(f"{wind.home}?q=").text
    assert "Nothing found" in wind.ann.page(f"{wind.home}?q=zebra").text
