import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from types import SimpleNamespace
from typing import Any
from urllib.parse import parse_qs, urlsplit

from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.http import Http404, parse_cookie
from django.http.request import split_domain_port, validate_host
from django.utils.datastructures import MultiValueDict

from games.access import fetch
from games.live import publish
from games.models import Scene
from games.presentation.scene.update import Position
from games.sockets import marks, rooms
from games.sockets.audience import SignIn
from games.sockets.pulse import pulse
from games.sockets.pushes import Page
from games.sockets.rooms import FORBIDDEN

TOO_LARGE, TOO_MANY = 4413, 4429
# Someone may send this many messages a minute for each socket that they may open, on any of them.
MESSAGES_PER_SOCKET = 10
# An IP address of guests gets this many times one user's socket limit, as guests may share it.
GUESTS_PER_ADDRESS = 5

_open_sockets: Counter[str] = Counter()
_messages: dict[int, Counter[str]] = {}  # This minute's, by who holds the socket.


@dataclass(frozen=True)
class Watch:
    user: int | None = None
    campaign: int | None = None
    scene: int | None = None
    table: bool = False
    character: int | None = None
    world: int | None = None  # The campaign again, if the page is one of its own, such as a map.
    is_gm: bool = False

    @property
    def groups(self) -> tuple[str, ...]:
        watched = (
            (publish.user_group, self.user),
            (publish.campaign_group, self.campaign),
            (publish.sheet_group, self.character),
            (publish.world_group, self.world),
        )
        return tuple(group(pk) for group, pk in watched if pk)

    def word_for(self, message: dict[str, Any]) -> str:
        if self.table:
            return "changed" if message.get("table") else ""
        users = message.get("users")
        if users is not None and self.user not in users:
            return ""
        if message.get("scenes") is None:
            return str(message.get("word", ""))
        # A list of scenes must not hear of a secret one, whose players are told through their
        # inboxes. A scene's own page is served by its room.
        is_known = message.get("table") or self.is_gm or users is not None
        return "scenes" if self.world and is_known else ""


def _fields(query: str) -> MultiValueDict[str, str]:
    return MultiValueDict(parse_qs(query))


