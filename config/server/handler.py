"""Django's WSGI application behind ASGI, on a few long-lived threads.

Django's own ASGI handler starts a thread and a database connection for each request, and hops
between that thread and the event loop for every middleware. Here a request makes one hop.
"""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from io import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase

from config.server.slow_requests import SlowRequestThreads
from config.server.streams import Streams

_READING = ("GET", "HEAD")

Answer = tuple[HttpResponseBase, list[tuple[bytes, bytes]]]


class PooledHandler:
    def __init__(self) -> None:
        self.django = get_wsgi_application()
        self.pool = ThreadPoolExecutor(settings.REQUEST_THREADS, "request")
        self.slow_threads = SlowRequestThreads()
        self.streams = Streams()

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        with SpooledTemporaryFile(settings.FILE_UPLOAD_MAX_MEMORY_SIZE) as body:
            if not await _read_body(receive, body):
                return
            # Watch for the client's disconnect, the only ASGI message that can follow the body.
            gone = asyncio.ensure_future(receive())
            try:
                threads = self.slow_threads.choose(scope, body) or self.pool
                loop = asyncio.get_running_loop()
                if answer := await loop.run_in_executor(threads, self._answer, scope, body, gone):
                    await self._send(answer, scope, send, gone)
            finally:
                gone.cancel()

    def _answer(
        self, scope: dict[str, Any], body: IO[bytes], gone: asyncio.Future[Any]
    ) -> Answer | None:
        # A write runs even if its client has gone, as a closing page may have sent it.
        if gone.done() and scope["method"] in _READING:
            return None
        headers: list[tuple[bytes, bytes]] = []

        def start_response(status: str, pairs: list[tuple[str, str]]) -> None:
            headers.extend((name.encode(), value.strip().encode("latin1")) for name, value in pairs)

        try:
            response = self.django(_environ(scope, body), start_response)  # type: ignore[arg-type]
        except (LookupError, ValueError):
            # Answer 400 to a bad request charset, which Django reads before it handles errors.
            response = HttpResponseBadRequest()
        if not response.streaming:
            response.close()
        return response, headers

    async def _send(
        self, answer: Answer, scope: dict[str, Any], send: Any, gone: asyncio.Future[Any]
    ) -> None:
        response, headers = answer
        status = response.status_code
        await send({"type": "http.response.start", "status": status, "headers": headers})
        if isinstance(response, HttpResponse):
            await send({"type": "http.response.body", "body": response.content})
        else:
            await self.streams.send(response, scope, send, gone)


async def _read_body(receive: Any, body: IO[bytes]) -> bool:
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if not message.get("more_body"):
            body.seek(0)
            return True
    return False


def _environ(scope: dict[str, Any], body: IO[bytes]) -> dict[str, Any]:
    environ: dict[str, Any] = {}
    for raw_name, raw_value in scope["headers"]:
        # Drop headers with "_": WSGI would merge a spoofed "X_A" with a proxy's "X-A".
        if b"_" in raw_name:
            continue
        name = "HTTP_" + raw_name.decode("latin1").upper().replace("-", "_")
        value, separator = raw_value.decode("latin1"), "; " if name == "HTTP_COOKIE" else ","
        environ[name] = environ[name] + separator + value if name in environ else value
    host, port = scope.get("server") or ("unknown", 0)
    length = body.seek(0, SEEK_END)  # Measure the body: a chunked one has no Content-Length.
    body.seek(0)
    environ.pop("HTTP_CONTENT_LENGTH", None)
    return environ | {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin1"),
        "QUERY_STRING": scope["query_string"].decode("latin1"),
        "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
        "CONTENT_LENGTH": str(length),
        "REMOTE_ADDR": (scope.get("client") or [""])[0],
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": True,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
