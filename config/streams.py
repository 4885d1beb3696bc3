"""Sending exports, which are made a chunk at a time and away from the request threads."""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

from django.db import close_old_connections
from django.http.response import HttpResponseBase

# All unhurried exports together get this much of a core, as it is taken from everyone's pages.
UNHURRIED_SHARE = 0.25
_LONGEST_REST = 3  # A chunk that took longer than a second was waiting, not working.


class Streams:
    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, "stream")
        self.unhurried_thread = ThreadPoolExecutor(1, "unhurried-stream")
        self.unhurried_turn = asyncio.Lock()
        self.rested_at = 0.0
        self.under_way = 0  # Chunks that an unhurried export must let pass.

    async def send(self, response: HttpResponseBase, scope: Any, receive: Any, send: Any) -> None:
        unhurried = getattr(response, "unhurried", False)
        make = self._make_in_spare_time if unhurried else self._make
        chunks = iter(() if scope["method"] == "HEAD" else response)
        gone = asyncio.ensure_future(receive())  # After the body, only a disconnect can come.
        try:
            while (chunk := await make(chunks, gone)) is not None:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            gone.cancel()
            (self.unhurried_thread if unhurried else self.thread).submit(response.close)

    async def _make(self, chunks: Iterator[bytes], gone: asyncio.Future[Any]) -> bytes | None:
        self.under_way += 1
        try:
            return None if gone.done() else await _next_on(self.thread, chunks)
        finally:
            self.under_way -= 1

    async def _make_in_spare_time(
        self, chunks: Iterator[bytes], gone: asyncio.Future[Any]
    ) -> bytes | None:
        async with self.unhurried_turn:
            await asyncio.sleep(self.rested_at - time.monotonic())
            while self.under_way and not gone.done():
                await asyncio.sleep(0.05)
            if gone.done():
                return None
            start = time.monotonic()
            chunk = await _next_on(self.unhurried_thread, chunks)
            end = time.monotonic()
            self.rested_at = min(start + (end - start) / UNHURRIED_SHARE, end + _LONGEST_REST)
            return chunk


async def _next_on(thread: Executor, chunks: Iterator[bytes]) -> bytes | None:
    def next_chunk() -> bytes | None:
        try:
            return next(chunks, None)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(thread, next_chunk)
