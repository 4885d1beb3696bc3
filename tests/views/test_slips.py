"""A secret reaches only the audience that its writer was shown, and no slip is final."""

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from games.models import Entry, User
from games.notify import queue
from games.table.actions import screens
from tests.cast import PASSWORD, Person
from tests.options import turn_on_mail
from tests.pages import Page
from tests.promises.world import body_of

TAGS = [
    "[private]x[/private]",
    "[NOTE=Bob]x[/note]",
    "[hide]x[/hide]",
    "[hide=999999]x",
    "[HIDE-THANKS]x",
    "[hidereply]x",
    "[usershow=Ann]x[/usershow]",
    "[groupshow=4]x",
    "[Private to GM: x]",
    "[Secret to Ann, Bo: x]",
    "[Private Ann: x]",
    "[Language Elvish: x]",
    "[private: x]",
    "[gm]x[/gm]",
    "[showto=Ann]x",
    '[hide user="Ann"]x',
    "[ hide ]x",
    "[скрыть]x[/скрыть]",
    "[Приват для мастера: x]",
    "[шёпот=Аня]x",
    "/w gm x",
    "[Whisper: x]",
    "[Whisper to Bob] x",
    "[PM to Bob: x]",
    "[Note to GM] x",
    "[To GM: x]",
    "[Для мастера: x]",
    "[hide 50]x",
]
PROSE = [
    "[hides behind the door]",
    "[whispers]",
    "[Note: back on Monday]",
    "[GM: roll]",
    "[смеётся]",
    "[a private joke]",
    "[Only for a moment: he hesitates]",
    "[Note to self: run]",
]


def test_a_post_with_another_forums_secret_tag_comes_back_as_typed(wind):
    for body in TAGS:
        again = Page(wind.ann.attempt(wind.url, "post", body=body).text)
        assert "hide nothing here" in again.text, body
        assert again.form("post").fields["body"] == [body]


def test_brackets_that_hide_nothing_stay_prose(wind):
    wind.ann.submit(wind.url, "post", body="\n".join(PROSE), gm_note="[private]x[/private]")
    assert wind.last().body == "\n".join(PROSE)


@pytest.mark.parametrize("place", ["intention", "scene", "sheet", "clue"])
def test_a_secret_tag_is_refused_wherever_others_would_read_it(wind, place):
    wind.start()
    tag = "[hide]the butler[/hide]"
    response = {
        "intention": lambda: wind.ann.attempt(wind.url, "declare", goal="g", intention=tag),
        "scene": lambda: wind.master.attempt(f"{wind.url}edit/", risk=tag),
        "sheet": lambda: wind.ann.attempt(f"/characters/{wind.anna.pk}/edit/", biography=tag),
        "clue": lambda: wind.master.attempt(f"{wind.home}clues/new/", text=tag, found_by="Law"),
    }[place]()
    assert (response.status_code, "hide nothing here" in response.text) == (422, True)


def screen(table):
    table.run_action(None, screens.create_screen)
    return table.campaign.screens.get().get_absolute_url()


def test_a_pinned_scene_that_becomes_private_leaves_the_table(wind):
    url = screen(wind)
    wind.master.submit(f"{wind.home}screens/", "evening", scene=wind.main.pk)
    wind.master.submit(f"{wind.url}edit/", private="on")
    wind.post(wind.main, wind.anna, "The plot")
    assert "The plot" not in Person().page(url).text


def test_a_scene_that_became_private_is_not_pinned_from_an_older_page(wind):
    form = wind.master.page(f"{wind.home}screens/").form("evening")
    wind.master.submit(f"{wind.url}edit/", private="on")
    assert wind.master.send(form, scene=wind.main.pk).status_code == 422


def test_a_post_written_for_a_private_scene_is_not_sent_to_an_open_one(wind):
    cellar = wind.add_scene("Cellar", [wind.anna], private=True).get_absolute_url()
    form = wind.ann.page(cellar).form("post")
    wind.master.submit(f"{cellar}edit/", private=None)
    again = Page(wind.ann.send(form, body="The plot").text)
    assert "Who reads it: Everyone in the campaign" in again.text
    assert not Entry.objects.filter(body="The plot").exists()


def test_a_draft_that_quotes_one_whisper_does_not_go_to_another_whisperer(wind):
    quotes = []
    for hero, secret in ((wind.anna, "I am the spy"), (wind.boris, "I suspect her")):
        wind.post(wind.main, hero, secret, whisper_to=frozenset({wind.gm.pk}))
        quotes.append(f"{wind.at(wind.last())}quote/")
    draft = wind.master.page(quotes[0]).form("post").fields
    wind.master.save_draft(wind.url, "post", **draft)
    second = Page(wind.master.get(quotes[1]).text)
    assert second.form("post").fields["whisper_to"] == [str(wind.ann.user.pk)]
    assert "I suspect her" not in second.form("post").fields["body"][0]


@pytest.mark.parametrize("book", ["scene", "campaign"])
def test_the_story_only_book_holds_no_note_remark_or_removed_post(wind, book):
    wind.post(wind.main, wind.anna, "The story", ooc="A remark", gm_note="A note")
    wind.post(wind.main, wind.anna, "A regret")
    wind.ann.submit(f"{wind.at(wind.last())}visibility/", "visibility")
    url = wind.url if book == "scene" else wind.home
    text = body_of(wind.master.get(f"{url}export.html?story&secrets"))
    assert [part for part in ("The story", "A remark", "A note", "A regret") if part in text] == [
        "The story"
    ]


