"""A stale page decides nothing that it did not show, and its sender keeps what they typed."""

import pytest

from games.models import Character, Roll, Scene
from games.moderation.actions import moderation
from tests import pages
from tests.cast import Person, fresh, wound, wounds


def refused(response, *changes):
    """The page that says what has changed."""
    page = pages.Page(response.text)
    assert response.status_code == 422
    assert [change for change in changes if change not in page.text] == []
    return page


def status(title):
    return Scene.objects.get(title=title).status


def test_approving_a_sheet_that_changed_shows_the_change_and_keeps_the_reason(wind):
    url = wind.send_sheet()
    form = wind.master.page(url).form("decide")
    wind.ann.submit(f"{url}edit/", "sheet", gear="A dragon")
    again = refused(wind.master.send(form, agree="1", reason="Nice"), "Gear: A dragon")
    assert Character.objects.get(name="Vi").status == "submitted"
    assert wind.master.send(again.form("decide"), agree="1").status_code == 302
    assert Character.objects.get(name="Vi").verdict == "Nice"


def test_the_queue_does_not_approve_a_sheet_that_changed(wind):
    url = wind.send_sheet()
    form = wind.master.page("/admin/").form()
    wind.ann.submit(f"{url}edit/", "sheet", gear="A dragon")
    again = pages.Page(wind.master.send(form, command="approve", reason="Nice").text)
    assert "Gear: A dragon" in again.text
    assert Character.objects.get(name="Vi").status == "submitted"
    wind.master.send(again.form(), command="approve")
    assert Character.objects.get(name="Vi").verdict == "Nice"


def test_the_queue_says_that_an_item_is_already_decided(wind):
    url = wind.send_sheet()
    form = wind.master.page("/admin/").form()
    wind.master.submit(url, "decide", agree="1")
    wind.master.send(form, command="return")
    assert "dealt with that already" in wind.master.page("/admin/").text


def test_an_application_that_changed_is_not_approved(wind):
    url = wind.apply()
    form = wind.master.page(url).form("decide")
    wind.ann.submit(f"{url}edit/", risk="None at all")
    refused(wind.master.send(form, verdict="open"), "Risk: None at all")
    assert status("Wish") == "applied"


def test_a_request_to_join_that_changed_is_not_approved(wind):
    wind.master.configure(wind.home, public="on")
    wind.outsider.submit(f"{wind.home}ask/", message="Hello")
    form = wind.master.page(f"{wind.home}members/").form()
    wind.outsider.submit(f"{wind.home}ask/", message="On my own terms")
    again = refused(wind.master.send(form, agree="1"), "On my own terms")
    assert wind.master.send(again.form("again"), form.action).status_code == 302


def test_a_report_is_not_dismissed_once_its_post_has_changed(wind):
    wind.post(wind.main, wind.anna, "Mild")
    wind.run_action(wind.bo.user, moderation.report_post, wind.last(), "Rude")
    form = wind.master.page("/admin/").form()
    wind.ann.submit(f"{wind.at(wind.last())}edit/", "edit", body="Vile")
    assert "Text: Vile" in pages.Page(wind.master.send(form, command="dismiss").text).text


def test_two_gms_do_not_both_heal_one_wound(wind):
    for _ in range(2):
        wound(wind.anna)
    url = "/admin/games/character/"
    confirm = wind.master.post(url, {"action": "heal", "_selected_action": wind.anna.pk})
    wind.command("heal", wind.anna)
    assert "Wounds: 1" in wind.master.send(pages.Page(confirm.text).form("command"), url).text
    assert wounds(wind.anna).count() == 1


def test_a_check_is_not_agreed_with_a_helper_who_has_since_refused(enigma):
    enigma.ann.submit(enigma.opened("propose", enigma.anna), "propose", helpers=[enigma.boris.pk])
    form = enigma.master.page(enigma.url).form("agree")
    enigma.bo.submit(enigma.url, "help", answer="no")
    refused(enigma.master.send(form), "Helping: —")


