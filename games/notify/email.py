import smtplib

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.translation import gettext as _

from games.models import User
from games.notify.messages import Message
from games.notify.outcomes import TryLater, Undeliverable
from games.views.account import unsubscribe_signer


def send(user: User, message: Message) -> None:
    address = EmailAddress.objects.filter(user=user, verified=True).order_by("-primary").first()
    if address is None:
        return
    leave = settings.SITE_URL + reverse("unsubscribe", args=[unsubscribe_signer.sign(str(user.pk))])
    body = f"{message.body}\n\n{message.link}\n\n-- \n{_('Stop the emails')}: {leave}\n"
    headers = {
        "List-Unsubscribe": f"<{leave}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
    }
    send_letter(address.email, message.subject, body, headers)


def send_letter(to: str, subject: str, body: str, headers: dict[str, str] | None = None) -> None:
    headers = {"Auto-Submitted": "auto-generated", **(headers or {})}
    try:
        _Letter(" ".join(subject.split()), body, to=[to], headers=headers).send()
    except smtplib.SMTPRecipientsRefused as error:
        if all(code >= 500 for code, _text in error.recipients.values()):
            raise Undeliverable("the mail server refused the address") from None
        raise TryLater("the mail server put the address off") from None
    except OSError as error:
        raise TryLater(f"the mail server failed: {error!r}") from None


class _Letter(EmailMessage):
    def message(self):  # type: ignore[no-untyped-def]
        # Django encodes a header that is too long for one line, and mail clients then ignore it.
        message = super().message()
        if address := self.extra_headers.get("List-Unsubscribe"):
            message.replace_header("List-Unsubscribe", address)
            message.policy = message.policy.clone(max_line_length=998)
        return message
