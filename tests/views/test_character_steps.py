"""Making a character a step at a time, as a browser without JavaScript does."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from games.models import Character
from tests.cast import Table
from tests.pages import Page
from tests.pictures import encoded

Status = Character.Status
SWORD = {"skills-0-name": "Sword", "skills-0-rating": "6"}
TOO_MANY_POINTS = {
    f"skills-{row}-{field}": value
    for row in range(5)
    for field, value in (("name", f"Skill {row}"), ("rating", "7"))
}


def new(table):
    return f"{table.home}characters/new/"


def begin(table, step="skills", **typed):
    return table.ann.submit(new(table), "sheet", name="Vi", go=step, **typed)


def vi():
    return Character.objects.get(name="Vi")


def shown_parts(page):
    sections = page.source.split('data-part="')[1:]
    return [part.split('"')[0] for part in sections if "hidden" not in part.split(">")[0]]


def test_the_first_step_shows_only_who_they_are(wind):
    page = wind.ann.page(new(wind))
    assert shown_parts(page) == ["name"]
    assert "step 1 of 6" in page.text


def test_a_game_with_no_skills_has_fewer_steps(db):
    table = Table("freeform")
    page = table.ann.page(begin(table, "story"))
    assert shown_parts(page) == ["story"]
    assert "step 2 of 4" in page.text


def test_every_step_reaches_the_sheet_that_is_sent(wind):
    url = begin(wind, appearance="Tall", colour="plum")
    url = wind.ann.submit(url, "sheet", go="knowledge", **SWORD)
    url = wind.ann.submit(url, "sheet", go="talents", known="Law", other="Bees")
    url = wind.ann.submit(url, "sheet", go="story", **{"talents-0-name": "Luck"})
    url = wind.ann.submit(url, "sheet", go="review", secret="A spy")
    assert wind.ann.submit(url, "sheet") == vi().get_absolute_url()
    made = vi()
    assert (made.status, made.colour) == (Status.SUBMITTED, "plum")
    assert (made.appearance, made.secret) == ("Tall", "A spy")
    assert list(made.skills.values_list("name", "rating")) == [("Sword", 6)]
    assert {field.name for field in made.knowledge.all()} == {"Law", "Bees"}
    assert made.talents.get().name == "Luck"


def test_the_gm_knows_nothing_of_a_draft(wind):
    begin(wind)
    assert wind.master.get(vi().get_absolute_url()).status_code == 404
    assert "Vi" not in wind.master.page(wind.home).text.split()
    assert "Approve a sheet" not in wind.master.page("/inbox/").text


def test_going_back_saves_the_step_even_over_a_limit(wind):
    url = wind.ann.submit(begin(wind), "sheet", go="name", **TOO_MANY_POINTS)
    assert shown_parts(wind.ann.page(url)) == ["name"]
    assert vi().skills.count() == 5


def test_a_limit_is_named_at_its_own_step_with_the_typing_kept(wind):
    refused = wind.ann.attempt(begin(wind), "sheet", go="knowledge", **TOO_MANY_POINTS)
    page = Page(refused.text)
    assert (refused.status_code, shown_parts(page)) == (422, ["skills"])
    assert "Points spent: 35 of 30" in page.text
    assert page.form("sheet").fields["skills-4-name"] == ["Skill 4"]


def test_a_refused_step_can_be_mended(wind):
    url = begin(wind)
    refused = Page(wind.ann.attempt(url, "sheet", go="knowledge", **TOO_MANY_POINTS).text)
    cleared = {f"skills-{row}-name": "" for row in range(1, 5)}
    mended = wind.ann.send(refused.form("sheet"), url, go="knowledge", **cleared)
    assert mended.headers["Location"].endswith("?step=knowledge")
    assert vi().skills.get().name == "Skill 0"


def test_skipping_to_the_end_skips_no_limit(wind):
    refused = wind.ann.attempt(begin(wind, "review"), "sheet")
    assert "at least one skill" in refused.text
    assert vi().status == Status.DRAFT


def test_the_sample_fills_what_was_left_empty(wind):
    url = wind.ann.submit(begin(wind), "sheet", sample="1", **SWORD)
    assert shown_parts(wind.ann.page(url)) == ["skills"]
    assert {"Sword", "Tracking"} <= {skill.name for skill in vi().skills.all()}


def test_the_first_step_sent_twice_makes_one_draft(wind):
    form = wind.ann.page(new(wind)).form("sheet")
    wind.ann.send(form, new(wind), name="Vy", go="skills")
    wind.ann.send(form, new(wind), name="Vi", go="skills")
    assert Character.objects.get(status=Status.DRAFT).name == "Vi"


def test_the_first_address_leads_back_to_the_draft_until_it_is_put_aside(wind):
    begin(wind)
    first_step = wind.ann.get(new(wind)).headers["Location"]
    wind.ann.submit(first_step, "sheet", draft="1")
    assert wind.ann.page(new(wind)).form("sheet").fields["name"] == [""]


def test_the_campaigns_page_offers_to_finish_a_draft(wind):
    first_step = begin(wind, "name")
    assert f'href="{first_step}"' in wind.ann.page(wind.home).source


def test_a_step_left_open_adds_to_a_sheet_that_was_sent_and_does_not_take_it_back(wind):
    story = begin(wind, "story")
    stale = wind.ann.page(story).form("sheet")
    wind.ann.submit(story, "sheet", **SWORD)
    wind.ann.send(stale, story, go="review", biography="Born at sea")
    assert (vi().status, vi().skills.count()) == (Status.SUBMITTED, 1)
    assert vi().biography == "Born at sea"


def test_a_gm_goes_through_the_steps_unlimited_and_needs_no_approval(wind):
    url = wind.master.submit(new(wind), "sheet", name="Vi", go="name")
    url = wind.master.submit(url, "sheet", go="skills")
    wind.master.submit(wind.master.submit(url, "sheet", go="review", **TOO_MANY_POINTS), "sheet")
    assert (vi().status, vi().skills.count()) == (Status.APPROVED, 5)


def test_a_portrait_from_the_first_step_stays(wind, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    picture = SimpleUploadedFile("vi.png", encoded(Image.new("RGB", (9, 9)), "PNG"))
    url = wind.ann.submit(begin(wind, "name", upload=picture), "sheet", go="skills")
    wind.ann.submit(url, "sheet", **SWORD)
    assert vi().portrait


def test_a_step_left_open_undoes_no_other_step(wind):
    story = begin(wind, "story")
    stale = wind.ann.page(story).form("sheet")
    wind.ann.submit(
        story.replace("story", "skills"), "sheet", go="name", appearance="Tall", **SWORD
    )
    wind.ann.send(stale, story, go="review", biography="Born at sea")
    assert (vi().biography, vi().appearance, vi().skills.count()) == ("Born at sea", "Tall", 1)


def test_the_whole_sheet_can_be_sent_from_the_first_step(wind):
    wind.ann.submit(new(wind), "sheet", name="Vi", **SWORD)
    assert (vi().status, vi().skills.count()) == (Status.SUBMITTED, 1)


@pytest.mark.parametrize("step", ["", "nowhere"])
def test_a_draft_with_no_known_step_is_shown_whole(wind, step):
    begin(wind)
    page = wind.ann.page(f"{vi().get_absolute_url()}edit/?step={step}")
    assert shown_parts(page) == ["name", "skills", "knowledge", "talents", "story"]


def test_a_step_left_open_erases_nothing_typed_on_another_device(wind):
    story = begin(wind, "story")
    stale = wind.ann.page(story).form("sheet")
    wind.ann.submit(story, "sheet", biography="Born at sea", go="review")
    wind.ann.send(stale, story, go="review")
    clash = wind.ann.send(stale, story, go="review", biography="Born ashore")
    assert vi().biography == "Born at sea"
    assert Page(clash.text).form("sheet").fields["biography"] == ["Born ashore"]
