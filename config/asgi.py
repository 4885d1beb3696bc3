import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from config.server.assets import with_static_files  # noqa: E402
from config.server.handler import PooledHandler  # noqa: E402
from config.server.proxies import as_forwarded  # noqa: E402
from games.live import publish  # noqa: E402
from games.sockets.consumer import LiveConsumer, NoSuchSocket  # noqa: E402

sockets = URLRouter(
    [
        path("ws/", LiveConsumer.as_asgi()),
        path("ws/c/<int:campaign>/", LiveConsumer.as_asgi()),
        path("ws/s/<int:pk>/", LiveConsumer.as_asgi()),
        path("ws/characters/<int:character>/", LiveConsumer.as_asgi()),
        path("ws/table/<slug:token>/", LiveConsumer.as_asgi()),
        re_path("", NoSuchSocket.as_asgi()),
    ]
)
router = ProtocolTypeRouter({"http": with_static_files(PooledHandler()), "websocket": sockets})


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    publish.note_server_loop()
    await router(as_forwarded(scope), receive, send)
