import asyncio
import logging
from typing import Any

from channels.layers import get_channel_layer

from games.live.publish import TIMEOUT, note_failure, running_server_loop

logger = logging.getLogger(__name__)


def layer_works() -> bool:
    if loop := running_server_loop():
        return asyncio.run_coroutine_threadsafe(probe(), loop).result()
    return asyncio.run(probe())


async def probe() -> bool:
    layer = get_channel_layer()
    try:
        async with asyncio.timeout(TIMEOUT):
            # Check that Redis answers before opening a channel, as one that fails to open leaks.
            await layer.group_send("nobody", {"type": "echo"})
            await _echo(layer)
    except Exception as error:
        note_failure()
        logger.warning("The channel layer does not answer: %r", error)
        return False
    return True


async def _echo(layer: Any) -> None:
    channel, heard = await layer.new_channel(), asyncio.Event()

    async def listen() -> None:
        while await layer.receive(channel):
            heard.set()

    listener = asyncio.create_task(listen())
    try:
        await layer.send(channel, {"type": "echo"})
        await heard.wait()
    finally:
        # Channels has no close call, but the Redis layer unsubscribes when a receive is cancelled.
        listener.cancel()
        await asyncio.wait([listener], timeout=TIMEOUT)
