import asyncio
import logging
import math
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)
Message = tuple[str, dict[str, Any]]
TIMEOUT = 3
# WebSocket broadcast types. Channels calls the consumer method that has the same name.
WORD, RECHECK = "say_word", "recheck"

_held: ContextVar[list[Message] | None] = ContextVar("held", default=None)
_server_loop: asyncio.AbstractEventLoop | None = None
last_failure = -math.inf
"""When the channel layer last failed this process, by `time.monotonic`."""


def note_failure() -> None:
    global last_failure
    last_failure = time.monotonic()


def note_server_loop() -> None:
    """Remembers the server's event loop: only from it can in-process sockets be woken promptly."""
    global _server_loop
    _server_loop = asyncio.get_running_loop()


def running_server_loop() -> asyncio.AbstractEventLoop | None:
    return _server_loop if _server_loop and _server_loop.is_running() else None


def campaign_group(campaign_id: int) -> str:
    return f"campaign.{campaign_id}"


def user_group(user_id: int) -> str:
    return f"user.{user_id}"


def sheet_group(character_id: int) -> str:
    return f"sheet.{character_id}"


def world_group(campaign_id: int) -> str:
    return f"world.{campaign_id}"


def _sorted(ids: Iterable[int] | None) -> list[int] | None:
    return None if ids is None else sorted(ids)


def changed(
    campaign_id: int, scenes: Iterable[int] | None, users: Iterable[int] | None, table: bool
) -> Message:
    """Builds a "changed" message. `scenes=None` means all scenes, and `users=None` all viewers."""
    return campaign_group(campaign_id), {
        "type": WORD,
        "word": "changed",
        "scenes": _sorted(scenes),
        "users": _sorted(users),
        "table": table,
    }


def sheet_changed(character_id: int, users: Iterable[int] | None) -> Message:
    return sheet_group(character_id), {"type": WORD, "word": "changed", "users": _sorted(users)}


def world_changed(campaign_id: int, users: Iterable[int] | None) -> Message:
    return world_group(campaign_id), {"type": WORD, "word": "changed", "users": _sorted(users)}


def inbox_changed(user_id: int) -> Message:
    return user_group(user_id), {"type": WORD, "word": "inbox"}


def unread_changed(user_id: int, in_talk: bool = False) -> Message:
    return user_group(user_id), {"type": WORD, "word": "talk" if in_talk else "unread"}


def access_changed(group: str) -> Message:
    return group, {"type": RECHECK}


@contextmanager
def held_back() -> Iterator[None]:
    """Buffers the messages sent inside the `with` block, and sends them when it ends."""
    held: list[Message] = []
    token = _held.set(held)
    try:
        yield
    finally:
        _held.reset(token)
        if held:
            send(held)


def send(messages: list[Message]) -> None:
    """Broadcasts live updates. Never raises or blocks the server: a lost one only delays a page."""
    if (held := _held.get()) is not None:
        held.extend(messages)
        return
    if loop := running_server_loop():
        asyncio.run_coroutine_threadsafe(_send(messages), loop)
    elif messages:
        async_to_sync(_send)(messages)


async def _send(messages: list[Message]) -> None:
    try:
        async with asyncio.timeout(TIMEOUT):
            for group, message in messages:
                await get_channel_layer().group_send(group, message)
    except Exception as error:
        note_failure()
        logger.warning("A live update was not sent: %r", error)
