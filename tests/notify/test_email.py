import re
from urllib.parse import quote

import pytest
from allauth.account.models import EmailAddress
from django.utils import timezone

from games.models import Notice
from games.notify import queue
from tests.cast import PASSWORD, Person
from tests.mailbox import SMTP_PASSWORD
from tests.options import turn_on_mail
from tests.server import Remote, eventually


@pytest.fixture
def mailbox(mailbox, settings):
    turn_on_mail(settings, port=mailbox.port)
    return mailbox


def give_address(person, verified=True, **fields):
    user = person.user
    type(user).objects.filter(pk=user.pk).update(email=f"{user}@example.org", **fields)
    EmailAddress.objects.create(
        user=user, email=f"{user}@example.org", verified=verified, primary=True
    )


def test_mail_outlasts_a_dead_server_and_can_be_stopped_with_one_click(wind, mailbox, hours_pass):
    give_address(wind.ann, language="ru")
    give_address(wind.bo, verified=False)
    wind.start()
    waits = []
    for _ in range(3):
        queue.deliver("email")
        notice = Notice.objects.get(user=wind.ann.user)
        waits.append(notice.attempts)
        hours_pass(15 / 3600)
    assert waits == [1, 2, 2]
    mailbox.start()
    hours_pass(1)
    queue.deliver("email")
    [letter] = mailbox.letters
    assert (letter["To"], letter["Subject"]) == ("ann@example.org", "Ваш ход: Saga")
    assert wind.url in letter.get_content()
    assert not Notice.objects.exists()
    assert letter["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = re.search(rb"List-Unsubscribe: <http://[^/]+(\S+)>", mailbox.raw[0])[1].decode()
    assert Person().post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    wind.post(wind.main, wind.boris, "@ann")
    assert not Notice.objects.exists()


def test_mail_is_skipped_for_one_who_has_acted_or_read(wind, mailbox):
    mailbox.start()
    give_address(wind.ann)
    wind.start()
    wind.post(wind.main, wind.boris, "@ann look")
    wind.ann.submit(wind.url, "declare", goal="g", intention="i")
    wind.post(wind.main, wind.boris, "Nobody in particular")
    assert Notice.objects.count() == 2
    queue.deliver("email")
    assert not mailbox.letters
    wind.master.submit(f"{wind.url}edit/", title="A\u2028Bcc: x@y.z")
    wind.post(wind.main, wind.boris, "@ann <b>look</b>")
    queue.deliver("email")
    [letter] = mailbox.letters
    assert "<b>look</b>" in letter.get_content()
    assert letter.get_content_type() == "text/plain"
    assert not letter["Bcc"]


def test_without_settings_the_site_says_that_email_is_off(db):
    assert "Email is off" in Person("ann").page("/me/").text
    assert "Email is off" in Person().page("/accounts/password/reset/").text


def send_a_letter():
    letter = {"to": "ann@example.org", "subject": "Your password", "body": "A link"}
    Notice.objects.create(channel="email", kind="letter", letter=letter, next_try=timezone.now())
    queue.deliver("email")


@pytest.mark.parametrize(
    ("command", "reply", "kept"),
    [
        ("RCPT", "530 5.7.0 Authentication required", True),
        ("RCPT", "554 5.7.1 Relay access denied", True),
        ("RCPT", "550 relay not permitted", True),
        ("RCPT", "550 5.1.0 Sender address rejected: User unknown", True),
        ("RCPT", "553 5.1.8 Domain of the sender does not exist", True),
        ("RCPT", "504 5.5.2 Helo command rejected", True),
        ("RCPT", "450 4.2.0 Greylisted", True),
        ("RCPT", "550 5.1.1 User unknown in relay recipient table", False),
        ("RCPT", "550 Unrouteable address", False),
        ("DATA", "451 4.3.0 Try again", True),
        ("DATA", "530 5.7.0 Authentication required", True),
        ("DATA", "554 5.7.1 Rejected as spam", False),
        ("DATA", "552 5.3.4 Too big", False),
    ],
)
def test_a_letter_is_dropped_only_if_it_or_its_address_is_refused_for_good(
    db, mailbox, caplog, command, reply, kept
):
    mailbox.refusals[command] = reply
    mailbox.start()
    send_a_letter()
    assert Notice.objects.exists() == kept
    assert reply in caplog.text


@pytest.mark.parametrize(("password", "logged"), [("wrong", "535 5.7.8"), ("пароль", "ASCII")])
def test_a_password_that_fails_keeps_the_letter_and_stays_out_of_the_log(
    db, mailbox, settings, caplog, monkeypatch, tmp_path, password, logged
):
    mailbox.start_guarded(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    turn_on_mail(settings, security="starttls", user="games", password=password)
    send_a_letter()
    assert Notice.objects.exists()
    assert logged in caplog.text
    assert password not in caplog.text


def test_a_server_with_an_unknown_certificate_gets_no_password(
    db, mailbox, settings, caplog, tmp_path
):
    mailbox.start_guarded(tmp_path / "ca.pem")
    turn_on_mail(settings, security="starttls", user="games", password=SMTP_PASSWORD)
    send_a_letter()
    assert Notice.objects.exists()
    assert not mailbox.passwords
    assert "CERTIFICATE_VERIFY_FAILED" in caplog.text


def test_serve_sends_mail_over_starttls_and_the_link_verifies_the_address(
    launch, mailbox, tmp_path
):
    mailbox.start_guarded(tmp_path / "ca.pem")
    password = quote(SMTP_PASSWORD, safe="")
    server = launch(
        "serve",
        OPENPHASE_SIGNUP="open",
        SSL_CERT_FILE=str(tmp_path / "ca.pem"),
        OPENPHASE_SMTP_URL=f"smtp+tls://games:{password}@127.0.0.1:{mailbox.port}",
        OPENPHASE_MAIL_FROM="games@example.org",
    )
    person = Remote(server.url)
    person.submit("/accounts/signup/", username="ann", email="ann@example.org", password1=PASSWORD)
    [letter] = eventually(lambda: mailbox.letters)
    person.submit(re.search(r"/accounts/confirm-email/\S+", letter.get_content())[0])
    assert "you have none yet" not in person.page("/me/").text
