from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from types import SimpleNamespace
from typing import Any
from urllib.parse import urlsplit

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.http import Http404, parse_cookie
from django.http.request import split_domain_port, validate_host

from games.access import fetch
from games.live import publish

FORBIDDEN, TOO_MANY = 4403, 4429
GUESTS_PER_ADDRESS = 5  # Times the limit for a user, as many readers can share an address.

_open_sockets: Counter[str] = Counter()


@dataclass(frozen=True)
class Watch:
    user: int | None = None
    campaign: int | None = None
    scene: int | None = None
    table: bool = False
    character: int | None = None

    @property
    def groups(self) -> list[str]:
        watched = (
            (publish.user_group, self.user),
            (publish.campaign_group, self.campaign),
            (publish.sheet_group, self.character),
        )
        return [group(pk) for group, pk in watched if pk]

    def word_for(self, message: dict[str, Any]) -> str:
        """What this socket is told, if anything."""
        if self.table:
            return "changed" if message.get("table") else ""
        users, scenes = message.get("users"), message.get("scenes")
        allowed = users is None or self.user in users
        here = scenes is None or self.scene in scenes
        return str(message.get("word", "")) if allowed and here else ""


class LiveConsumer(AsyncWebsocketConsumer):
    """Watches a scene, a sheet, a campaign's table, or just the signed-in user's inbox."""

    watch: Watch | None = None
    holder = last_batch = ""
    shut_out = False  # Messages that were already queued still arrive after it is closed.

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first hop through its one sync thread, to close connections we never open.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        if not self._same_origin():
            await self.close()
            return
        if (watch := await self._authorise()) is None:
            await self._refuse(FORBIDDEN)
            return
        holder = (
            f"user {watch.user}" if watch.user else f"guest {self.scope.get('client', [''])[0]}"
        )
        if _open_sockets[holder] >= settings.SOCKETS_PER_USER * (
            1 if watch.user else GUESTS_PER_ADDRESS
        ):
            await self._refuse(TOO_MANY)
            return
        self.watch, self.holder = watch, holder
        _open_sockets[holder] += 1
        for group in watch.groups:
            await self.channel_layer.group_add(group, self.channel_name)
        await self.accept()

    async def _refuse(self, code: int) -> None:
        # Closed before it is accepted, a socket gives HTTP 403, and no page would see the code.
        await self.accept()
        await self.close(code)

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:
            # Also when the channel layer fails, which skips `disconnect`.
            await self._leave()

    async def _leave(self) -> None:
        if self.watch is None:
            return
        _open_sockets[self.holder] -= 1
        if not _open_sockets[self.holder]:
            del _open_sockets[self.holder]
        for group in self.watch.groups:
            with suppress(Exception):
                await self.channel_layer.group_discard(group, self.channel_name)

    async def nudge(self, message: dict[str, Any]) -> None:
        if self.shut_out or not (self.watch and (word := self.watch.word_for(message))):
            return
        if self.watch.scene:
            # A scene's update brings the inbox count too, so one word for a change is enough.
            if word == "unread" or message["batch"] == self.last_batch:
                return
            self.last_batch, word = message["batch"], "changed"
        await self.send(word)

    async def recheck(self, message: dict[str, Any]) -> None:
        if not self.shut_out and await self._authorise() != self.watch:
            self.shut_out = True
            await self.close(FORBIDDEN)

    def _header(self, name: bytes) -> str:
        return next((v.decode("latin1") for k, v in self.scope["headers"] if k == name), "")

    def _same_origin(self) -> bool:
        origin, host = self._header(b"origin"), self._header(b"host")
        if origin in settings.CSRF_TRUSTED_ORIGINS:
            return True
        known = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        with suppress(ValueError):
            return known and urlsplit(origin).netloc == host
        return False

    @database_sync_to_async
    def _authorise(self) -> Watch | None:
        route = self.scope["url_route"]["kwargs"]
        with suppress(Http404):
            if "token" in route:
                return Watch(campaign=fetch.table(route["token"]).campaign.pk, table=True)
            key = parse_cookie(self._header(b"cookie")).get(settings.SESSION_COOKIE_NAME)
            session = import_module(settings.SESSION_ENGINE).SessionStore(key)
            user = auth.get_user(SimpleNamespace(session=session))  # type: ignore[arg-type]
            if "character" in route:
                viewer, character = fetch.character(user, route["character"])
                return Watch(user.pk, viewer.campaign.pk, character=character.pk)
            if "pk" in route:
                viewer, scene = fetch.scene(user, route["pk"])
                return Watch(user.pk, viewer.campaign.pk, scene.pk)
            return Watch(user.pk) if user.pk else None
        return None


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
