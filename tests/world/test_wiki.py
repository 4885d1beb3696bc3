import re

import pytest

from games.models import Draft
from tests import props
from tests.cast import fresh
from tests.pages import Page

TEXT = "One\n\nTwo\n\nThree"


def follow(person, table, name):
    return person.get(f"{table.home}named/", {"name": name})


def titles(person, table):
    source = person.page(f"{table.home}world/").source
    rows = re.findall(r'indent-(\d)">.*?<span>\s*(\w+)', source, re.DOTALL)
    return " ".join("-" * int(depth) + title for depth, title in rows)


@pytest.fixture
def shared(wind):
    return props.page(wind, "Log", TEXT, audience="open", gm_part="Hush")


def form_of(person, page, query=""):
    return person.page(f"{page.get_absolute_url()}edit/{query}").form()


def save(person, page, form, **values):
    return person.send(form, f"{page.get_absolute_url()}edit/", **values)


def test_a_page_has_structure_and_contents(wind):
    body = "# Gods\n\n- Sun\n\n# Coins\n\n| A |\n|---|\n| 1 |\n\n# Roads"
    shown = wind.ann.page(wind.master.submit(f"{wind.home}pages/new/", title="Lore", body=body))
    assert "Contents Gods Coins Roads" in shown.text
    assert 'href="#part-2"' in shown.source
    assert "part-2" in shown.by_id
    assert "<td><p>1</p></td>" in shown.source


def test_a_preview_saves_nothing_and_keeps_the_text(wind):
    answer = wind.master.attempt(f"{wind.home}pages/new/", body="## Gods", preview="1")
    assert '<h2 id="body-1">' in answer.text
    assert Page(answer.text).form().fields["body"] == ["## Gods"]
    assert not wind.campaign.pages.exists()


def test_pages_nest_and_can_be_reordered(wind):
    first, second = props.page(wind, "A"), props.page(wind, "B")
    props.page(wind, "C", parent=first)
    assert titles(wind.ann, wind) == "A -C B"
    wind.master.press(f"{second.get_absolute_url()}order/", up="1")
    assert titles(wind.ann, wind) == "B A -C"
    wind.master.submit(f"{first.get_absolute_url()}delete/")
    assert titles(wind.ann, wind) == "B C"


def test_the_pages_under_a_secret_one_take_its_place(wind):
    top = props.page(wind, "A")
    under = props.page(wind, "C", parent=props.page(wind, "Hidden", parent=top, audience="gms"))
    assert titles(wind.master, wind) == "A -Hidden --C"
    assert titles(wind.ann, wind) == "A -C"
    assert "Hidden" not in wind.ann.page(under.get_absolute_url()).text


def test_a_page_cannot_stand_under_its_own(wind, refusals):
    top = props.page(wind, "A")
    under = props.page(wind, "B", parent=top)
    assert save(wind.master, top, form_of(wind.master, top), parent=under.pk).status_code == 422
    assert refusals == ["loop"]


def test_a_form_that_names_no_audience_leaves_a_page_secret(wind):
    page = props.page(wind, "Plot", audience="gms", gm_part="Hush", parent=props.page(wind, "A"))
    sent = wind.master.attempt(f"{page.get_absolute_url()}edit/", body="New", audience=None)
    assert sent.status_code == 422
    page = fresh(page)
    assert page.secret
    assert page.body != "New"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Чёрная вода", "черная ВОДА"),
        ("Чёрная вода", "чёрной воде"),
        ("Подвал", "подвале"),
        ("Паром", "парома"),
        ("Старый замок", "старого замка"),
        ("Отец Павел", "отцу Павлу"),
        ("River", "River#Tolls"),
    ],
)
def test_a_link_finds_its_page_in_any_case(wind, title, name):
    page = props.page(wind, title)
    assert follow(wind.ann, wind, name).headers["Location"] == page.get_absolute_url()


def test_a_link_in_a_post_leads_to_a_character_who_lists_it(wind):
    wind.post(wind.main, wind.anna, "Ask [[boris|him]]")
    address = re.search(r'class="wiki" href="([^"]+)"', wind.bo.page(wind.url).source)[1]
    sheet = wind.bo.get(address).headers["Location"]
    assert sheet == wind.boris.get_absolute_url()
    assert "Mentioned in The gate Anna" in wind.bo.page(sheet).text


