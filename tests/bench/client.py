"""A browser's worth of HTTP and WebSocket, light enough not to be what is measured."""

import asyncio
import gzip
import re
import time
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from websockets.asyncio.client import connect

from tests.pages import Page

CSRF = "b" * 32  # Django accepts any secret that the cookie and the header agree on.
BOUNDARY = "benchmark-boundary"
BROWSER = (
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/140.0 Safari/537.36",
    "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Encoding: gzip, deflate, br, zstd",
    "Accept-Language: ru-RU,ru;q=0.9,en;q=0.8",
    "Sec-Fetch-Site: same-origin",
)


def multipart(fields, file=None, name_of_file="upload"):
    """A body that `Client.request` takes in place of a form."""
    head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="%s"%s\r\n\r\n'
    parts = [(head % (name, "") + value).encode() for name, value in fields]
    if file:
        parts.append((head % (name_of_file, '; filename="file"')).encode() + file)
    return b"\r\n".join([*parts, f"--{BOUNDARY}--\r\n".encode()])


@dataclass
class Answer:
    ms: float
    size: int  # As sent.
    body: bytes


class Client:
    """One keep-alive connection to a server on loopback, opened when it is first needed."""

    def __init__(self, port, session, address="127.0.0.1"):
        self.port, self.session, self.address, self._streams = port, session, address, None
        self._cookie = f"sessionid={session}; csrftoken={CSRF}; zone=Europe/Moscow"

    async def request(self, *args, **options):
        """Like a browser, it connects afresh if the server has closed an idle connection."""
        if self._streams:
            try:
                return await self._exchange(*args, **options)
            except (asyncio.IncompleteReadError, ConnectionError):
                self.close()
        self._streams = await asyncio.open_connection(
            "127.0.0.1", self.port, local_addr=(self.address, 0)
        )
        return await self._exchange(*args, **options)

    async def _exchange(self, path, form=None, status=200, headers=()):
        reader, writer = self._streams
        if isinstance(form, bytes):
            kind, payload = f"multipart/form-data; boundary={BOUNDARY}", form
        else:
            kind = "application/x-www-form-urlencoded"
            payload = urlencode(form or {}, doseq=True).encode()
        lines = [
            f"{'GET' if form is None else 'POST'} {quote(path, '/?=&+%')} HTTP/1.1",
            f"Host: 127.0.0.1:{self.port}",
            f"Cookie: {self._cookie}",
            *BROWSER,
            *headers,
        ]
        if form is not None:
            lines += [
                f"Origin: http://127.0.0.1:{self.port}",
                f"X-CSRFToken: {CSRF}",
                f"Content-Type: {kind}",
                f"Content-Length: {len(payload)}",
            ]
        start = time.perf_counter()
        writer.write("\r\n".join(lines).encode() + b"\r\n\r\n" + payload)
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = re.search(rb"content-length: (\d+)", head)
        body = await reader.readexactly(int(length[1])) if length else b""
        elapsed = (time.perf_counter() - start) * 1000
        content = gzip.decompress(body) if b": gzip" in head else body
        if int(head[9:12]) not in (status if isinstance(status, tuple) else (status,)):
            said = Page(content.decode(errors="replace")).text[-1500:]
            raise RuntimeError(f"{path}: expected {status}, got {head[9:12]}: {said}")
        return Answer(elapsed, len(body), content)

    async def socket(self, path):
        return await connect(
            f"ws://127.0.0.1:{self.port}/ws{path}",
            origin=f"http://127.0.0.1:{self.port}",
            additional_headers={"Cookie": self._cookie},
            ping_interval=None,
            proxy=None,
        )

    def close(self):
        if self._streams:
            self._streams[1].close()
            self._streams = None
