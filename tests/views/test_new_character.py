"""Making a character, as a browser without JavaScript does."""

import re

from games.models import Character
from tests.pages import Page

Status = Character.Status
SWORD = {"skills-0-name": "Sword", "skills-0-rating": "6"}
TOO_MANY_POINTS = {
    f"skills-{row}-{field}": value
    for row in range(5)
    for field, value in (("name", f"Skill {row}"), ("rating", "7"))
}


def new(table):
    return f"{table.home}characters/new/"


def vi():
    return Character.objects.get(name="Vi")


def folded(page):
    return re.findall(r'<details class="tucked">\s*<summary>(.*?)</summary>', page.source)


def test_one_page_sends_the_whole_sheet(wind):
    assert folded(wind.ann.page(new(wind))) == ["Talents", "Portrait and story"]
    typed = {"appearance": "Tall", "colour": "plum", "secret": "A spy", "talents-0-name": "Luck"}
    wind.ann.submit(new(wind), "sheet", name="Vi", known="Law", other="Bees", **typed, **SWORD)
    made = vi()
    assert (made.status, made.colour) == (Status.SUBMITTED, "plum")
    assert (made.appearance, made.secret) == ("Tall", "A spy")
    assert list(made.skills.values_list("name", "rating")) == [("Sword", 6)]
    assert {field.name for field in made.knowledge.all()} == {"Law", "Bees"}
    assert made.talents.get().name == "Luck"


def test_a_fault_in_a_folded_part_unfolds_it(wind):
    nameless = {"talents-0-text": "Flies"}
    refused = Page(wind.ann.attempt(new(wind), "sheet", name="Vi", **SWORD, **nameless).text)
    assert folded(refused) == ["Portrait and story"]
    assert "Give the talent a name" in refused.text


def test_a_draft_may_pass_the_limits_and_the_gm_knows_nothing_of_it(wind):
    wind.ann.submit(new(wind), "sheet", name="Vi", draft="1", **TOO_MANY_POINTS)
    assert wind.master.get(vi().get_absolute_url()).status_code == 404
    assert "Vi" not in wind.master.page(wind.home).text.split()
    assert "Approve a sheet" not in wind.master.page("/inbox/").text
    edit = f"{vi().get_absolute_url()}edit/"
    assert f'href="{edit}"' in wind.ann.page(wind.home).source
    assert wind.ann.attempt(edit, "sheet").status_code == 422


def test_a_sheet_over_a_limit_comes_back_with_its_typing_and_can_be_mended(wind):
    refused = Page(wind.ann.attempt(new(wind), "sheet", name="Vi", **TOO_MANY_POINTS).text)
    assert "Points spent: 35 of 30" in refused.text
    cleared = {f"skills-{row}-name": "" for row in range(1, 5)}
    assert wind.ann.send(refused.form("sheet"), **cleared).status_code == 302
    assert vi().skills.get().name == "Skill 0"


def test_a_sheet_needs_a_skill(wind):
    assert "at least one skill" in wind.ann.attempt(new(wind), "sheet", name="Vi").text


def test_the_sample_fills_what_was_left_empty_and_saves_nothing(wind):
    form = Page(wind.ann.attempt(new(wind), "sheet", sample="1", **SWORD).text).form("sheet")
    assert wind.campaign.characters.count() == 2
    wind.ann.send(form, name="Vi")
    assert {"Sword", "Tracking"} <= {skill.name for skill in vi().skills.all()}


def test_a_sheet_sent_twice_makes_one_character(wind):
    form = wind.ann.page(new(wind)).form("sheet")
    assert [wind.ann.send(form, name="Vi", **SWORD).status_code for _ in range(2)] == [302, 302]
    assert vi().status == Status.SUBMITTED


def test_a_gm_is_unlimited_and_needs_no_approval(wind):
    wind.master.submit(new(wind), "sheet", name="Vi", **TOO_MANY_POINTS)
    assert (vi().status, vi().skills.count()) == (Status.APPROVED, 5)


def test_a_tab_left_open_adds_to_a_sheet_that_was_sent(wind):
    edit = wind.ann.submit(new(wind), "sheet", name="Vi", draft="1") + "edit/"
    stale = wind.ann.page(edit).form("sheet")
    wind.ann.submit(edit, "sheet", **SWORD)
    wind.ann.send(stale, biography="Born at sea")
    assert (vi().status, vi().skills.count()) == (Status.SUBMITTED, 1)
    assert vi().biography == "Born at sea"


def test_a_tab_left_open_does_not_take_back_a_sheet_that_was_sent(wind):
    edit = wind.ann.submit(new(wind), "sheet", name="Vi", draft="1") + "edit/"
    stale = wind.ann.page(edit).form("sheet")
    wind.ann.submit(edit, "sheet", **SWORD)
    assert wind.ann.send(stale, draft="1").status_code == 422
    assert vi().status == Status.SUBMITTED


def test_sending_a_form_that_was_saved_as_a_draft_is_not_taken_for_a_repeat(wind):
    edit = wind.ann.submit(new(wind), "sheet", name="Vi", draft="1", **SWORD) + "edit/"
    gone_back_to = wind.ann.page(edit).form("sheet")
    wind.ann.send(gone_back_to, draft="1")
    refused = wind.ann.send(gone_back_to)
    assert (refused.status_code, vi().status) == (422, Status.DRAFT)
    assert "Send it again" in refused.text
    wind.ann.send(Page(refused.text).form("sheet"))
    assert vi().status == Status.SUBMITTED


def test_an_autosave_that_comes_after_save_as_a_draft_leaves_no_unsent_text(wind):
    page = wind.ann.page(new(wind))
    name, home = re.search(r'data-draft="(.+?)"\s+data-drafts-at="(.+?)"', page.source).groups()
    (form := page.form("sheet")).fields |= {"name": "Vi", "biography": "Born at sea"}
    wind.ann.send(form, draft="1")
    about = {"draft": name, "revision": "a1", "after_send": "1"}
    late = wind.ann.post(f"{home}draft/", form.fields | about)
    assert (late.status_code, late.json()) == (410, {"sent_as_is": True})


def test_the_gm_sees_what_a_sheet_has_taken(wind):
    sheet = wind.ann.submit(new(wind), "sheet", name="Vi", **SWORD)
    assert "Points spent: 6 / 30 · Knowledge: 0 / 3" in wind.master.page(sheet).text