def test_a_talent_is_not_confirmed_for_a_roll_that_the_page_did_not_show(enigma):
    enigma.ann.submit(enigma.opened("use_talent", enigma.anna), "use_talent")
    form = enigma.master.page(enigma.url).form("confirm_talent")
    enigma.ann.submit(enigma.opened("propose", enigma.anna), "propose", text="Rob the bank")
    refused(enigma.master.send(form, agree="1"), "Its dice are for: Rob the bank")


def test_a_roll_is_not_made_from_a_sheet_that_has_changed(wind):
    wind.start()
    wind.declare()
    form = wind.ann.page(wind.url).form("roll")
    wind.master.submit(f"/characters/{wind.anna.pk}/edit/", "sheet", **{"skills-0-rating": 1})
    refused(wind.ann.send(form), "Sword 1 ×3")
    assert not Roll.objects.exists()


def test_terms_from_another_device_are_not_undone(wind):
    wind.start(need=3)
    form = wind.master.page(wind.opened("terms")).form("terms")
    wind.master.submit(wind.opened("terms"), "terms", need=7)
    again = refused(wind.master.send(form, stake=2), "Successes needed: 7")
    assert wind.master.send(again.form("terms")).status_code == 302
    assert "need 7 · stake 2" in wind.ann.page(wind.url).text


def test_a_lock_does_not_drop_a_question_that_it_did_not_show(wind):
    wind.start()
    form = wind.master.page(wind.url).form("lock")
    wind.ask(wind.anna)
    refused(wind.master.send(form), "Anna: How wide is it?")


def test_a_narration_does_not_pay_a_debt_that_it_did_not_show(wind, dice):
    wind.start(heroes=[wind.anna])
    dice.queue([7, 8, 9], [7, 8])
    wind.declare(wind.anna, at_lock=True)
    form = wind.ann.page(wind.url).form("narrate")
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    again = refused(wind.ann.send(form, body="I slip"), "the wound")
    assert again.form("narrate").fields["body"] == ["I slip"]


def test_two_settings_tabs_undo_nothing_of_each_other(wind):
    url = f"{wind.home}settings/"
    first = wind.master.page(url).form()
    wind.master.configure(wind.home, rule_stacking="True", limit_points=20)
    assert wind.master.send(first, url, title="Epic").status_code == 302
    campaign = fresh(wind.campaign)
    assert (campaign.title, campaign.rule_settings["stacking"]) == ("Epic", True)
    assert campaign.limits["points"] == 20
    assert "Skill points in all, at most: 20" in wind.master.page(wind.home).text


@pytest.fixture
def edited(wind, request):
    """The address of an edit form, two of its fields, and who sends it."""
    wind.post(wind.main, None, "First")
    return {
        "clue": lambda: (f"/clues/{wind.prepare('First').pk}/edit/", "text", "spot"),
        "post": lambda: (f"{wind.at(wind.last())}edit/", "body", "ooc"),
        "scene": lambda: (f"{wind.url}edit/", "goal", "place"),
        "sheet": lambda: (f"/characters/{wind.anna.pk}/edit/", "biography", "gear"),
        "settings": lambda: (f"{wind.home}settings/", "description", "title"),
    }[request.param]()


@pytest.mark.parametrize("edited", ["clue", "post", "scene", "sheet", "settings"], indirect=True)
def test_two_edits_of_one_field_clash_and_lose_nothing(wind, edited):
    url, field, other = edited
    form = wind.master.page(url).form()
    wind.master.submit(url, **{field: "Theirs", other: "Also theirs"})
    again = refused(wind.master.send(form, url, **{field: "Mine"}), ": Theirs", ": Also theirs")
    assert wind.master.send(again.form(), url).status_code == 302
    saved = wind.master.page(url).form().fields
    assert (saved[field], saved[other]) == (["Mine"], ["Also theirs"])


def test_two_profile_tabs_undo_nothing_of_each_other(db):
    ann = Person("ann")
    first = ann.page("/me/").form()
    ann.submit("/me/", time_zone="Asia/Omsk")
    ann.send(first, "/me/", notify_posts="on")
    assert (fresh(ann.user).time_zone, fresh(ann.user).notify_posts) == ("Asia/Omsk", True)


