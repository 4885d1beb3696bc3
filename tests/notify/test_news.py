"""News arrives, says who and why, goes out by the chosen channels, and clears when read."""

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from games.models import User
from games.moderation.actions import moderation
from games.notify import queue
from tests.options import turn_on_mail
from tests.pages import Page


def inbox(person):
    return person.page("/inbox/")


@pytest.fixture
def approved(wind):
    url = wind.send_sheet()
    wind.master.submit(url, "decide", agree="1", reason="Welcome aboard")
    return url


@pytest.fixture
def mailed(wind, settings):
    turn_on_mail(settings)
    User.objects.filter(username="ann").update(email="ann@example.org")
    EmailAddress.objects.create(user=wind.ann.user, email="ann@example.org", verified=True)


def test_news_says_what_why_and_who_and_is_counted(wind, approved):
    text = inbox(wind.ann).text
    assert "The sheet of Vi is approved. Welcome aboard gm · Saga" in text
    assert text.startswith("(1)")


def test_following_its_link_clears_it(wind, approved):
    link = inbox(wind.ann).source.partition('href="/news/')[2].partition('"')[0]
    assert wind.bo.get(f"/news/{link}").status_code == 404
    assert wind.ann.get(f"/news/{link}").headers["Location"] == approved
    assert "News" not in inbox(wind.ann).text


def test_marking_as_read_spares_news_that_the_page_did_not_show(wind, approved):
    form = inbox(wind.ann).form("clear_news")
    wind.command("mute", wind.member(wind.ann))
    wind.ann.send(form)
    text = inbox(wind.ann).text
    assert ("is approved" in text, "has muted you" in text) == (False, True)


def test_reading_an_answer_in_its_scene_clears_its_news(wind):
    wind.start()
    wind.ask(wind.anna)
    wind.master.submit(wind.url, "answer", text="Four metres")
    assert "Four metres" in inbox(wind.ann).text
    wind.ann.page(wind.url)
    assert "Four metres" not in inbox(wind.ann).text


def test_news_follows_a_change_of_name(wind, approved):
    wind.ann.submit(f"{approved}edit/", "sheet", name="Viola")
    assert "The sheet of Viola is approved" in inbox(wind.ann).text


def test_news_goes_out_by_mail(wind, mailed, approved):
    queue.deliver("email")
    [letter] = mail.outbox
    assert letter.subject == "News: Saga"
    assert letter.body.startswith("The sheet of Vi is approved.\nWelcome aboard\ngm\n\nhttp")


def test_news_that_has_been_read_is_not_mailed(wind, mailed, approved):
    wind.ann.submit("/inbox/", "clear_news")
    queue.deliver("email")
    assert mail.outbox == []


def test_mail_is_in_the_language_of_the_device_last_used(wind, mailed):
    wind.ann.get("/inbox/", headers={"Accept-Language": "ru"})
    wind.start()
    queue.deliver("email")
    assert mail.outbox[0].subject == "Ваш ход: Saga"


def test_a_device_that_only_checks_its_service_worker_is_not_the_one_last_used(wind, mailed):
    wind.ann.get("/worker.js", headers={"Accept-Language": "ru", "Service-Worker": "script"})
    wind.start()
    queue.deliver("email")
    assert mail.outbox[0].subject == "Your move: Saga"


@pytest.mark.parametrize("live", [False, True])
def test_a_removed_member_is_told_why_the_scene_is_gone(wind, live):
    wind.command("remove", wind.member(wind.ann), reason="Too many dragons")
    response = wind.ann.get(wind.url, headers={"HX-Request": "true"} if live else {})
    assert response.status_code == 404
    assert "removed you from “Saga”. Reason: Too many dragons" in Page(response.text).text


def test_a_report_is_confirmed(wind):
    wind.post(wind.main, wind.boris, "Rude")
    back = wind.ann.submit(f"{wind.at(wind.last())}report/", reason="Rude")
    assert "Your report is with the GMs" in wind.ann.page(back).text


def test_every_reporter_of_a_post_is_answered(wind):
    wind.post(wind.main, wind.boris, "Rude")
    for person in (wind.ann, wind.watcher):
        wind.run_action(person.user, moderation.report_post, wind.last(kind="post"), "Rude")
    wind.master.submit("/admin/", command="hide")
    for person in (wind.ann, wind.watcher):
        assert "The post that you reported has been hidden" in inbox(person).text


def test_a_mention_added_by_an_edit_reaches_one_who_has_read_the_post(wind, mailed):
    wind.post(wind.main, wind.boris, "Look")
    wind.ann.page(wind.url)
    wind.bo.submit(f"{wind.at(wind.last())}edit/", "edit", body="Look, @ann")
    queue.deliver("email")
    assert "You are mentioned in an edited post" in inbox(wind.ann).text
    assert len(mail.outbox) == 1


@pytest.mark.parametrize("returned", ["sheet", "application"])
def test_the_reason_for_returning_is_on_the_page_where_it_is_fixed(wind, returned):
    url = wind.send_sheet() if returned == "sheet" else wind.apply()
    wind.master.submit(url, "decide", agree="0", verdict="return", reason="Less steel")
    assert "Less steel" in wind.ann.page(f"{url}edit/").text