def test_a_renamed_page_keeps_its_links_and_backlinks(wind):
    page = props.page(wind, "Mill")
    props.page(wind, "Road", "To the [[Mill]]")
    save(wind.master, page, form_of(wind.master, page), title="Ruin")
    assert follow(wind.ann, wind, "Mill").headers["Location"] == page.get_absolute_url()
    assert "Mentioned in Road" in wind.ann.page(page.get_absolute_url()).text


def test_a_title_that_a_page_had_while_secret_leads_nowhere(wind):
    page = props.page(wind, "Traitor", audience="gms")
    wind.master.submit(f"{page.get_absolute_url()}edit/", title="Mayor", audience="all")
    assert follow(wind.ann, wind, "Traitor").status_code == 404


@pytest.mark.parametrize("secret", ["page", "npc", "handout", "map"])
def test_a_link_to_a_secret_reads_exactly_like_a_link_to_nothing(wind, secret):
    page = props.page(wind, "Road", "To the [[Crypt]]")
    wind.post(wind.main, None, "To the [[Crypt]]")

    def seen():
        answers = (
            follow(wind.ann, wind, "Crypt"),
            *map(wind.ann.get, (page.get_absolute_url(), wind.url)),
        )
        return [
            (a.status_code, re.findall('<a class="wiki.*?</a>|<h1>.*?</p>', a.text, re.DOTALL)[-1])
            for a in answers
        ]

    before = seen()
    {
        "page": lambda: props.page(wind, "Crypt", audience="gms"),
        "npc": lambda: wind.npc("Crypt", hidden=True),
        "handout": lambda: props.handout(wind, "Crypt"),
        "map": lambda: props.world_map(wind, "Crypt", secret=True),
    }[secret]()
    assert seen() == before
    assert "wiki dead" in wind.ann.page(page.get_absolute_url()).source
    assert "wiki dead" not in wind.master.page(page.get_absolute_url()).source
    assert follow(wind.master, wind, "Crypt").status_code == 302


def test_backlinks_come_only_from_what_the_reader_may_read(wind):
    url = props.page(wind, "Mill").get_absolute_url()
    props.page(wind, "Road", gm_part="[[Mill]]")
    wind.post(wind.main, wind.anna, "Hi", gm_note="[[Mill]]")
    assert "backlinks" not in wind.bo.page(url).by_id
    assert "Mentioned in The gate Anna" in wind.ann.page(url).text
    assert "Mentioned in Road Page The gate Anna" in wind.master.page(url).text


def test_a_player_edits_only_the_text_and_only_if_let(wind, shared):
    save(
        wind.ann,
        shared,
        form_of(wind.ann, shared),
        body="Mine",
        title="X",
        gm_part="",
        audience="gms",
    )
    page = fresh(shared)
    assert (page.body, page.title, page.gm_part, page.secret) == ("Mine", "Log", "Hush", False)
    assert "A player has edited the page “Log”" in wind.master.page("/inbox/").text
    assert wind.watcher.get(f"{shared.get_absolute_url()}edit/").status_code == 404


def test_a_player_whose_leave_was_withdrawn_gets_their_text_back(wind, shared):
    form = form_of(wind.ann, shared)
    save(wind.master, shared, form_of(wind.master, shared), audience="all")
    answer = save(wind.ann, shared, form, body="An hour of work")
    assert all(words in answer.text for words in ("An hour of work", "can no longer edit"))
    assert fresh(shared).body == TEXT


def test_two_edits_of_different_lines_are_both_kept(wind, shared):
    anns, bos = form_of(wind.ann, shared), form_of(wind.bo, shared)
    save(wind.ann, shared, anns, body=TEXT.replace("One", "Ann's") + "\n\nFour")
    save(wind.bo, shared, bos, body=TEXT.replace("Two", "Bo's") + "\n\nFive")
    assert fresh(shared).body == "Ann's\n\nBo's\n\nThree\n\nFour\n\nFive"
    assert "stay too: • Text: Ann's … Four" in wind.bo.page(shared.get_absolute_url()).text


def test_two_edits_of_one_line_come_back_side_by_side(wind, shared):
    anns, bos = form_of(wind.ann, shared), form_of(wind.bo, shared)
    save(wind.ann, shared, anns, body="Ann's\n\nTwo\n\nLast")
    answer = save(wind.bo, shared, bos, body="Bo's\n\nTwo\n\nThree")
    again = Page(answer.text).form()
    assert (answer.status_code, again.fields["body"]) == (422, ["Ann's\nBo's\n\nTwo\n\nLast"])
    assert save(wind.bo, shared, again).status_code == 302
    assert fresh(shared).body == "Ann's\nBo's\n\nTwo\n\nLast"


