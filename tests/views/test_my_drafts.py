"""Every unsent text is listed for its author, and goes only when it is sent or discarded."""

import html
import json
import re
import secrets

import pytest

from games.models import Draft, Scene
from tests import props
from tests.pages import Page

LONG = "The ice is talking. " * 600 + "It stops."


def save(person, home, name, held="", /, **fields):
    """As a page's script does. Gives the new revision."""
    revision = secrets.token_hex(8)
    assert person.save_draft(home, name, held, revision=revision, **fields).status_code == 200
    return revision


def type_in(person, url, **texts):
    """Saves a draft of the form on a page of its own. Gives the form as it then stands."""
    page = person.page(url)
    name, home = re.search(r'data-draft="(.+?)"\s+data-drafts-at="(.+?)"', page.source).groups()
    form, labels = page.form(), json.dumps([[field, field] for field in texts])
    form.fields |= texts
    typed = {k: v for k, v in form.fields.items() if k != "draft_revisions"}
    form.fields["draft_revisions"] = save(person, home, name, draft_labels=labels, **typed)
    return form


def listed(person):
    return person.page("/drafts/")


def ways_back(person):
    found = re.findall(r'href="([^"]+)">\s*Go on writing', listed(person).source)
    return [html.unescape(url) for url in found if url != "/"]


def close(table):
    table.master.submit(f"{table.url}close/")


def leave(table):
    table.ann.submit(f"{table.home}leave/")


def delete(table):
    Scene.objects.filter(pk=table.main.pk).delete()


@pytest.mark.parametrize("end", [close, leave, delete])
def test_a_posts_draft_outlives_its_form(wind, end):
    save(wind.ann, wind.url, "post", body=LONG, gm_note="Psst")
    assert ways_back(wind.ann) == [f"{wind.url}#composer"]
    end(wind)
    text = listed(wind.ann).text
    assert [part for part in (LONG, "Psst", "The gate", "Saga") if part not in text] == []
    assert ways_back(wind.ann) == []
    assert "Psst" not in listed(wind.master).text


def test_the_inbox_and_a_closed_scene_lead_to_the_list(wind):
    save(wind.ann, wind.url, "post", body="Late")
    close(wind)
    assert "You have an unsent text for this scene" in wind.ann.page(wind.url).text
    assert "unsent text" not in wind.bo.page(wind.url).text
    assert 'href="/drafts/"' in wind.ann.page("/inbox/").source


def test_whoever_has_left_learns_no_new_title(wind):
    save(wind.ann, wind.url, "post", body="Late")
    leave(wind)
    wind.master.submit(f"{wind.url}edit/", title="The traitor")
    assert "traitor" not in listed(wind.ann).text


def test_an_intention_outlives_a_conflict_that_is_called_off(wind):
    wind.start()
    card = f"declare-{wind.anna.pk}-0"
    save(wind.ann, wind.url, card, intention="I was about to")
    assert ways_back(wind.ann) == [f"{wind.url}?open={card}#now"]
    wind.move(wind.main, None, "call_off")
    assert "I was about to" in listed(wind.ann).text
    assert ways_back(wind.ann) == []


@pytest.mark.parametrize("sends", [False, True])
def test_a_narration_outlives_the_field_that_held_it(wind, sends):
    wind.start()
    card = f"declare-{wind.anna.pk}-0"
    held = save(wind.ann, wind.url, card, body="We land", intention="Row")
    if sends:
        wind.ann.submit(wind.url, "declare", goal="In")
    else:
        save(wind.ann, wind.url, card, held, intention="Row hard")
    assert "We land" in listed(wind.ann).text
    assert Draft.objects.filter(form=card).exists() != sends


def test_an_unsent_sheet_is_listed_and_outlives_leaving(wind):
    url = f"{wind.home}characters/new/"
    wind.ann.submit(url, "sheet", name="Vi", biography="Born at sea", draft="1")
    assert "Born at sea" in listed(wind.ann).text
    assert wind.ann.get(ways_back(wind.ann)[0]).status_code == 200
    leave(wind)
    assert "Born at sea" in listed(wind.ann).text


NEW = {
    "pages/new/": {"title": "Mill", "body": "Rats"},
    "handouts/new/": {"title": "Letter", "body": "Rats"},
    "notes/new/": {"text": "Rats"},
    "clues/new/": {"text": "Rats", "found_by": "Law"},
    "scenes/new/": {"title": "Mill", "place": "Town", "goal": "Rats"},
    "places/new/": {"name": "Mill", "description": "Rats"},
    "/c/new/": {"title": "Mill", "description": "Rats"},
}


