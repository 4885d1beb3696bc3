import asyncio
import logging
import uuid
from collections.abc import Coroutine
from typing import Any

from channels.layers import get_channel_layer

from games.live.publish import TIMEOUT, running_server_loop

logger = logging.getLogger(__name__)


def layer_works() -> bool:
    probe: Coroutine[Any, Any, bool] = _echo()
    if loop := running_server_loop():
        return asyncio.run_coroutine_threadsafe(probe, loop).result()
    return asyncio.run(probe)


async def _echo() -> bool:
    layer, group = get_channel_layer(), f"health.{uuid.uuid4().hex}"
    try:
        async with asyncio.timeout(TIMEOUT):
            channel = await layer.new_channel()
            await layer.group_add(group, channel)
            await layer.group_send(group, {"type": "echo"})
            await layer.receive(channel)
            await layer.group_discard(group, channel)
    except Exception as error:
        logger.warning("The channel layer does not answer: %r", error)
        return False
    return True
