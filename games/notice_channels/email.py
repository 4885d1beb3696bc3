import re
import smtplib
from collections.abc import Collection
from dataclasses import dataclass
from email.utils import parseaddr, quote
from typing import Any

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage, get_connection
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.models import Notice, User
from games.models.site import Site, site
from games.notice_channels.base import (
    Message,
    NoticeChannel,
    ProfilePart,
    SiteRefused,
    TryLater,
    Undeliverable,
)

TIMEOUT = 20
Refused = smtplib.SMTPRecipientsRefused | smtplib.SMTPResponseException
unsubscribe_signer = signing.Signer(salt="openphase.unsubscribe")

# RFC 3463 codes for a bad recipient address or mailbox. (5.1.7 and 5.1.8 blame the sender.)
_BAD_RECIPIENT = re.compile(r"5\.(1\.(1|2|3|4|6|10)|2\.\d+)\b")
# Matches any enhanced SMTP code for a permanent failure, except the vague 5.0.0 and 5.1.0.
_ANY_STATUS = re.compile(r"5\.(?![01]\.0\b)\d\.\d+\b")
_ABOUT_US = re.compile(r"relay|auth|sender|helo|ehlo|tls|block|polic|quota|limit", re.IGNORECASE)
_SIGN_IN_FIRST = 530


@dataclass(frozen=True)
class EmailState:
    is_on: bool
    verified: bool


class Email(NoticeChannel):
    key, name = "email", gettext_lazy("Email")
    offer = gettext_lazy("By email")
    profile_fields = ("notify_by_email",)

    def is_on(self) -> bool:
        return bool(site().mail)

    def reachable(self, users: Collection[User]) -> list[User]:
        willing = [user for user in users if user.notify_by_email and user.email]
        confirmed = EmailAddress.objects.filter(user__in=willing, verified=True)
        reached = set(confirmed.values_list("user", flat=True))
        return [user for user in willing if user.pk in reached]

    def send(self, user: User, message: Message) -> None:
        address = EmailAddress.objects.filter(user=user, verified=True).order_by("-primary").first()
        if address is None:
            return
        token = unsubscribe_signer.sign(str(user.pk))
        leave = settings.SITE_URL + reverse("unsubscribe", args=[token])
        body = f"{message.body}\n\n{message.link}\n\n-- \n{_('Stop the emails')}: {leave}\n"
        headers = {
            "List-Unsubscribe": f"<{leave}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
        _send_mail(address.email, message.subject, body, headers)

    def send_letter(self, letter: dict[str, Any]) -> None:
        _send_mail(**letter)

    def profile_part(self, user: User) -> ProfilePart:
        verified = EmailAddress.objects.filter(user=user, primary=True, verified=True).exists()
        state = EmailState(self.is_on(), verified)
        return ProfilePart("accounts/channels/email.html", state, in_form=True)

    def fields_when_picked(self) -> dict[str, Any]:
        return {"notify_by_email": True}

    def part_when_picked(self, user: User) -> ProfilePart:
        address = EmailAddress.objects.filter(user=user).order_by("-verified", "-primary").first()
        return ProfilePart("accounts/channels/email_address.html", address)


def queue_letter(user: User | None, to: str, subject: str, body: str) -> None:
    """Queues account mail, such as a password reset, which ignores notification settings."""
    Notice.objects.create(
        user=user,
        channel=Email.key,
        kind="letter",
        letter={"to": to, "subject": subject, "body": body},
        next_try=timezone.now(),
    )


def hand_to_server(
    options: Site, to: str, subject: str, body: str, headers: dict[str, str] | None = None
) -> None:
    if (server := options.mail) is None:
        raise TryLater("mail has been turned off")
    connection = get_connection(
        host=server.host,
        port=server.port,
        username=server.user,
        password=server.password,
        use_tls=server.security == "starttls",
        use_ssl=server.security == "tls",
        timeout=TIMEOUT,
    )
    own_name, address = parseaddr(options.mail_from)
    sender = f'"{quote(own_name or options.name)}" <{address}>'
    headers = {"Auto-Submitted": "auto-generated", **(headers or {})}
    subject = " ".join(subject.split())
    _Letter(subject, body, sender, [to], connection=connection, headers=headers).send()


def _send_mail(to: str, subject: str, body: str, headers: dict[str, str] | None = None) -> None:
    try:
        hand_to_server(site(), to, subject, body, headers)
    except smtplib.SMTPRecipientsRefused as error:
        code, text = reply_in(error)
        outcome = Undeliverable if _blames_the_address(code, text) else TryLater
        raise outcome(f"the mail server answered the address with {code} {text}") from None
    except smtplib.SMTPResponseException as error:
        code, text = reply_in(error)
        final = isinstance(error, smtplib.SMTPDataError) and code >= 500 and code != _SIGN_IN_FIRST
        outcome = SiteRefused if final else TryLater
        raise outcome(f"the mail server answered {code} {text}") from None
    except OSError as error:
        raise TryLater(f"the mail server failed: {error!r}") from None
    except UnicodeEncodeError:
        # Do not chain or log the original error: it contains the SMTP password.
        raise TryLater("the mail server's user and password must be ASCII") from None


def reply_in(error: Refused) -> tuple[int, str]:
    """The mail server's code, and its words on one line."""
    reply: bytes | str
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        [(code, reply)] = error.recipients.values()
    else:
        code, reply = error.smtp_code, error.smtp_error
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return code, " ".join(text.split())


def _blames_the_address(code: int, text: str) -> bool:
    """Whether an SMTP rejection means a bad recipient address, not a fault in our mail setup."""
    if code < 500:
        return False
    if _ANY_STATUS.match(text):
        return bool(_BAD_RECIPIENT.match(text))
    return code in (501, 550, 551, 552, 553) and not _ABOUT_US.search(text)


class _Letter(EmailMessage):
    def message(self):  # type: ignore[no-untyped-def]
        # Keep List-Unsubscribe on one line: mail clients ignore Django's encoding of long headers.
        message = super().message()
        if address := self.extra_headers.get("List-Unsubscribe"):
            message.replace_header("List-Unsubscribe", address)
            message.policy = message.policy.clone(max_line_length=998)
        return message
