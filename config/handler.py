"""Django behind ASGI, on a few long-lived threads.

The stock handler starts a thread and a database connection for each request, and hops between
it and the event loop for every middleware. That costs more than our busiest page does.
"""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponse
from django.http.response import HttpResponseBase

from config.lanes import Lanes
from config.streams import Streams
from games.live import publish

# Threads that fight for the GIL all finish late, so a request runs alone unless it proves slow.
TURN_SECONDS = 0.03


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self.pool = ThreadPoolExecutor(settings.REQUEST_THREADS, "request")
        self.turn = asyncio.Lock()
        self.lanes = Lanes()
        self.streams = Streams()

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        loop = asyncio.get_running_loop()
        with body:
            if lane := self.lanes.choose(scope, body):
                job = loop.run_in_executor(lane, self._respond, scope, body)
            else:
                async with self.turn:
                    job = loop.run_in_executor(self.pool, self._respond, scope, body)
                    await asyncio.wait([job], timeout=TURN_SECONDS)
            response = await job
        headers = [
            (name.encode("ascii"), value.encode("latin1")) for name, value in response.items()
        ]
        headers += [
            (b"Set-Cookie", c.OutputString().encode("ascii")) for c in response.cookies.values()
        ]
        await send(
            {"type": "http.response.start", "status": response.status_code, "headers": headers}
        )
        if isinstance(response, HttpResponse):
            await send({"type": "http.response.body", "body": response.content})
        else:
            await self.streams.send(response, scope, receive, send)

    def _respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        if isinstance(response, HttpResponse):
            response.close()
        else:
            signals.request_finished.send(sender=type(self))
        return response


def _is_trusted(address: str) -> bool:
    try:
        return any(ip_address(address) in network for network in settings.TRUSTED_PROXIES)
    except ValueError:
        return False


def _forwarded(scope: dict[str, Any]) -> dict[str, Any]:
    """Believe a proxy that we trust, and only the hops that trusted proxies added."""

    def listed(header: bytes) -> list[str]:
        joined = b",".join(value for name, value in scope["headers"] if name == header)
        return [item.strip() for item in joined.decode("latin1").split(",") if item.strip()]

    hops = [*listed(b"x-forwarded-for"), scope["client"][0]]
    while len(hops) > 1 and _is_trusted(hops[-1]):
        hops.pop()
    secure = listed(b"x-forwarded-proto")[-1:] == ["https"]
    scheme = ("http" if scope["type"] == "http" else "ws") + "s" * secure
    return {**scope, "client": [hops[-1], 0], "scheme": scheme}


def at_the_door(application: Any) -> Any:
    async def door(scope: dict[str, Any], receive: Any, send: Any) -> None:
        publish.note_server_loop()
        if scope.get("client") and _is_trusted(scope["client"][0]):
            scope = _forwarded(scope)
        await application(scope, receive, send)

    return door
