"""The owner's page, and what an owner does to an account."""

import re
from datetime import timedelta

import pytest
from allauth.account.models import EmailAddress
from django.core import mail
from django.utils import timezone

from games.actions import campaigns, deadlines
from games.models import LogRecord, Notice, Wait
from games.notify import queue
from tests import props, totp
from tests.cast import PASSWORD, Person, fresh
from tests.options import turn_on_mail
from tests.server import free_port

SITE, LOG = "/admin/site/", "/admin/games/logrecord/"


@pytest.fixture
def owner(wind):
    person = Person("owner", is_superuser=True, email="owner@example.org")
    person.submit("/accounts/reauthenticate/", password=PASSWORD)
    return person


def sign_in(name, password=PASSWORD):
    return Person().attempt("/accounts/login/", "login", login=name, password=password)


def test_a_suspended_player_is_shut_out_told_why_and_no_longer_awaited(wind, owner):
    wind.start()
    wind.command("suspend", wind.ann.user, owner, reason="Spam")
    assert wind.ann.get("/inbox/").status_code == 302
    assert "Reason: Spam" in wind.ann.get(wind.url).text
    assert "has suspended this account. Reason: Spam" in sign_in("ann").text.replace("&#x27;", "'")
    assert "Spam" not in sign_in("ann", "a guess").text
    assert not Wait.objects.filter(user=wind.ann.user).exists()
    assert "has suspended a member. Nobody waits for them meanwhile. @ann" in (
        wind.master.page("/inbox/").text
    )
    assert "Suspended ann" in wind.master.page("/admin/").text
    assert "ownerSuspended an accountannSpam" in owner.page(LOG).text
    assert "Spam" not in wind.master.page(LOG).text + wind.master.page("/inbox/").text
    wind.command("reinstate", wind.ann.user, owner)
    assert sign_in("ann").status_code == 302
    assert wind.ann.get("/inbox/").status_code == 302
    assert "has lifted a member's suspension" in wind.master.page("/inbox/").text


def test_the_accounts_own_form_is_on_the_record_too(wind, owner):
    page = f"/admin/games/user/{wind.ann.user.pk}/change/"
    owner.submit(page, "row", is_active=None, is_superuser="on")
    deeds = LogRecord.objects.filter(campaign=None).order_by("pk").values_list("deed", "subject")
    assert list(deeds) == [("suspend", "ann"), ("make_owner", "ann")]
    owner.submit(page.replace("change", "delete"))
    assert list(deeds.all()) == [
        ("suspend", "—"),
        ("make_owner", "—"),
        ("delete_account", f"#{wind.ann.user.pk}"),
    ]


def test_a_stale_account_form_lifts_no_suspension(wind, owner):
    page = f"/admin/games/user/{wind.ann.user.pk}/change/"
    stale = owner.page(page).form("row")
    wind.command("suspend", wind.ann.user, owner, reason="Spam")
    owner.send(stale, page, is_superuser="on")
    assert (fresh(wind.ann.user).is_active, fresh(wind.ann.user).is_superuser) == (False, True)


def test_an_extension_does_not_wait_again_for_the_suspended(wind, owner):
    wind.run_action(None, campaigns.configure, {"pace_hours": 24})
    wind.start(heroes=[wind.anna])
    wind.command("suspend", wind.ann.user, owner, reason="Spam")
    wind.run_action(None, deadlines.extend, wind.main, timezone.now() + timedelta(days=9))
    assert not Wait.objects.filter(user=wind.ann.user).exists()


def test_owners_neither_suspend_themselves_nor_drop_their_own_second_factor(wind, owner):
    totp.turn_on(owner)
    for name in ("suspend", "second_factor"):
        wind.command(name, owner.user, owner, reason="Oops")
    assert sign_in("owner").url == "/accounts/2fa/authenticate/"


def test_an_owner_turns_off_a_lost_second_factor(wind, owner):
    totp.turn_on(wind.ann)
    assert "With a second factor 1" in owner.page(SITE).text
    wind.command("second_factor", wind.ann.user, owner, reason="A lost phone")
    assert sign_in("ann").url == "/inbox/"


