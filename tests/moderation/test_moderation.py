import re

import pytest
from django.forms import Media

from games.forms.fields import TextBox
from games.models import Clue, LogRecord, Membership, Report, Roll, User
from tests.cast import PASSWORD, Person, fresh, left
from tests.pages import Page


def listing(row):
    return f"/admin/games/{row._meta.model_name}/"


def confirm(person, name, *rows, **values):
    url = listing(rows[0])
    asked = person.post(url, {"action": name, "_selected_action": [row.pk for row in rows]})
    return person.send(Page(asked.text).form("command"), url, **values)


def command(person, name, *rows, **values):
    assert confirm(person, name, *rows, **values).status_code == 302
    return person.page(listing(rows[0])).text


def test_only_those_who_run_a_campaign_get_in(wind):
    assert wind.master.get("/admin/").status_code == 200
    assert wind.ann.get("/admin/", follow=True).status_code == 403
    assert Person().get("/admin/", follow=True).redirect_chain[-1][0].startswith("/accounts/login/")


def test_the_queue_decides_in_bulk_with_a_reason_that_players_see(wind):
    urls = [
        player.submit(f"{wind.home}scenes/new/", title="Wish", place="P")
        for player in (wind.ann, wind.bo)
    ]
    bulk = wind.master.page("/admin/").form("ticked")
    wind.master.send(
        bulk, command="reject", reason="Not yet", row=[url.split("/")[2] for url in urls]
    )
    assert all("Not yet" in wind.ann.page(url).text for url in urls)
    assert "Nothing is waiting" in wind.master.page("/admin/").text
    assert wind.master.page("/admin/games/logrecord/?q=not+YET").text.count("Not yet") == 2


def test_a_reported_post_is_hidden_and_restored(wind):
    wind.post(wind.main, wind.anna, "Грубость")
    post = wind.last()
    wind.bo.submit(f"{wind.at(post)}report/", reason="Rude")
    wind.master.submit("/admin/", command="hide", reason="Be kind")
    assert Report.objects.get().settled
    assert "Грубость" not in wind.bo.page(wind.url).text
    assert "Be kind" in wind.ann.page(wind.url).text
    assert wind.ann.press(f"{wind.at(post)}visibility/", hide="0").status_code == 403
    assert "Грубость" in wind.master.page("/admin/games/entry/?q=ГРУБОСТИ").text
    command(wind.master, "restore", post)
    assert "Грубость" in wind.bo.page(wind.url).text


def test_muting_banning_and_handing_a_character_over(wind):
    member = Membership.objects.get(user=wind.ann.user)
    wind.start()
    command(wind.master, "mute", member, reason="Cool off")
    assert "Cool off" in wind.ann.attempt(wind.url, "post", body="But").text
    command(wind.master, "ban", member)
    assert wind.ann.get(wind.url).status_code == 404
    assert [part.hero for part in wind.scene_snapshot(wind.main).play.fight.parts] == [
        wind.boris.pk
    ]
    wind.master.submit(f"{wind.home}members/", "invite")
    assert "banned" in wind.ann.attempt(wind.campaign.invites.get().get_absolute_url(), "join").text
    command(wind.master, "hand_over", wind.anna, player=wind.bo.user.pk)
    assert fresh(wind.anna).player == wind.bo.user


def test_corrections_obey_the_rules_and_are_logged(wind, dice):
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    assert "rolls owed first" in command(wind.master, "close", wind.main)
    command(wind.master, "heal", wind.anna, reason="A potion")
    command(wind.master, "revive", wind.anna)
    command(wind.master, "rewind", wind.main, reason="Oops")
    command(wind.master, "correct", wind.anna, amount=0)
    assert fresh(wind.anna).status == "retired"
    assert "The conflict is lost" in wind.bo.page(wind.url).text
    assert list(LogRecord.objects.order_by("pk").values_list("deed", "reason"))[-4:] == [
        ("heal", "A potion"),
        ("revive", ""),
        ("rewind", "Oops"),
        ("correct", ""),
    ]


def test_a_check_is_rewound_and_a_conflict_called_off(enigma, dice):
    enigma.move(enigma.main, None, "call", heroes=(enigma.anna.pk,), skill="Sword")
    dice.queue([1, 1, 1])
    enigma.move(enigma.main, enigma.anna, "roll", effort=1)
    command(enigma.master, "rewind", enigma.main, reason="Too hasty")
    assert left(enigma.anna, "effort") == 3
    assert enigma.ann.page(enigma.url).has_form("roll")
    enigma.start()
    command(enigma.master, "call_off", enigma.main)
    assert fresh(enigma.anna).conflict_in is None


