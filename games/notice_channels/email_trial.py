"""Tries a mail server with a real letter, and tells the site's owner which step failed."""

import smtplib
import socket
import ssl
from dataclasses import replace

from config.addresses import is_loopback
from games.models.site import MailServer, Site
from games.notice_channels.base import TrialFailed, trial_message
from games.notice_channels.email import Refused, hand_to_server, reply_in
from games.rules.translatable import _

_TLS_PORT = 465
_NO_ANSWER = _(
    "The server does not answer on this port. Check the port, and whether your hosting provider "
    "blocks outgoing mail: many do until they are asked."
)
# The first that fits is used, so a subclass stands above its parent.
_CAUSES: dict[type[Exception] | tuple[type[Exception], ...], str] = {
    socket.gaierror: _("There is no server of this name. Check its spelling."),
    ssl.SSLCertVerificationError: _(
        "The server's certificate cannot be trusted, so no password was sent. Check its name."
    ),
    (ssl.SSLError, smtplib.SMTPNotSupportedError): _(
        "The server offers no encryption or no sign-in on this port. Try 587, or 465."
    ),
    smtplib.SMTPAuthenticationError: _(
        "The server refused the user or the password. Most want an app password, and not the "
        "one that you sign in with."
    ),
    smtplib.SMTPSenderRefused: _(
        "The server refused the sender's address. It must usually be the user's own."
    ),
    smtplib.SMTPRecipientsRefused: _("The server will not deliver to the address of the test."),
    smtplib.SMTPDataError: _("The server refused the letter."),
    OSError: _NO_ANSWER,
}


def try_mail(options: Site, server: MailServer, to: str) -> MailServer:
    """Returns `server` with the encryption that worked, or raises TrialFailed."""
    message = trial_message()

    def send(security: str) -> MailServer:
        secured = replace(server, security=security)
        body = f"{message.body}\n\n{message.link}\n"
        hand_to_server(replace(options, mail=secured), to, message.subject, body)
        return secured

    try:
        try:
            return send("tls" if server.port == _TLS_PORT else "starttls")
        except (ssl.SSLError, smtplib.SMTPNotSupportedError):
            # Only a relay on this very machine may go without encryption.
            if not is_loopback(server.host):
                raise
            return send("")
    except OSError as error:
        cause = next(text for kind, text in _CAUSES.items() if isinstance(error, kind))
        detail = "{} {}".format(*reply_in(error)) if isinstance(error, Refused) else str(error)
        raise TrialFailed(cause, detail) from None
