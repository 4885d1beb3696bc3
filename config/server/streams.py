"""Streams exports, whose chunks are generated on threads outside the request pool."""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

from django.db import close_old_connections
from django.http.response import HttpResponseBase

# The share of a core that all low-priority exports get together, so that pages stay fast.
LOW_PRIORITY_SHARE = 0.25
# A low-priority export pauses after each chunk, in proportion to the time that the chunk took. This
# caps the pause, in seconds: a very slow chunk was probably waiting, not using the CPU.
_LONGEST_PAUSE = 3


class Streams:
    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, "stream")
        self.low_priority_thread = ThreadPoolExecutor(1, "low-priority-stream")
        self.low_priority_lock = asyncio.Lock()
        self.paused_until = 0.0
        # How many chunks ordinary downloads are generating. Low-priority exports wait for zero.
        self.chunks_under_way = 0

    async def send(
        self, response: HttpResponseBase, scope: Any, send: Any, gone: asyncio.Future[Any]
    ) -> None:
        """Streams a response until it ends or the client is `gone`, and always closes it."""
        if getattr(response, "low_priority", False):
            thread, next_chunk = self.low_priority_thread, self._next_low_priority_chunk
        else:
            thread, next_chunk = self.thread, self._next_chunk
        chunks = iter(() if scope["method"] == "HEAD" else response)
        try:
            while (chunk := await next_chunk(chunks, gone)) is not None:
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            thread.submit(response.close)

    async def _next_chunk(self, chunks: Iterator[bytes], gone: asyncio.Future[Any]) -> bytes | None:
        self.chunks_under_way += 1
        try:
            return None if gone.done() else await _next_on(self.thread, chunks)
        finally:
            self.chunks_under_way -= 1

    async def _next_low_priority_chunk(
        self, chunks: Iterator[bytes], gone: asyncio.Future[Any]
    ) -> bytes | None:
        async with self.low_priority_lock:
            await asyncio.sleep(self.paused_until - time.monotonic())
            while self.chunks_under_way and not gone.done():
                await asyncio.sleep(0.05)
            if gone.done():
                return None
            start = time.monotonic()
            chunk = await _next_on(self.low_priority_thread, chunks)
            end = time.monotonic()
            self.paused_until = min(
                start + (end - start) / LOW_PRIORITY_SHARE, end + _LONGEST_PAUSE
            )
            return chunk


async def _next_on(thread: Executor, chunks: Iterator[bytes]) -> bytes | None:
    def next_chunk() -> bytes | None:
        try:
            return next(chunks, None)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(thread, next_chunk)