def test_a_sheet_is_edited_inline_through_the_same_action(wind):
    url = f"/admin/games/character/{wind.anna.pk}/change/"
    form = wind.master.page(url).form("row")
    assert wind.master.send(form, url, **{"skills-0-rating": 10}).status_code == 422
    changes = {
        "skills-0-rating": 8,
        "skills-1-DELETE": "on",
        "knowledge-1-name": "Law",
        "reason": "Trained",
    }
    assert wind.master.send(form, url, **changes).status_code == 302
    assert [(skill.name, skill.rating) for skill in wind.anna.skills.all()] == [("Sword", 8)]
    assert "+ Law Knowledge" in wind.ann.page(wind.anna.get_absolute_url()).text


def test_a_clue_is_prepared_and_changed(wind):
    wind.master.submit(
        "/admin/games/clue/add/", scene=wind.main.pk, text="Ash", found_by="Law, History"
    )
    url = f"/admin/games/clue/{Clue.objects.get().pk}/change/"
    wind.master.send(wind.master.page(url).form("row"), url, text="Soot")
    assert (Clue.objects.get().text, Clue.objects.get().found_by) == ("Soot", ["Law", "History"])


def test_the_owner_opens_a_campaign_by_a_logged_step_and_still_cannot_touch_a_roll(wind):
    owner = Person("owner", is_superuser=True)
    wind.master.submit(
        wind.url, "post", body="Hush", whisper_to=wind.ann.user.pk, roll="d6", roll_label="x"
    )
    assert "This field is required" in confirm(owner, "oversee", wind.campaign).text
    assert "Hush" not in owner.page("/admin/games/entry/").text
    command(owner, "oversee", wind.campaign, reason="A complaint")
    assert "Hush" in owner.page("/admin/games/entry/").text
    assert owner.get(wind.url).status_code == 404
    assert "A complaint" in wind.master.page("/admin/games/logrecord/").text
    roll = f"/admin/games/roll/{Roll.objects.get().pk}"
    assert [
        owner.post(f"{roll}/{verb}/", {"post": "yes"}).status_code for verb in ("change", "delete")
    ] == [403, 403]


@pytest.mark.django_db
def test_the_owner_manages_accounts_without_email():
    owner = Person("owner", is_superuser=True)
    owner.submit("/admin/games/user/add/", username="Алёна", password1=PASSWORD, password2=PASSWORD)
    url = f"/admin/games/user/{User.objects.get(username='Алёна').pk}"
    owner.submit(f"{url}/password/", password1="another long one", password2="another long one")
    Person().submit("/accounts/login/", login="алена", password="another long one")
    assert "Алёна" in owner.page("/admin/games/user/?q=АЛЕНА").text
    owner.submit(f"{url}/password/", **{"usable_password": "false", "unset-password": ""})
    assert not User.objects.get(username="Алёна").has_usable_password()
    owner.submit(f"{url}/delete/")
    assert User.objects.count() == 1


def test_the_log_says_from_whom_to_whom_until_an_account_is_deleted(wind):
    command(wind.master, "hand_over", wind.anna, player=wind.bo.user.pk)
    assert "Anna: @ann → @bo" in wind.master.page("/admin/games/logrecord/").text
    wind.ann.submit("/me/delete/", password=PASSWORD)
    assert "Anna: @… → @bo" in wind.master.page("/admin/games/logrecord/").text


def test_a_rewind_asks_for_its_reason_on_its_own_form(enigma, dice):
    enigma.move(enigma.main, None, "call", heroes=(enigma.anna.pk,), skill="Sword")
    dice.queue([1, 1])
    enigma.move(enigma.main, enigma.anna, "roll")
    again = Page(confirm(enigma.master, "rewind", enigma.main).text)
    assert "This field is required" in again.text
    enigma.master.send(again.form("command"), listing(enigma.main), reason="Too hasty")
    assert enigma.last(kind="roll").struck


def test_every_link_on_a_rows_page_opens_for_a_gm(wind):
    wind.post(wind.main, wind.anna, "Rude")
    wind.bo.submit(f"{wind.at(wind.last())}report/", reason="So rude")
    for row in (wind.last(kind="post"), Report.objects.get(), wind.anna, wind.member(wind.ann)):
        page = wind.master.page(f"{listing(row)}{row.pk}/change/")
        assert re.search(r"\b(ann|bo)\b", page.text)
        for address in set(re.findall(r'href="(/admin/[^"]*)"', page.source)):
            assert wind.master.get(address).status_code == 200, address


def test_a_rows_page_links_the_scripts_that_its_form_asks_for(wind, monkeypatch):
    monkeypatch.setattr(TextBox, "media", Media(js=["https://example.org/widget.js"]))
    page = wind.master.page(f"/admin/games/character/{wind.anna.pk}/change/")
    assert '<script src="https://example.org/widget.js"' in page.source