@pytest.mark.parametrize("address", NEW)
def test_each_form_for_something_new_has_a_draft_of_its_own(wind, address):
    url, texts = address if address.startswith("/") else wind.home + address, NEW[address]
    first = type_in(wind.master, url, **dict.fromkeys(texts, "Bats"))
    second = type_in(wind.master, url, **texts)
    assert "You have begun another one" in wind.master.page(url).text
    assert wind.master.send(second, scene=wind.main.pk).status_code == 302
    assert "Bats" in listed(wind.master).text
    assert "Rats" not in listed(wind.master).text
    [way_back] = ways_back(wind.master)
    assert wind.master.page(way_back).form().action.startswith(first.action)


def edit_of_a_post(table):
    table.post(table.main, None, "Hi")
    return f"{table.at(table.last())}edit/"


@pytest.mark.parametrize(
    ("address", "field"),
    [
        (lambda t: f"{t.url}close/", "summary"),
        (lambda t: f"{t.url}prep/", "text"),
        (lambda t: f"{t.url}edit/", "goal"),
        (lambda t: f"{t.home}settings/", "description"),
        (lambda t: f"/characters/{t.anna.pk}/edit/", "biography"),
        (lambda t: f"/pages/{props.page(t, 'Mill').pk}/edit/", "gm_part"),
        (lambda t: f"/handouts/{props.handout(t, 'Letter').pk}/edit/", "body"),
        (edit_of_a_post, "body"),
    ],
)
def test_a_long_text_has_a_draft_until_it_is_saved(wind, address, field):
    url = address(wind)
    form = type_in(wind.master, url, **{field: "So it ends"})
    assert "So it ends" in listed(wind.master).text
    assert ways_back(wind.master) == [url]
    assert wind.master.send(form).status_code == 302
    assert not Draft.objects.exists()


def test_a_draft_is_discarded_only_by_its_author_and_as_it_was_shown(wind):
    held = save(wind.ann, wind.url, "post", body="First")
    asked = Page(wind.ann.attempt("/drafts/", "discard").text)
    wind.bo.send(asked.form("confirm"))
    save(wind.ann, wind.url, "post", held, body="First, and more")
    again = Page(wind.ann.send(asked.form("confirm")).text)
    assert "First, and more" in again.text
    assert "First, and more" in listed(wind.ann).text
    wind.ann.send(again.form("confirm"))
    assert "First" not in listed(wind.ann).text
    assert wind.ann.page(wind.url).form("post").fields["body"] == [""]


@pytest.mark.parametrize("name", ["page-9" + "9" * 30, "edit-f", "clue-1", "close-0", "x-1-2"])
@pytest.mark.parametrize("labels", ["[[1, 2]]", '[["body", ["x"]]]', "{", "7"])
def test_a_draft_with_a_strange_name_or_labels_is_still_listed(wind, name, labels):
    save(wind.master, wind.url, name, body="Kept", draft_labels=labels)
    assert "Kept" in listed(wind.master).text
    assert ways_back(wind.master) == []


def test_a_speaker_and_readers_do_not_come_back_without_words(wind):
    usual = wind.ann.page(wind.url).form("post").fields
    held = save(wind.ann, wind.url, "post", body="Psst")
    save(wind.ann, wind.url, "post", held, body="", character=0, whisper_to=wind.bo.user.pk)
    again = wind.ann.page(wind.url).form("post").fields
    assert (again["character"], again.get("whisper_to")) == (usual["character"], None)


def test_two_long_versions_show_and_join_only_their_differences(wind):
    text = "\n\n".join(f"Day {n} comes. The ice is talking." for n in range(400))
    mine = save(wind.ann, wind.url, "post", body=text.replace("Day 7 comes", "Day 7 dawns"))
    other = save(wind.ann, wind.url, "post", body=text.replace("Day 390 comes", "Day 390 ends"))
    query = {"draft": "post", "revision": mine, "join": other}
    answer = wind.ann.get(f"{wind.url}drafts/", query).json()
    shown = Page(answer["html"]).text
    assert "Day 7 dawns comes . Day 390 comes ends ." in shown
    assert "ice" not in shown
    both = text.replace("Day 7 comes.", "Day 7 dawns. Day 7 comes.")
    both = both.replace("Day 390 comes.", "Day 390 comes. Day 390 ends.")
    assert answer["joined"]["body"] == both