def test_an_owner_reads_their_own_unlisting_but_not_the_campaigns_log(wind, owner):
    wind.command("unlist", wind.campaign, owner, reason="Adverts")
    assert "Saga Unlisted" in owner.page(SITE).text
    assert "Adverts" in owner.page(LOG).text
    assert "Anna" not in owner.page(LOG).text


def test_storage_is_listed_by_campaign(wind, owner):
    props.picture(wind, content=b"x" * 2048)
    assert "Saga 2.0 KB" in owner.page(SITE).text


def test_a_test_message_shows_its_error_and_then_that_it_went(owner, settings, hours_pass):
    turn_on_mail(settings, port=free_port())
    working = settings.EMAIL_BACKEND
    assert not owner.page(SITE).has_form("test-email")
    EmailAddress.objects.create(user=owner.user, email=owner.user.email, verified=True)
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    for _ in range(2):
        owner.submit(SITE, "test-email")
    queue.deliver("email")
    said = "Email The last try failed In the queue: 1 · Being tried again: 1 The last error"
    assert said in owner.page(SITE).text
    assert "ConnectionRefusedError" in owner.page(SITE).text
    settings.EMAIL_BACKEND = working
    hours_pass(1)
    queue.deliver("email")
    assert [letter.subject for letter in mail.outbox] == ["A test from Openphase"]
    assert "Email In the queue: 0 · Last sent: just now" in owner.page(SITE).text


def test_a_channel_that_cannot_reach_the_owner_says_so(owner):
    owner.post(f"{SITE}test/", {"channel": "telegram"})
    assert "in your own settings first" in owner.page(SITE).text
    assert not Notice.objects.exists()


def test_a_reset_link_works_once_on_a_site_without_mail_and_is_on_the_record(wind, owner):
    made = owner.attempt(f"/admin/games/user/{wind.ann.user.pk}/change/", "reset_link")
    link, ann = re.search(r"/accounts/password/reset/key/[^/]+/", made.text)[0], Person()
    assert "Made a link that resets a passwordann" in owner.page(LOG).text
    assert link not in owner.page(LOG).source
    ann.submit(ann.get(link).url, password1="a new horse", password2="a new horse")
    assert sign_in("ann", "a new horse").status_code == 302
    assert wind.ann.get("/inbox/").status_code == 302
    assert "password1" not in Person().get(link, follow=True).text


def test_setting_a_password_is_on_the_record(wind, owner):
    page = f"/admin/games/user/{wind.ann.user.pk}/password/"
    owner.submit(page, password1="a new horse", password2="a new horse")
    assert LogRecord.objects.filter(deed="password", subject="ann", actor=owner.user).exists()


def test_an_owners_session_alone_gets_no_owners_password(wind):
    found = Person("owner", is_superuser=True)
    own, anns = (f"/admin/games/user/{user.pk}/" for user in (found.user, wind.ann.user))
    assert found.post(f"{SITE}reset-link/", {"account": found.user.pk}).status_code == 422
    found.attempt(f"{own}password/", password1="a new horse", password2="a new horse")
    assert fresh(found.user).check_password(PASSWORD)
    found.post("/accounts/email/", {"email": "thief@example.org", "action_add": ""})
    assert not EmailAddress.objects.exists()
    asked = found.attempt(f"{anns}change/", "row", is_superuser="on").url
    assert not fresh(wind.ann.user).is_superuser
    found.submit(asked, password=PASSWORD)
    assert fresh(wind.ann.user).is_superuser


def test_a_reset_link_ends_when_its_user_becomes_an_owner(wind, owner, hours_pass):
    page = f"/admin/games/user/{wind.ann.user.pk}/change/"
    made = owner.attempt(page, "reset_link")
    link = re.search(r"/accounts/password/reset/key/[^/]+/", made.text)[0]
    hours_pass(0.01)
    owner.submit(page, "row", is_superuser="on")
    assert "password1" not in Person().get(link, follow=True).text
