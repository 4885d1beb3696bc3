"""The real consumers and rooms, in this process and inside a test's own transaction."""

import asyncio
import threading
from contextlib import contextmanager

from asgiref.sync import sync_to_async
from channels.layers import get_channel_layer
from django.db import connections

from config import asgi
from games.sockets.rooms import GATHER_SECONDS

ROUNDS = 12  # More pauses, and trips to the database's thread, than a room takes for one change.


class Socket:
    def __init__(self):
        self.inbound, self.frames, self.close_code = asyncio.Queue(), [], None

    async def from_server(self, message):
        if message["type"] == "websocket.send":
            self.frames.append(message["text"])
        elif message["type"] == "websocket.close":
            self.close_code = message.get("code")
            self.inbound.put_nowait({"type": "websocket.disconnect", "code": self.close_code})

    def take(self):
        frames, self.frames = self.frames, []
        return frames


class Sockets:
    """Each call returns once the server has nothing left to send."""

    def __init__(self, loop):
        self._loop, self._open = loop, []

    def connect(self, person, path):
        path, _, query = path.partition("?")
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in person.cookies.items())
        headers = {"host": "testserver", "origin": "http://testserver", "cookie": cookies}
        scope = {
            "type": "websocket",
            "path": f"/ws{path}",
            "query_string": query.encode(),
            "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
        }
        return self.run(self._connect(scope))

    def say(self, socket, text):
        self.run(socket.inbound.put({"type": "websocket.receive", "text": text}))

    def deliver(self, messages):
        self.run(self._deliver(messages))

    def run(self, job):
        async def to_the_end():
            result = await job
            for _ in range(ROUNDS):
                await asyncio.sleep(GATHER_SECONDS)
                await sync_to_async(lambda: None)()
            return result

        return asyncio.run_coroutine_threadsafe(to_the_end(), self._loop).result(60)

    async def _connect(self, scope):
        socket = Socket()
        socket.inbound.put_nowait({"type": "websocket.connect"})
        consumer = asgi.sockets(scope, socket.inbound.get, socket.from_server)
        self._open.append((socket, asyncio.create_task(consumer)))
        return socket

    async def _deliver(self, messages):
        for group, message in messages:
            await get_channel_layer().group_send(group, message)

    async def close(self):
        for socket, consumer in self._open:
            socket.inbound.put_nowait({"type": "websocket.disconnect", "code": 1000})
            await consumer
        await get_channel_layer().flush()


@contextmanager
def running_sockets():
    loop, ours = asyncio.new_event_loop(), connections["default"]
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    sockets = Sockets(loop)
    ours.inc_thread_sharing()
    sockets.run(sync_to_async(connections.__setitem__)("default", ours))
    try:
        yield sockets
    finally:
        sockets.run(sockets.close())
        sockets.run(sync_to_async(connections.__delitem__)("default"))
        ours.dec_thread_sharing()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