class LiveConsumer(AsyncWebsocketConsumer):
    """A socket that watches a scene, a sheet, a campaign, a table screen or the user's inbox."""

    watch: Watch | None = None
    room: rooms.Room | None = None
    page: Page | None = None
    sign_in: SignIn | None = None
    holder = ""
    accepted = False
    # Channels still delivers queued messages after a socket closes; this flag gets them ignored.
    closed = False
    groups_joined: tuple[str, ...] = ()
    caught_up_at = 0.0  # When a page that is in no room was last told to fetch.
    most_sockets = 0

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Skip Channels' closing of old database connections, which queues on its one sync thread.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        if not self._same_origin():
            await self.close()
            return
        watch, scene = await self._authorise()
        if watch is None:
            await self._refuse(FORBIDDEN)
            return
        holder, most = f"user {watch.user}", settings.SOCKETS_PER_USER
        if not watch.user:
            holder, most = f"guest {self.scope.get('client', [''])[0]}", most * GUESTS_PER_ADDRESS
        if _open_sockets[holder] >= most:
            await self._refuse(TOO_MANY)
            return
        self.watch, self.holder, self.most_sockets = watch, holder, most
        _open_sockets[holder] += 1
        # A scene's sockets share one listener for campaign broadcasts, so none subscribes itself.
        self.groups_joined = (Watch(watch.user) if scene else watch).groups
        for group in self.groups_joined:
            await self.channel_layer.group_add(group, self.channel_name)
        if scene:
            self.page = Page(self.sign_in, self._asked_language(), self.tell, self.shut_out)
            self.room = rooms.enter(scene, self.page)
            await self.room.listening.wait()
        self.caught_up_at = time.monotonic()
        if not self.closed:
            await self.accept()
            self.accepted = True

    def _asked_language(self) -> str:
        asked = parse_qs(self.scope["query_string"].decode("latin1")).get("language", [""])[0]
        return asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE

    async def _refuse(self, code: int) -> None:
        # Accept the socket before closing it, or the browser gets HTTP 403 and not the close code.
        await self.accept()
        await self.close(code)

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:
            # Clean up here, as Channels skips `disconnect` when its channel layer fails.
            await self._leave()

    async def _leave(self) -> None:
        if self.watch is None:
            return
        _open_sockets[self.holder] -= 1
        if not _open_sockets[self.holder]:
            del _open_sockets[self.holder]
        if self.room and self.page:
            self.room.leave(self.page)
        for group in self.groups_joined:
            with suppress(Exception):
                await self.channel_layer.group_discard(group, self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if len(bytes_data or (text_data or "").encode()) > settings.SOCKET_FRAME_BYTES:
            await self.shut_out(TOO_LARGE)
        elif self._is_flooding():
            await self.shut_out(TOO_MANY)
        if self.closed or not self.watch:
            return
        word, _, query = (text_data or "").partition("?")
        if word == "beat":
            await self._answer_heartbeat(query)
        elif word == "read" and self.watch.scene and self.sign_in:
            await marks.save(self.watch.scene, self.sign_in, _fields(query))

    def _is_flooding(self) -> bool:
        if (minute := int(time.monotonic() // 60)) not in _messages:
            _messages.clear()
        heard = _messages.setdefault(minute, Counter())
        heard[self.holder] += 1
        return heard[self.holder] > self.most_sockets * MESSAGES_PER_SOCKET

    async def _answer_heartbeat(self, query: str) -> None:
        """A scene's page says what it holds. Any other is told when it has cause to fetch."""
        await self.tell("beat")
        if self.room and self.page and query:
            await self.room.heartbeat(self.page, Position.of(_fields(query)))
        elif await pulse.may_have_missed_a_message(self.caught_up_at):
            self.caught_up_at = time.monotonic()
            await self.tell("missed")

    async def tell(self, text: str) -> None:
        # Dropping a message before the socket is accepted is safe: pages catch up on connecting.
        if self.accepted and not self.closed:
            with suppress(Disconnected):
                await self.send(text)

    async def shut_out(self, code: int) -> None:
        if not self.closed:
            self.closed = True
            await self.close(code)

    async def say_word(self, message: dict[str, Any]) -> None:
        if not (self.watch and (word := self.watch.word_for(message))):
            return
        if not (self.room and self.page) or word == "talk":
            await self.tell(word)
        elif word == "inbox" and self.page.position:
            await self.room.bring_up_to_date(self.page)

    async def recheck(self, message: dict[str, Any]) -> None:
        if not self.closed and (await self._authorise())[0] != self.watch:
            await self.shut_out(FORBIDDEN)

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
    def _authorise(self) -> tuple[Watch | None, Scene | None]:
        route = self.scope["url_route"]["kwargs"]
        with suppress(Http404):
            if "token" in route:
                return Watch(campaign=fetch.screen(route["token"]).campaign_id, table=True), None
            key = parse_cookie(self._header(b"cookie")).get(settings.SESSION_COOKIE_NAME)
            session = import_module(settings.SESSION_ENGINE).SessionStore(key)
            user = auth.get_user(SimpleNamespace(session=session))  # type: ignore[arg-type]
            if "character" in route:
                viewer, character = fetch.character(user, route["character"])
                return Watch(user.pk, viewer.campaign.pk, character=character.pk), None
            if "campaign" in route:
                viewer = fetch.campaign(user, pk := route["campaign"])
                return Watch(user.pk, pk, world=pk, is_gm=viewer.is_gm), None
            if "pk" in route:
                viewer, scene = fetch.scene(user, route["pk"])
                self.sign_in = SignIn(viewer.user, session.session_key) if viewer.user else None
                return Watch(user.pk, viewer.campaign.pk, scene.pk), scene
            return Watch(user.pk) if user.pk else None, None
        return None, None


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
