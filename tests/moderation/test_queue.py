"""The queue shows all of what is being judged."""

from games.actions.scene import post_edits
from games.actions.scene.post_texts import Text
from games.models import Character
from tests import props


def queue(table):
    return table.master.page("/admin/")


def test_a_reported_post_comes_whole_with_its_remark_and_its_pictures(wind):
    picture = props.picture(wind, wind.ann.user)
    body = f"{'Well. ' * 200} The end. {props.shown(picture)}"
    wind.post(wind.main, wind.anna, body, ooc="You fool", gm_note="And you too")
    wind.bo.submit(f"{wind.at(wind.last())}report/", reason="Rude")
    page = queue(wind)
    assert [words in page.text for words in ("The end.", "You fool", "And you too")] == [True] * 3
    assert f'<img src="{picture.get_absolute_url()}"' in page.source


def test_a_post_that_was_mended_after_its_report_is_shown_as_it_was_too(wind):
    def rewrite(text):
        edited = Text.render(wind.campaign, text)
        wind.run_action(wind.ann.user, post_edits.edit_post, wind.last(kind="post"), edited)

    wind.post(wind.main, wind.anna, "A first try")
    rewrite("You fool")
    wind.bo.submit(f"{wind.at(wind.last())}report/", reason="Rude")
    assert "As it was reported" not in queue(wind).text
    rewrite("My friend")
    text = queue(wind).text
    assert text.index("You fool") < text.index("As it now stands") < text.index("My friend")
    assert "A first try" not in text


def test_a_sheet_comes_with_its_story_and_once_resent_with_what_changed(enigma):
    story = {"biography": "Born at sea", "secret": "A spy", "scars": "One thumb", "gear": "A rope"}
    sheet = enigma.ann.submit_sample(enigma.home, name="Vi", **story)
    assert all(words in queue(enigma).text for words in story.values())
    assert "Since it was returned" not in queue(enigma).text
    enigma.master.submit("/admin/", command="return", reason="Too strong")
    skill = Character.objects.get(name="Vi").skills.first()
    changes = {"skills-0-rating": skill.rating - 1, "gear": "A lamp"}
    enigma.ann.submit(f"{sheet}edit/", "sheet", **changes)
    since = queue(enigma).text.partition("Since it was returned")[2].partition(f"{skill.name} ")
    assert since[0] == " The GM: Too strong Gear: A rope → A lamp "
    assert since[2].startswith(f"{skill.rating} → {skill.rating - 1}")
    enigma.master.submit("/admin/", command="return")
    enigma.ann.submit(f"{sheet}edit/", "sheet")
    assert "Nothing has changed." in queue(enigma).text