def test_a_clash_of_titles_loses_no_joined_text(wind, shared):
    first, second = form_of(wind.master, shared), form_of(wind.master, shared)
    save(wind.master, shared, first, title="A", body=f"Zero\n\n{TEXT}")
    answer = save(wind.master, shared, second, title="B", body=f"{TEXT}\n\nFour")
    save(wind.master, shared, Page(answer.text).form())
    assert (fresh(shared).title, fresh(shared).body) == ("B", f"Zero\n\n{TEXT}\n\nFour")


def test_history_shows_what_changed_and_brings_a_version_back(wind, shared):
    save(wind.ann, shared, form_of(wind.ann, shared), body="One\n\nThree")
    history = wind.bo.page(f"{shared.get_absolute_url()}history/").source
    assert '<del class="typed">Two</del>' in history
    save(wind.bo, shared, form_of(wind.bo, shared, re.search(r"\?from=[\w-]+", history)[0]))
    assert fresh(shared).body == TEXT


def test_players_see_no_version_from_before_they_could_edit(wind):
    page = props.page(wind, "Mayor", "He did it")
    wind.master.submit(f"{page.get_absolute_url()}edit/", body="Kind", audience="open")
    save(wind.master, page, form_of(wind.master, page), gm_part="Hush")
    history = wind.ann.page(f"{page.get_absolute_url()}history/")
    assert "did it" not in history.text
    assert history.source.count("tile revision") == 1
    hidden = page.versions.get(body="He did it").pk
    assert wind.ann.get(f"{page.get_absolute_url()}edit/?from={hidden}").status_code == 404


def test_saving_a_page_ends_its_draft(wind, shared):
    url = f"{shared.get_absolute_url()}edit/"
    editor = wind.ann.page(url)
    home = re.search(r'data-drafts-at="([^"]+)"', editor.source)[1]
    fields = editor.form().fields | {"body": "Unsent"}
    wind.ann.post(f"{home}draft/", fields | {"draft": f"page-{shared.pk}", "revision": "a1"})
    assert Draft.objects.get().text == "Unsent"
    wind.ann.post(url, fields | {"draft_revisions": "a1"})
    assert not Draft.objects.exists()


def test_a_link_finds_a_scene_by_its_title(wind):
    assert follow(wind.ann, wind, "The gate").headers["Location"] == wind.url


def test_a_secret_is_not_written_into_a_page_that_was_opened_meanwhile(wind):
    page = props.page(wind, "Plot", TEXT, audience="gms")
    stale = form_of(wind.master, page)
    wind.master.submit(f"{page.get_absolute_url()}edit/", audience="all")
    assert save(wind.master, page, stale, body="The mayor did it").status_code == 422
    assert fresh(page).body == TEXT


def test_a_page_is_not_opened_with_a_secret_that_was_written_meanwhile(wind):
    page = props.page(wind, "Plot", TEXT, audience="gms")
    stale = form_of(wind.master, page)
    save(wind.master, page, form_of(wind.master, page), body=f"{TEXT}\n\nThe mayor did it")
    answer = save(wind.master, page, stale, audience="all")
    assert "The mayor did it" in Page(answer.text).form().fields["body"][0]
    assert fresh(page).secret


def test_a_gm_hides_a_slip_from_the_players_history(wind, shared):
    for body in ("The mayor did it", TEXT):
        save(wind.master, shared, form_of(wind.master, shared), body=body)
    history = f"{shared.get_absolute_url()}history/"
    wind.master.submit(history, "hide")
    assert "mayor" not in wind.ann.page(history).text
    assert "mayor" in wind.master.page(history).text


def test_a_player_brings_back_a_picture_that_they_took_out(wind):
    body = props.shown(props.picture(wind))
    page = props.page(wind, "Coast", body, audience="open")
    save(wind.ann, page, form_of(wind.ann, page), body="Oops")
    assert save(wind.ann, page, form_of(wind.ann, page), body=body).status_code == 302


def test_a_form_with_presets_has_a_draft_of_its_own(wind, shared):
    queries = ("", f"?under={shared.pk}", "?title=Crypt")
    sources = (wind.master.page(f"{wind.home}pages/new/{query}").source for query in queries)
    assert len({re.search(r'data-draft="([^"]+)"', source)[1] for source in sources}) == 3
