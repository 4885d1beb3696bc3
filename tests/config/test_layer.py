"""The channel layer of one process."""

import asyncio
import weakref

import pytest
from channels.exceptions import ChannelFull

from games.live.layer import InProcessLayer


class Message(dict):
    """Unlike a plain one, it can be watched through a weak reference."""


async def waiting(layer, channel):
    """All that has come, after which nobody reads the channel."""
    messages = []
    while True:
        reader = asyncio.create_task(layer.receive(channel))
        await asyncio.sleep(0)
        if reader.cancel():
            return messages
        messages.append(reader.result())


def test_a_group_reaches_its_members_in_order_and_nobody_who_has_left():
    async def run():
        layer = InProcessLayer()
        stays, leaves = await layer.new_channel(), await layer.new_channel()
        for channel in (stays, leaves):
            await layer.group_add("table", channel)
        await layer.group_send("table", {"n": 1})
        await layer.group_discard("table", leaves)
        await layer.group_send("table", {"n": 2})
        return await waiting(layer, stays), await waiting(layer, leaves)

    assert asyncio.run(run()) == ([{"n": 1}, {"n": 2}], [{"n": 1}])


def test_a_full_channel_refuses_more():
    async def run():
        layer = InProcessLayer(capacity=1)
        await layer.send("slow", {})
        await layer.send("slow", {})

    with pytest.raises(ChannelFull):
        asyncio.run(run())


def test_a_full_channel_holds_up_no_other_member():
    async def run():
        layer = InProcessLayer(capacity=1)
        await layer.send("slow", {"n": 0})
        for channel in ("slow", "quick"):
            await layer.group_add("table", channel)
        await layer.group_send("table", {"n": 1})
        return await waiting(layer, "slow"), await waiting(layer, "quick")

    assert asyncio.run(run()) == ([{"n": 0}], [{"n": 1}])


def test_a_message_that_nobody_reads_is_not_kept():
    async def run():
        layer, message = InProcessLayer(expiry=-1), Message()
        watched = weakref.ref(message)
        await layer.send("gone", message)
        del message
        await layer.send("other", {})
        return watched()

    assert asyncio.run(run()) is None


def test_a_reader_that_waits_for_longer_than_the_expiry_still_hears():
    async def run():
        layer = InProcessLayer(expiry=-1)
        reader = asyncio.create_task(layer.receive("idle"))
        await asyncio.sleep(0)
        await layer.send("other", {})
        await layer.send("idle", {"n": 1})
        return await asyncio.wait_for(reader, 10)

    assert asyncio.run(run()) == {"n": 1}
