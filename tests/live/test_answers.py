"""htmx is answered with what the page lacks, and with no more."""

import pytest

from games.models import Character
from games.presentation.scene.regions import region
from tests.cast import Person, Table
from tests.live_page import HTMX, LivePage
from tests.pages import Page


def regions(page):
    return {name for name, attrs in page.by_id.items() if attrs.get("class") == "region"}


def test_a_move_is_answered_with_its_roll_and_the_next_card(wind, dice):
    wind.start(heroes=[wind.anna], need=9)
    wind.declare(wind.anna)
    page = LivePage(wind.ann, wind.url)
    shown_for = wind.ann.page(wind.url).form("roll").fields["moment"]
    dice.queue([7, 8, 9])
    answer = page.submit("roll")
    assert answer.count("roll") == 1
    assert answer.form("roll").fields["moment"] != shown_for
    assert "heading" not in regions(answer)
    assert page.shown == LivePage(wind.ann, wind.url).shown


def test_a_post_is_answered_with_itself_alone(wind):
    answer = LivePage(wind.ann, wind.url).submit("post", body="Hello")
    assert (len(answer.articles), regions(answer)) == (1, set())


def test_a_request_that_says_no_position_gets_the_entries_that_it_made(wind):
    wind.post(wind.main, wind.boris, "Before")
    form = wind.ann.page(wind.url).form("post")
    answer = wind.ann.post(form.action, {**form.fields, "body": "Mine"}, headers=HTMX)
    assert "Mine" in answer.text
    assert "Before" not in answer.text


def test_an_needless_catch_up_has_no_body(wind):
    wind.start()
    assert LivePage(wind.ann, wind.url).catch_up().status_code == 204


def test_a_guests_needless_catch_up_has_no_body_either(db):
    assert LivePage(Person(), Table(public=True).url).catch_up().status_code == 204


def test_the_answer_to_an_empty_page_brings_the_post_that_it_missed(wind):
    talk = wind.campaign.scenes.get(status="talk").get_absolute_url()
    page = LivePage(wind.ann, talk)
    wind.bo.submit(talk, "post", body="The first word")
    assert "The first word" in page.submit("post", body="The second").text


def test_a_secret_changes_nothing_for_those_who_may_not_know(wind):
    page = LivePage(wind.bo, wind.url)
    wind.post(wind.main, wind.anna, "", gm_note="Psst")
    assert page.catch_up().status_code == 204


def test_a_card_is_opened_and_closed(wind):
    position = LivePage(wind.master, wind.url).position

    def ask(query):
        return Page(wind.master.get(f"{wind.url}update/?{position}&{query}", headers=HTMX).text)

    assert ask("open=start-0-0").has_form("start")
    closed = ask("open=start-0-0&close=start-0-0")
    assert regions(closed) == {"moves"}
    assert not closed.has_form("start")


def test_each_copy_of_a_cached_form_has_its_own_keys(wind):
    first, second = (wind.ann.page(wind.url).form("post").fields for _ in range(2))
    assert first["key"] != second["key"]


def test_one_rendering_shows_each_reader_their_own_time(wind):
    wind.post(wind.main, wind.anna, "Hello")
    written = wind.last().created
    wind.bo.cookies["zone"] = "Asia/Tokyo"
    assert f"{written:%H:%M}" in wind.master.page(wind.url).source
    assert f"{(written.hour + 9) % 24:02}:{written:%M}" in wind.bo.page(wind.url).source


def test_text_that_looks_like_a_blank_in_cached_html_stays_text(wind):
    typed = '<!--keys--> <time datetime="x">noon</time>'
    wind.post(wind.main, wind.anna, typed)
    assert typed in wind.bo.page(wind.url).text


def test_a_region_refuses_a_models_row():
    with pytest.raises(TypeError, match="plain data"):
        region("seats", {"character": Character(name="Anna")})
