import json
import re

import html5lib
import pytest

from games.actions.scene.free_rolls import TypedRolls
from games.demo.long_scene import add_long_scene
from games.models import ReadMark, Roll
from games.moderation.actions import moderation
from games.queries import search
from tests.cast import fresh


def ids(page):
    return [article["id"] for article in page.articles]


def test_paging_reaches_every_entry_once(wind):
    url = wind.run_action(None, add_long_scene, 120)
    page = wind.ann.page(url)
    seen = ids(page)
    while first := page.by_id["earlier"]["data-first"]:
        page = wind.ann.page(f"{url}earlier/?before={first}")
        seen = ids(page) + seen
    assert len(seen) == 120
    assert seen == sorted(set(seen))
    assert ids(wind.ann.page(f"{url}e/{seen[30][1:]}/")) == seen[30:80]


def test_a_scene_opens_at_the_first_unread_even_after_a_post_was_hidden_and_restored(wind):
    wind.post(wind.main, wind.boris, "Read already")
    middle = wind.last()
    wind.ann.page(wind.url)
    for number in range(55):
        wind.post(wind.main, wind.boris, f"Number {number}.")
    wind.run_action(None, moderation.hide_post, fresh(middle))
    wind.run_action(None, moderation.restore_post, fresh(middle))
    assert "55 new " in wind.ann.page("/inbox/").text
    assert "55 new posts" in wind.ann.page(wind.home).text
    assert " new " not in wind.bo.page("/inbox/").text
    text = wind.ann.page(wind.url).text
    assert "Number 0." in text
    assert "Read already" not in text
    assert "Number 54." not in text
    assert "55 new " in wind.ann.page("/inbox/").text
    wind.ann.submit(wind.url, "read")
    assert " 5 new " in wind.ann.page("/inbox/").text


def test_opening_a_few_posts_reads_them_only_for_a_client_with_no_script(wind):
    wind.post(wind.main, None, "Night falls.")
    wind.bo.cookies["zone"] = "UTC"
    for person in (wind.ann, wind.bo):
        person.page(wind.url)
    assert " new " not in wind.ann.page("/inbox/").text
    assert "1 new " in wind.bo.page("/inbox/").text


def test_the_story_view_leaves_out_the_mechanics(wind):
    wind.post(wind.main, wind.anna, "Story")
    wind.post(wind.main, wind.anna, "", ooc="Chatter")
    wind.start()
    assert [article["data-kind"] for article in wind.ann.page(f"{wind.url}?story").articles] == [
        "post"
    ]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("дракон", 2),
        ("Федор", 1),
        ("ФЁДОРА драконы", 1),
        ("running", 1),
        ("🎲", 1),
        ("word processor", 1),
        ('"дракон" OR * -(NEAR', 0),
        ("дракон!?*", 2),
        ("%", 0),
        ("§g1", 0),
        ("", 0),
        ("⑴ _ '", 0),
    ],
)
def test_search(wind, words, found):
    for body in ("Дракон спит.", "Фёдор бился с **драконом**", "She runs.\r\nWord\xa0processor 🎲"):
        wind.post(wind.main, wind.anna, body)
    page = wind.bo.get(wind.home, {"q": words}).text
    assert page.count('data-kind="post"') == found
    assert ("<mark>" in page) == bool(found)


def test_search_by_character_and_scene_with_paging(wind):
    wind.run_action(None, add_long_scene, 60)
    wind.post(wind.main, wind.boris, "река")
    assert wind.ann.page(f"{wind.home}?q=река&scene={wind.main.pk}").count("post") == 1
    url, total = f"{wind.home}?q=&character={wind.anna.pk}", 0
    first = wind.ann.page(url)
    total = first.count("post") + wind.ann.page(
        url + "&" + re.search(r"before=\d+", first.source)[0]
    ).count("post")
    assert total == 30


def test_the_book_is_self_contained_and_the_archive_holds_no_account_data(wind, dice):
    wind.ann.user.email = "ann@private.test"
    wind.ann.user.save()
    dice.queue([4])
    wind.post(wind.main, wind.anna, "Once", roll=TypedRolls("d6", "Luck"))
    book = b"".join(wind.bo.get(f"{wind.home}export.html")).decode()
    html5lib.HTMLParser(strict=True).parse(book)
    assert "Once" in book
    assert all(link.startswith("#") for link in re.findall(r'(?:href|src)="([^"]*)', book))
    story = b"".join(wind.bo.get(f"{wind.home}export.html?story")).decode()
    assert "Luck" in book
    assert "Luck" not in story
    assert "Once" in story
    raw = b"".join(wind.master.get(f"{wind.home}export.json")).decode()
    archive = json.loads(raw)
    assert archive["version"] == 1
    assert archive["scenes"][1]["entries"][-1]["roll"]["result"] == 4
    assert "private.test" not in raw
    assert "password" not in raw


def test_open_rolls_are_numbered_without_gaps_and_never_change(wind, dice):
    private = wind.add_scene("Cellar", [wind.anna], private=True)
    dice.queue([1], [2], [3], [4])
    for scene, secret in (
        (wind.main, False),
        (wind.main, True),
        (private, False),
        (wind.main, False),
    ):
        wind.post(scene, None, "", roll=TypedRolls("d6", "x", secret))
    assert list(Roll.objects.order_by("pk").values_list("number", flat=True)) == [1, None, None, 2]
    log = f"{wind.home}dice/"
    assert [person.page(log).count("roll") for person in (wind.bo, wind.ann, wind.master)] == [
        2,
        3,
        4,
    ]
    assert "d6, 2 dice rolled" in wind.bo.page(log).text
    assert wind.ann.page(f"{log}?scene={private.pk}").count("roll") == 1
    with pytest.raises(TypeError):
        Roll.objects.first().save()


def test_search_pages_through_a_common_word_down_to_its_last_few(wind, monkeypatch):
    monkeypatch.setattr(search, "COMMON_FROM", 30)
    for number in range(45):
        wind.post(wind.main, wind.anna, f"Dragon {number}")
    found, before, more = [], None, True
    while more:
        hits, more = search.search(wind.viewer(), search.wanted_by("dragons"), None, None, before)
        found, before = found + [hit.entry.body for hit in hits], hits[-1].position
    assert found == [f"Dragon {number}" for number in reversed(range(45))]


@pytest.mark.parametrize("with_script", [True, False])
def test_reading_the_story_alone_leaves_a_remark_unread(wind, with_script):
    wind.bo.press(f"{wind.url}read/", all="1")
    wind.ann.submit(wind.url, "post", ooc="Psst")
    wind.post(wind.main, wind.anna, "She waits.")
    if with_script:
        wind.bo.press(f"{wind.url}read/", seq=wind.last().seq, story="1")
    else:
        wind.bo.get(f"{wind.url}?story")
    assert ReadMark.objects.get(user=wind.bo.user, scene=wind.main).seq < (
        wind.main.entries.get(ooc="Psst").seq
    )
