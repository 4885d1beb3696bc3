import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

# These need the apps loaded.
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from config.assets import with_static_files  # noqa: E402
from config.handler import PooledHandler, at_the_door  # noqa: E402
from games.live.consumer import LiveConsumer, NoSuchSocket  # noqa: E402

sockets = URLRouter(
    [
        path("ws/", LiveConsumer.as_asgi()),
        path("ws/s/<int:pk>/", LiveConsumer.as_asgi()),
        path("ws/characters/<int:character>/", LiveConsumer.as_asgi()),
        path("ws/table/<slug:token>/", LiveConsumer.as_asgi()),
        re_path("", NoSuchSocket.as_asgi()),
    ]
)
application = at_the_door(
    ProtocolTypeRouter({"http": with_static_files(PooledHandler()), "websocket": sockets})
)
