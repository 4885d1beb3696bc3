"""A long text is rendered once, and not while its campaign is locked."""

import pytest
from django.db import connection

from games.accounts.actions.forgetting import erase_name
from games.markup import prose
from games.models import Page as WikiPage
from games.models import WorldText
from tests import props
from tests.caches import clear_caches
from tests.cast import fresh
from tests.markup.test_linear_time import INTRICATE
from tests.pages import Page

LONG = "\n".join(f"Line {number} of the lore." for number in range(200))


@pytest.fixture
def renders(monkeypatch):
    """For each rendering of a long text, whether an action's transaction was open."""
    seen, render, outside = [], prose._render, len(connection.atomic_blocks)

    def noting(text, *rest, **options):
        if len(text) >= len(LONG):
            seen.append("locked" if len(connection.atomic_blocks) > outside else "free")
        return render(text, *rest, **options)

    monkeypatch.setattr(prose, "_render", noting)
    return seen


def test_a_page_is_rendered_once_however_often_it_is_read(wind, renders):
    url = wind.master.submit(f"{wind.home}pages/new/", title="Lore", body=LONG)
    for person in (wind.ann, wind.master):
        clear_caches()
        assert "Line 199" in person.page(url).text
    assert renders == ["free"]


def test_a_players_edit_does_not_render_the_gms_part_under_the_lock(wind, renders):
    page = props.page(wind, "Log", "Short", gm_part=LONG, audience="open")
    clear_caches(), renders.clear()
    wind.ann.submit(f"{page.get_absolute_url()}edit/", body="Mine")
    assert (fresh(page).body, renders) == ("Mine", ["free"])


def test_erasing_a_name_renders_outside_the_lock(wind, renders):
    page = props.page(wind, "Log", f"{LONG} @ann")
    renders.clear()
    erase_name(wind.campaign, wind.ann.user)
    assert ("@ann" in wind.bo.page(page.get_absolute_url()).text, renders) == (False, ["free"])


def _prep(table, title, text):
    table.master.submit(url := f"{table.url}prep/", text=text)
    return url, "text"


def _edited(make):
    return lambda *given: (f"{make(*given).get_absolute_url()}edit/", "body")


KINDS = pytest.mark.parametrize("make", [_edited(props.page), _edited(props.handout), _prep])


def two_edits(table, make, first, second):
    url, field = make(table, "Lore", LONG)
    stale = table.master.page(url).form()
    table.master.submit(url, **{field: f"{first}\n{LONG}"})
    answer = table.master.send(stale, url, **{field: f"{LONG}\n{second}"})
    return answer, table.master.page(url).form().fields[field][0]


@KINDS
def test_two_edits_joined_are_rendered_outside_the_lock(wind, renders, make):
    prose.render_page(LONG)  # As the form that made it would have.
    answer, stored = two_edits(wind, make, "First", "Last")
    assert (answer.status_code, stored[:5], stored[-4:]) == (302, "First", "Last")
    assert set(renders) == {"free"}


@KINDS
def test_two_edits_that_are_too_long_when_joined_are_refused(wind, make):
    answer, stored = two_edits(wind, make, "a" * 30_000, "b" * 30_000)
    assert (answer.status_code, "b" * 30_000 in answer.text) == (422, True)
    assert "bbb" not in stored


def test_a_text_past_the_bound_is_refused_and_kept(wind):
    for url, form in ((f"{wind.home}pages/new/", ()), (wind.url, ("post",))):
        answer = Page(wind.master.attempt(url, *form, body=INTRICATE).text)
        assert "too much markup" in answer.text
        assert answer.form(*form).fields["body"] == [INTRICATE]


def test_hundreds_of_headings_make_no_table_of_contents(wind):
    page = wind.ann.page(props.page(wind, "Index", "# a\n" * 600).get_absolute_url())
    assert ("part-600" in page.by_id, 'href="#part-' in page.source) == (True, False)


def test_a_stored_page_past_the_bound_still_opens(wind):
    page = props.page(wind, "Old", "Text")
    WikiPage.objects.update(body=f"{INTRICATE}The end"), WorldText.objects.update(html=None)
    assert "The end" in wind.ann.page(page.get_absolute_url()).text
