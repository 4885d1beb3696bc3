import email
import email.policy
import ssl

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.server import free_port

SMTP_PASSWORD = "p@ss:w/rd"


class Mailbox:
    """A real SMTP server on loopback, down until it is started."""

    def __init__(self):
        self.port, self.raw, self.server = free_port(), [], None
        self.refusals, self.passwords = {}, []

    def start(self, **options):
        self.server = Controller(self, hostname="127.0.0.1", port=self.port, **options)
        self.server.start()

    def start_guarded(self, certificate_file):
        """It takes mail only after STARTTLS and a password. Trust the file to reach it."""
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        authority.cert_pem.write_to_path(certificate_file)
        self.start(
            tls_context=context,
            require_starttls=True,
            auth_required=True,
            authenticator=self.authenticate,
        )

    def authenticate(self, server, session, envelope, mechanism, given):
        self.passwords.append(given.password.decode())
        return AuthResult(success=self.passwords[-1] == SMTP_PASSWORD, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.refusals.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        if "DATA" in self.refusals:
            return self.refusals["DATA"]
        self.raw.append(envelope.content)
        return "250 OK"

    @property
    def letters(self):
        return [email.message_from_bytes(raw, policy=email.policy.default) for raw in self.raw]
