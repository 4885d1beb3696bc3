"""Daphne, with bounds on what it buffers in each direction."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from daphne.http_protocol import WebRequest
from daphne.server import Server
from django.conf import settings
from django.utils import translation


class BoundedRequest(WebRequest):
    """Daphne stores a whole body, of any size, before Django sees the request."""

    received = 0
    refused = False

    def _limit(self) -> int:
        kind = self.requestHeaders.getRawHeaders(b"content-type", [b""])[0]
        upload = settings.UPLOAD_BYTES if kind.startswith(b"multipart/form-data") else 0
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + upload)

    def gotLength(self, length: int | None) -> None:
        if length and length > self._limit():
            self._refuse()
        super().gotLength(0 if self.refused else length)

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.received > self._limit():
            self._refuse()
        if not self.refused:
            super().handleContentChunk(data)

    def requestReceived(self, *args: Any) -> None:
        if self.refused:
            self.channel.transport.loseConnection()
        else:
            super().requestReceived(*args)

    def _refuse(self) -> None:
        """Answer at once, then discard the rest for a while: a browser listens only after it."""
        if self.refused:
            return
        self.refused = True
        lines = []
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                lines.append(
                    translation.gettext(
                        "That is too large to send. Go back: your text is still there."
                    )
                )
        body = "\n".join(lines).encode()
        self.channel.transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nContent-Type: text/plain; charset=utf-8\r\n"
            b"Connection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        asyncio.get_running_loop().call_later(10, self.channel.transport.loseConnection)


class BoundedServer(Server):
    def listen_success(self, port: Any) -> None:
        build = self.http_factory.buildProtocol

        def build_bounded(address: Any) -> Any:
            protocol = build(address)
            protocol.requestFactory = BoundedRequest
            return protocol

        self.http_factory.buildProtocol = build_bounded
        super().listen_success(port)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        # Daphne never pushes back, so an export to a slow reader would pile up in memory.
        while message.get("more_body") and getattr(protocol.channel, "_waitingForTransport", False):
            await asyncio.sleep(0.02)


def _allow_many_sockets() -> None:
    """The usual allowance of 1,024 open files would be the first limit that a site met."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))


def run(host: str, port: int, ready: Callable[[], None]) -> bool:
    """Serve until stopped. False if it could not listen."""
    from config.asgi import application

    _allow_many_sockets()
    interface = host.replace(":", r"\:")
    server = BoundedServer(
        application,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=1024"],
        ready_callable=ready,
        request_buffer_size=2**16,
        websocket_max_message_size=settings.SOCKET_FRAME_BYTES,
        websocket_max_frame_size=settings.SOCKET_FRAME_BYTES,
    )
    server.run()
    return not server.abort_start