def test_sharing_a_clue_does_not_name_another_who_kept_it(enigma):
    clue = enigma.prepare("Red thread", "Forensics, History")
    enigma.bo.submit(f"{enigma.url}?open=examine-{enigma.boris.pk}", "examine", text="?")
    enigma.examine()
    board = f"{enigma.home}board/"
    assert "Boris" not in enigma.ann.page(board).text
    enigma.ann.share(clue)
    seen = enigma.watcher.page(board).text
    assert ("Anna" in seen, "Boris" in seen) == (True, False)


def test_editing_only_a_note_changes_nothing_that_others_are_sent(wind):
    for body in ("The gate opens", "The gate shuts"):
        wind.post(wind.main, wind.anna, body, gm_note="One")
    first = wind.main.entries.get(body="The gate opens")
    cursor = wind.bo.page(wind.url).by_id["entries"]["data-cursor"]
    wind.ann.submit(f"{wind.at(first)}edit/", "edit", gm_note="Two")
    update = f"{wind.url}update/?since={cursor}"
    assert (wind.bo.page(update).count("post"), wind.master.page(update).count("post")) == (0, 1)
    assert wind.bo.page(wind.url).by_id["entries"]["data-cursor"] == cursor
    hits = wind.bo.page(f"{wind.home}?q=gate").text
    assert hits.index("shuts") < hits.index("opens")


def test_editing_only_a_sheets_secret_wakes_no_other_player(wind, published):
    wind.ann.submit(f"/characters/{wind.anna.pk}/edit/", "sheet", secret="A spy")
    woken = [message["users"] for _group, message in published]
    assert woken == [sorted([wind.gm.pk, wind.ann.user.pk])]


SPOILT = "@ann It was [spoiler=Who]the [spoiler]old[/spoiler] butler[/spoiler] all along"


def test_mail_keeps_a_spoiler_folded(wind, settings):
    turn_on_mail(settings)
    User.objects.filter(username="ann").update(email="ann@example.org")
    EmailAddress.objects.create(user=wind.ann.user, email="ann@example.org", verified=True)
    wind.post(wind.main, wind.boris, SPOILT)
    queue.deliver("email")
    assert "It was\nWho […]\nall along" in mail.outbox[0].body.replace("\n ", "\n")


def test_the_table_keeps_a_spoiler_folded(wind):
    wind.post(wind.main, wind.boris, SPOILT)
    shown = Person().page(screen(wind)).text
    assert ("all along" in shown, "butler" in shown) == (True, False)


def test_search_finds_a_spoiler_and_keeps_it_folded(wind):
    wind.post(wind.main, wind.boris, SPOILT)
    assert "butler" not in wind.ann.page(f"{wind.home}?q=along").text
    found = wind.ann.page(f"{wind.home}?q=butler").text
    assert ("Who […]" in found, "old butler" in found) == (True, False)


def test_a_deleted_accounts_name_leaves_mentions_and_quote_headings(wind):
    leaver = Person("Zarathustra")
    wind.join(leaver.user)
    wind.post(wind.main, wind.anna, "Hi @zarathustra, and @bo", ooc="[quote=Zarathustra]Hm[/quote]")
    wind.ann.submit(f"{wind.at(wind.last())}edit/", "edit", gm_note="Ask @Zarathustra")
    leaver.submit("/me/delete/", password=PASSWORD)
    for url in (wind.url, f"{wind.home}export.json"):
        assert "zarathustra" not in body_of(wind.master.get(url)).lower()
    assert wind.master.page(f"{wind.home}?q=Zarathustra").count("post") == 0
    assert wind.last().body == "Hi @…, and @bo"


def test_a_label_with_no_dice_is_not_dropped(wind):
    again = Page(wind.ann.attempt(wind.url, "post", body="I jump", roll_label="Leap").text)
    assert "a label but no dice" in again.text
    assert again.form("post").fields["roll_label"] == ["Leap"]


def test_a_sheets_own_secret_part_takes_any_tag(wind):
    wind.ann.submit(f"/characters/{wind.anna.pk}/edit/", "sheet", secret="[GM only] A spy")
    assert "A spy" in wind.master.page(wind.anna.get_absolute_url()).text


def test_an_open_composer_is_told_of_a_new_audience(wind):
    wind.master.configure(wind.home, public="on")
    assert "everyone, in public" in wind.ann.page(f"{wind.url}update/").text


def test_a_draft_is_not_opened_to_an_audience_that_its_page_did_not_show(wind):
    url = wind.add_scene("Cellar", [wind.anna], as_draft=True, private=True).get_absolute_url()
    form = next(form for form in wind.master.page(url).forms if form.action == f"{url}decide/")
    wind.master.submit(f"{url}edit/", private=None)
    assert "Participants only: no" in wind.master.send(form, verdict="open").text


def test_a_deleted_accounts_name_leaves_a_conflict_under_way(wind):
    wind.start()
    wind.ask(wind.boris, "Is @watcher here?")
    wind.bo.submit(wind.url, "declare", goal="Find @watcher", intention="Look")
    wind.watcher.submit("/me/delete/", password=PASSWORD)
    assert "@watcher" not in wind.master.page(wind.url).text + wind.bo.page(wind.url).text
