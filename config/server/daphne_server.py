import ctypes
import os
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from daphne.server import Server
from django.conf import settings

from config.server.request import BoundedRequest

_M_ARENA_MAX = -8  # The `mallopt` parameter that caps arenas, from glibc's malloc.h.


class BoundedServer(Server):
    def listen_success(self, port: Any) -> None:
        build = self.http_factory.buildProtocol

        def build_bounded(address: Any) -> Any:
            protocol = build(address)
            protocol.requestFactory = BoundedRequest
            return protocol

        self.http_factory.buildProtocol = build_bounded
        super().listen_success(port)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        # Wait for a slow client to catch up, or Daphne would buffer a whole export in memory.
        if message.get("more_body"):
            await protocol.room_to_write.wait()


def _allow_many_sockets() -> None:
    """Raises the limit on open files, as the usual 1,024 would cap the number of WebSockets."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))


def _share_memory_between_threads() -> None:
    """Limits malloc's arenas: glibc would reserve 64 MB per thread, and keep freed memory there."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 2)


def run(host: str, port: int, ready: Callable[[], None]) -> bool:
    """Serves until stopped. Returns False if the server could not listen."""
    from config.asgi import application

    _allow_many_sockets()
    _share_memory_between_threads()
    interface = host.replace(":", r"\:")
    server = BoundedServer(
        application,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=1024"],
        ready_callable=ready,
        request_buffer_size=2**16,
        # Pings are most of what an idle socket costs. Proxies close one after a silent minute.
        ping_interval=50,
        # Daphne's WebSocket size limit also covers output, so our consumer limits input further.
        websocket_max_message_size=max(settings.PUSH_BYTES, settings.SOCKET_FRAME_BYTES),
        websocket_max_frame_size=settings.SOCKET_FRAME_BYTES,
    )
    server.run()
    return not server.abort_start