def test_the_reason_for_returning_an_application_does_not_come_back_as_a_draft(wind):
    url = wind.apply()
    form = wind.master.page(url).form("decide")
    typed = form.fields | {"reason": "Too grim", "revision": "a1"}
    assert wind.master.save_draft(url, "decide-0", **typed).status_code == 200
    wind.master.send(form, verdict="return", reason="Too grim", draft_revisions="a1")
    wind.ann.submit(f"{url}edit/")
    assert wind.master.page(url).form("decide").fields["reason"] == [""]


def test_an_application_edited_during_its_approval_gives_the_text_back(wind):
    url = wind.apply()
    form = wind.ann.page(f"{url}edit/").form()
    wind.master.submit(url, "decide", verdict="open")
    again = refused(wind.ann.send(form, f"{url}edit/", goal="Long thought"), "decided meanwhile")
    assert again.form().fields["goal"] == ["Long thought"]


def test_gear_changed_during_a_sheets_approval_is_saved(wind):
    url = wind.send_sheet()
    form = wind.ann.page(f"{url}edit/").form("sheet")
    wind.master.submit(url, "decide", agree="1")
    assert wind.ann.send(form, f"{url}edit/", gear="A rope").status_code == 302
    assert Character.objects.get(name="Vi").gear == "A rope"


def test_numbers_changed_during_its_approval_are_named_and_the_rest_can_be_saved(wind):
    url = wind.send_sheet()
    form = wind.ann.page(f"{url}edit/").form("sheet")
    wind.master.submit(url, "decide", agree="1")
    response = wind.ann.send(form, f"{url}edit/", gear="A rope", **{"skills-0-rating": 7})
    again = refused(response, "Swordplay 7")
    assert wind.ann.send(again.form("sheet"), f"{url}edit/").status_code == 302
    assert Character.objects.get(name="Vi").gear == "A rope"


def test_a_search_that_another_gm_has_answered_gives_the_text_back(enigma):
    enigma.examine()
    form = enigma.master.page(enigma.url).form("inquiry")
    enigma.master.submit(enigma.url, "inquiry", agree="1", text="Dust")
    refused(enigma.master.send(form, agree="1", text="Cobwebs"), "dealt with that", "Cobwebs")


def test_an_answer_does_not_give_a_clue_that_has_been_rewritten(enigma):
    clue = enigma.prepare("The ring", ask_first="on")
    enigma.examine()
    form = enigma.master.page(enigma.url).form("inquiry")
    enigma.master.submit(f"/clues/{clue.pk}/edit/", text="The murderer")
    refused(enigma.master.send(form, agree="1"), "Clue: The murderer")


@pytest.mark.parametrize("returned", ["sheet", "application"])
def test_a_form_from_before_a_return_does_not_undo_it(wind, returned):
    url = wind.send_sheet() if returned == "sheet" else wind.apply()
    form = wind.ann.page(f"{url}edit/").form()
    wind.master.submit(url, "decide", agree="0", verdict="return", reason="Less steel")
    again = refused(wind.ann.send(form, f"{url}edit/"), "Returned for changes", "Less steel")
    assert wind.ann.send(again.form(), f"{url}edit/").status_code == 302


def test_sending_again_keeps_a_lead_named_on_another_device(enigma):
    enigma.start()
    form = enigma.master.page(enigma.opened("terms")).form("terms")
    enigma.master.submit(enigma.opened("terms"), "terms", lead=enigma.boris.pk)
    again = refused(enigma.master.send(form, gear=1), "Who leads: Boris")
    assert again.form("terms").fields["lead"] == [str(enigma.boris.pk)]


def test_sending_again_keeps_an_order_given_on_another_device(wind):
    wind.start()
    wind.declare(wind.anna, repeat="roll:Sword")
    form = wind.ann.page(wind.url).form("declare")
    wind.ann.submit(wind.url, "declare", repeat="stop")
    again = refused(wind.ann.send(form, intention="Pull"), "Standing orders: stop")
    assert again.form("declare").fields["repeat"] == ["stop"]
