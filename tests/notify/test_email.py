import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress

from games.models import Notice
from games.notify import queue
from tests.cast import PASSWORD, Person
from tests.server import Remote, eventually, free_port


class Mailbox:
    """A real SMTP server on loopback, down until it is started."""

    def __init__(self):
        self.port, self.raw, self.server = free_port(), [], None

    def start(self):
        self.server = Controller(self, hostname="127.0.0.1", port=self.port)
        self.server.start()

    async def handle_DATA(self, server, session, envelope):
        self.raw.append(envelope.content)
        return "250 OK"

    @property
    def letters(self):
        return [email.message_from_bytes(raw, policy=email.policy.default) for raw in self.raw]


@pytest.fixture
def mailbox(settings):
    box = Mailbox()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_ON, settings.EMAIL_HOST, settings.EMAIL_PORT = True, "127.0.0.1", box.port
    settings.DEFAULT_FROM_EMAIL = "games@example.org"
    yield box
    if box.server:
        box.server.stop()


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
        queue.deliver(Notice.EMAIL)
        notice = Notice.objects.get(user=wind.ann.user)
        waits.append(notice.attempts)
        hours_pass(15 / 3600)
    assert waits == [1, 2, 2]
    mailbox.start()
    hours_pass(1)
    queue.deliver(Notice.EMAIL)
    [letter] = mailbox.letters
    assert (letter["To"], letter["Subject"]) == ("ann@example.org", "Ваш ход: Saga")
    assert wind.url in letter.get_content() and not Notice.objects.exists()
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
    queue.deliver(Notice.EMAIL)
    assert not mailbox.letters
    wind.master.submit(f"{wind.url}edit/", title="A\u2028Bcc: x@y.z")
    wind.post(wind.main, wind.boris, "@ann <b>look</b>")
    queue.deliver(Notice.EMAIL)
    [letter] = mailbox.letters
    assert (
        "<b>look</b>" in letter.get_content()
        and letter.get_content_type() == "text/plain"
        and not letter["Bcc"]
    )


def test_without_settings_the_site_says_that_email_is_off(db):
    assert "Email is off" in Person("ann").page("/me/").text
    assert "Email is off" in Person().page("/accounts/password/reset/").text


def test_serve_sends_mail_by_itself_and_the_link_verifies_the_address(launch, mailbox):
    mailbox.start()
    server = launch(
        "serve",
        OPENPHASE_SMTP_URL=f"smtp://127.0.0.1:{mailbox.port}",
        OPENPHASE_MAIL_FROM="games@example.org",
    )
    person = Remote(server.url)
    person.submit("/accounts/signup/", username="ann", email="ann@example.org", password1=PASSWORD)
    [letter] = eventually(lambda: mailbox.letters)
    person.submit(re.search(r"/accounts/confirm-email/\S+", letter.get_content())[0])
    assert "you have none yet" not in person.page("/me/").text
