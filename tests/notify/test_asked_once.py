"""A player who is awaited is asked once how they want to hear of it."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from games.actions import copies
from games.models import User
from games.notice_channels import telegram
from games.notice_channels.base import TryLater, Undeliverable
from games.notify import outcomes, queue
from tests.options import fix_options, turn_on_mail


def offered(person, url="/inbox/"):
    return re.findall(r'name="channel" value="(\w+)"', person.page(url).source)


@pytest.fixture
def awaited(wind, settings, bot):
    turn_on_mail(settings)
    telegram.poll()
    assert offered(wind.ann) == []
    wind.start()
    return wind


def test_a_site_with_no_channel_asks_nobody(wind):
    wind.start()
    assert offered(wind.ann) == offered(wind.ann, wind.url) == []


def test_only_the_awaited_are_asked_and_only_once(awaited):
    assert (
        offered(awaited.ann) == offered(awaited.ann, awaited.url) == ["email", "telegram", "none"]
    )
    assert offered(awaited.watcher, awaited.url) == []
    assert awaited.ann.submit(awaited.url, "hear", channel="none") == awaited.url
    assert offered(awaited.ann) == offered(awaited.ann, awaited.url) == []
    assert offered(awaited.bo) == ["email", "telegram", "none"]
    User.objects.filter(username="bo").update(telegram_chat=1)
    assert offered(awaited.bo) == []


def test_only_what_works_is_offered(awaited):
    outcomes.note_failure("email", Undeliverable("no such address"))
    outcomes.note_failure("telegram", TryLater("Telegram cannot be reached"), is_lasting=True)
    assert offered(awaited.ann) == ["email", "none"]
    copies.mark_copy("default")
    assert offered(awaited.ann) == []


def test_a_way_that_was_turned_off_meanwhile_does_not_use_up_the_question(awaited, settings):
    stale = awaited.ann.page("/inbox/").form("hear")
    fix_options(settings, mail=None)
    assert "turned this way off" in awaited.ann.send(stale, channel="email").text
    assert offered(awaited.ann) == ["telegram", "none"]


def test_telegram_is_one_more_tap_away(awaited):
    page = awaited.ann.page(awaited.ann.submit(awaited.url, "hear", channel="telegram"))
    assert "https://t.me/phase_bot?start=" in page.source
    assert f'href="{awaited.url}#now">Back to the game' in page.source


@pytest.mark.parametrize("gave_one", [False, True])
def test_email_takes_an_address_or_confirms_the_one_from_sign_up(awaited, gave_one):
    ann, typed = awaited.ann, {} if gave_one else {"email": "ann@example.org"}
    if gave_one:
        EmailAddress.objects.create(user=ann.user, email="ann@example.org")
    url = ann.submit("/inbox/", "hear", channel="email")
    button = re.search(r"action_\w+", ann.page(url).source)[0]
    assert ann.submit(url, "address", **typed, **{button: ""}) == url
    queue.deliver("email")
    ann.submit(re.search(r"/accounts/confirm-email/\S+", mail.outbox[0].body)[0])
    assert "Notices will come to ann@example.org" in ann.page(url).text
    awaited.post(awaited.main, None, "Well, @ann?")
    queue.deliver("email")
    assert "Well, Anna?" in mail.outbox[-1].body
