"""One HTTP request as Daphne receives it, on the event loop that everyone shares.

Daphne stores a whole body, of any size, before Django sees the request, and has no setting for
that. So this overrides methods that Twisted and Daphne keep for their own use, which
docs/developing.md lists with their tests.
"""

import asyncio
from typing import Any

from daphne.http_protocol import WebRequest
from django.conf import settings
from django.http import HttpRequest
from django.http.cookie import parse_cookie
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

# An upload up to this many times the limit is still read, so that the form's text is not lost.
OVERSIZE_TOLERANCE = 20


class WriteGate(asyncio.Event):
    """An event that Twisted, through `IPushProducer`, clears while a socket's buffer is full."""

    pauseProducing = asyncio.Event.clear
    resumeProducing = stopProducing = asyncio.Event.set


class BoundedRequest(WebRequest):
    """A request that keeps only the start and the end of an oversized upload.

    The dropped middle is always part of the file, never of the form's text fields. What is kept
    still exceeds the upload limit, so the form is shown again with an error and its text intact.
    """

    received = 0
    refused = False
    answering = False

    def __init__(self, *args: Any) -> None:
        # Django parses forms on a thread. Twisted would also parse them, blocking the event loop.
        super().__init__(*args, parsePOSTFormSubmission=False)
        self.tail = bytearray()
        self.room_to_write = WriteGate()
        self.room_to_write.set()

    def gotLength(self, length: int | None) -> None:
        self.most_text = self.most_stored = self.most_read = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if self._header("Content-Type").startswith("multipart/form-data"):
            self.most_stored += settings.UPLOAD_BYTES
            self.most_read = OVERSIZE_TOLERANCE * self.most_stored
        if length and length > self.most_read:
            self._refuse()
        super().gotLength(0 if self.refused else length)

    def handleContentChunk(self, data: bytes) -> None:
        room = max(0, self.most_stored - self.received)
        self.received += len(data)
        if self.received > self.most_read:
            self._refuse()
        if not self.refused:
            super().handleContentChunk(data[:room])
            self.tail += data[room:]
            del self.tail[: -self.most_text]

    def requestReceived(self, *args: Any) -> None:
        if self.refused:
            self.channel.transport.loseConnection()
            return
        if self.tail:
            super().handleContentChunk(bytes(self.tail))
            self.requestHeaders.setRawHeaders("Content-Length", [str(self.content.tell())])
            self.tail.clear()
        super().requestReceived(*args)

    def handle_reply(self, message: dict[str, Any]) -> None:
        self.answering = True
        if message.get("more_body") and not self.producer:
            self.registerProducer(self.room_to_write, streaming=True)
        super().handle_reply(message)

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        super().finish()

    def connectionLost(self, reason: Any) -> None:
        self.room_to_write.set()
        super().connectionLost(reason)

    def handle_exception(self, exception: Exception) -> None:
        """Drops the connection on an error in mid-response.

        Daphne would instead send an error page on top of that response, and skip its clean-up.
        """
        if self.answering:
            # Aborting, unlike a clean close, tells the browser that the download is incomplete.
            self.channel.transport.abortConnection()
        else:
            super().handle_exception(exception)

    def _header(self, name: str) -> str:
        return str(self.requestHeaders.getRawHeaders(name.encode(), [b""])[0], "latin1")

    def _refuse(self) -> None:
        """Sends 413, and discards the body for a while, as a browser reads only after sending."""
        if self.refused:
            return
        self.refused = True
        kind, text = self._refusal()
        body = text.encode()
        self.channel.transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nContent-Type: %s; charset=utf-8\r\n"
            b"Connection: close\r\nContent-Length: %d\r\n\r\n%s" % (kind, len(body), body)
        )
        asyncio.get_running_loop().call_later(10, self.channel.transport.loseConnection)

    def _refusal(self) -> tuple[bytes, str]:
        """The 413 page, in the browser's language: the event loop must not query for the user's."""
        request = HttpRequest()
        request.COOKIES = parse_cookie(self._header("Cookie"))
        request.META["HTTP_ACCEPT_LANGUAGE"] = self._header("Accept-Language")
        with translation.override(translation.get_language_from_request(request)):
            message = _("That is too large to send. Go back: your text is still there.")
            if self._header("HX-Request"):
                return b"text/plain", message
            return b"text/html", render_to_string("failure.html", {"message": message})
