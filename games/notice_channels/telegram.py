"""Telegram's Bot API. Updates come by long polling, so the site needs no public address."""

import json
import logging
import secrets
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from http.client import HTTPException
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from games.models import DutyState, GroupChat, Notice, User
from games.models.site import catch_up, site
from games.notice_channels.base import (
    ChatGone,
    ChatService,
    Message,
    NoticeChannel,
    ProfilePart,
    TrialFailed,
    TryLater,
    Undeliverable,
    cut_to_fit,
    without_mentions,
)
from games.notice_channels.http import post
from games.rules.names import without_controls

logger = logging.getLogger(__name__)
MOST_UNITS = 4096
POLL_SECONDS = 25
LEASE = timedelta(seconds=POLL_SECONDS + 35)
GROUP_CODE_LASTS = timedelta(days=1)
_TOPIC_ERRORS = ("TOPIC_CLOSED", "TOPIC_DELETED", "message thread not found")
_this_process = secrets.token_hex(8)


@dataclass(frozen=True)
class TelegramState:
    linked: bool
    link_asked_for: bool
    # The URL for connecting a user's Telegram. Empty until requested and our bot is known.
    link: str


class Telegram(NoticeChannel):
    key, name = "telegram", "Telegram"
    offer = gettext_lazy("In Telegram")

    def is_on(self) -> bool:
        return bool(site().telegram_token)

    def reachable(self, users: Collection[User]) -> list[User]:
        return [user for user in users if user.telegram_chat]

    def send(self, user: User, message: Message) -> None:
        try:
            _say(user.telegram_chat, f"{message.subject}\n{message.body}", message.link)
        except ChatGone:
            User.objects.filter(telegram_chat=user.telegram_chat).update(telegram_chat=None)
            raise

    def duties(self) -> dict[str, Callable[[], None]]:
        return {"telegram poll": poll}

    def profile_part(self, user: User) -> ProfilePart | None:
        if not self.is_on():
            return None
        code = user.telegram_code
        state = TelegramState(
            linked=bool(user.telegram_chat),
            link_asked_for=bool(code),
            link=_deep_link("start", code),
        )
        return ProfilePart("accounts/channels/telegram.html", state)

    def fields_when_picked(self) -> dict[str, Any]:
        return {"telegram_code": secrets.token_urlsafe(24)}


class TelegramGroup(ChatService):
    """Sends notices to Telegram groups, addressed as "group_id" or "group_id/topic_id"."""

    key, name = "tg_group", "Telegram"

    def is_on(self) -> bool:
        return bool(site().telegram_token)

    def link_for(self, chat: GroupChat) -> str:
        return _deep_link("startgroup", chat.code) if chat.created > _oldest_code() else ""

    def command_for(self, chat: GroupChat) -> str:
        name, code = bot_name(), _moving_code(chat) if chat.address else chat.code
        return f"/start@{name} {code}" if name else ""

    def send(self, chat: GroupChat, text: str, link: str) -> float:
        group, _slash, topic = chat.address.partition("/")
        where = {"message_thread_id": int(topic)} if topic else {}
        try:
            _say(int(group), without_mentions(text), link, **where)
        except _Moved as moved:
            GroupChat.objects.filter(pk=chat.pk).update(address=moved.to)
            raise TryLater("the group has become a supergroup", 1, alone=True) from None
        except TryLater as error:
            # Telegram rate-limits each group separately, so other groups need not wait.
            raise TryLater(
                str(error), error.seconds, alone=error.alone or bool(error.seconds)
            ) from None
        return 0


class _Unreachable(TryLater):
    pass


class _Moved(Undeliverable):
    def __init__(self, to: int) -> None:
        self.to = str(to)


def _oldest_code() -> datetime:
    return timezone.now() - GROUP_CODE_LASTS


def _moving_code(chat: GroupChat) -> str:
    """A one-use code that redirects the bot's messages to another topic of a Telegram group."""
    digest = salted_hmac("openphase.topic", f"{chat.pk} {chat.address}", algorithm="sha256")
    return digest.hexdigest()[:16]


def bot_name() -> str:
    bot = DutyState.objects.filter(name="telegram bot").first()
    return bot.holder if bot else ""


def _deep_link(parameter: str, code: str) -> str:
    name = bot_name()
    return f"https://t.me/{name}?{parameter}={code}" if name and code else ""


def _say(chat_id: int | None, text: str, link: str, **more: Any) -> None:
    # Send no parse_mode, so that Telegram does not read users' text as markup.
    options = {"is_disabled": True}
    call("sendMessage", chat_id=chat_id, text=fit(text, link), link_preview_options=options, **more)


def call(method: str, token: str = "", **parameters: Any) -> Any:
    url = f"{settings.TELEGRAM_API}/bot{token or site().telegram_token}/{method}"
    body, headers = json.dumps(parameters).encode(), {"Content-Type": "application/json"}
    try:
        with post(url, body, headers, timeout=parameters.get("timeout", 0) + 15) as answer:
            reply = dict(json.load(answer))
    except (OSError, HTTPException, TypeError, ValueError) as error:
        raise _Unreachable(f"Telegram cannot be reached ({type(error).__name__})") from None
    if reply.get("ok"):
        return reply["result"]
    reason = f"Telegram answered {reply.get('error_code')}: {reply.get('description')}"
    if method == "sendMessage" and (reply.get("error_code") == 403 or "chat not found" in reason):
        raise ChatGone(reason)
    if moved_to := reply.get("parameters", {}).get("migrate_to_chat_id"):
        raise _Moved(moved_to)
    if any(words in reason for words in _TOPIC_ERRORS):
        # A closed Telegram topic refuses messages until it is reopened or replaced, so retry.
        raise TryLater(reason, alone=True)
    if method == "sendMessage" and reply.get("error_code") in (400, 403):
        raise Undeliverable(reason)
    raise TryLater(reason, reply.get("parameters", {}).get("retry_after"))


def fit(text: str, link: str) -> str:
    return f"{cut_to_fit(text, MOST_UNITS - len(link) - 2)}\n\n{link}"


def _take_lease(holder: str) -> DutyState | None:
    """Takes the lock on polling Telegram, which allows one poller. None if it is taken."""
    now = timezone.now()
    DutyState.objects.get_or_create(name="telegram poll", defaults={"at": now})
    lease = DutyState.objects.filter(
        Q(holder__in=(holder, "")) | Q(at__lte=now), name="telegram poll"
    )
    return lease.get() if lease.update(holder=holder, at=now + LEASE) else None


def _bot_id(token: str) -> int:
    return int(token.partition(":")[0])


def chats_lost_to(token: str) -> int:
    """How many people's and groups' chats are linked to another bot than this token's."""
    if not DutyState.objects.filter(name="telegram bot").exclude(cursor=_bot_id(token)).exists():
        return 0
    groups = GroupChat.objects.filter(service=TelegramGroup.key).exclude(address="")
    return User.objects.exclude(telegram_chat=None).count() + groups.count()


@transaction.atomic
def adopt_bot(token: str, name: str) -> None:
    """Stores our Telegram bot's id. If it has changed, every user must connect Telegram again.

    A bot cannot write to someone who has not written to it first.
    """
    bot_id = _bot_id(token)
    if DutyState.objects.filter(name="telegram bot").exclude(cursor=bot_id).exists():
        linked = User.objects.exclude(telegram_chat=None)
        count = linked.update(telegram_chat=None, chose_a_channel=False)
        logger.warning("The bot is now @%s. Chats that must be linked again: %d.", name, count)
    DutyState("telegram bot", timezone.now(), name, bot_id).save()
    DutyState.objects.filter(name="telegram poll").update(cursor=0)


def try_token(token: str) -> str:
    """Returns the name of a token's bot, or raises TrialFailed."""
    try:
        name = str(call("getMe", token)["username"])
    except _Unreachable as error:
        cause = gettext_noop("This server cannot reach Telegram. Its provider may be blocking it.")
        raise TrialFailed(cause, str(error)) from None
    except TryLater as error:
        cause = gettext_noop("Telegram did not accept this token. Copy it from @BotFather again.")
        raise TrialFailed(cause, str(error)) from None
    with suppress(TryLater):
        if call("getWebhookInfo", token).get("url"):
            cause = gettext_noop("Another service is using this bot. Make a new one for the site.")
            raise TrialFailed(cause)
    return name


def poll(holder: str = _this_process, seconds: int = POLL_SECONDS) -> None:
    lease = _take_lease(holder)
    if lease is None:
        return
    token = site().telegram_token
    if not DutyState.objects.filter(name="telegram bot", cursor=_bot_id(token)).exists():
        adopt_bot(token, call("getMe", token)["username"])
        lease.cursor = 0
    updates = call(
        "getUpdates", token, offset=lease.cursor, timeout=seconds, allowed_updates=["message"]
    )
    catch_up()
    if token != site().telegram_token:
        return  # The owner changed the bot while we waited, and these updates are the old one's.
    # Telegram restarts update ids after an idle week, so an empty poll resets the offset to 0.
    DutyState.objects.filter(pk=lease.pk).update(
        cursor=updates[-1]["update_id"] + 1 if updates else 0
    )
    for update in updates:
        _answer(update.get("message", {}))


def _answer(message: dict[str, Any]) -> None:
    command, _space, code = message.get("text", "").partition(" ")
    chat = message.get("chat", {})
    if command.partition("@")[0] == "/start" and chat.get("type") in ("group", "supergroup"):
        # Telegram gives replies outside forum topics a thread id too, but we cannot post to it.
        topic = message.get("message_thread_id") if message.get("is_topic_message") else None
        _link_group(chat, topic, code.strip())
    if command != "/start" or chat.get("type") != "private":
        return
    user = User.objects.filter(telegram_code=code).first() if code else None
    spoken = message.get("from", {}).get("language_code", "")[:2]
    with translation.override(
        (user and user.language)
        or (spoken if spoken in dict(settings.LANGUAGES) else site().language)
    ):
        if user:
            User.objects.filter(pk=user.pk).update(telegram_chat=chat["id"], telegram_code="")
            text = _("Linked to %(name)s. Your notices will come here.") % {"name": user.username}
        else:
            text = _("To link this chat, open your settings on the site and get a fresh link.")
    with suppress(Undeliverable, TryLater):
        call("sendMessage", chat_id=chat["id"], text=text)


@transaction.atomic
def _link_group(group: dict[str, Any], topic: int | None, code: str) -> None:
    """Connects a Telegram group to the campaign whose one-use code was posted in the group.

    An unknown code is ignored, as it may be meant for another bot.
    """
    chats = GroupChat.objects.filter(service=TelegramGroup.key)
    here = chats.filter(Q(address=group["id"]) | Q(address__startswith=f"{group['id']}/"))
    chat = next((linked for linked in here if _moving_code(linked) == code), None)
    if code and not chat:
        chat = chats.filter(code=code, created__gt=_oldest_code()).first()
    if chat and chats.filter(pk=chat.pk, address=chat.address).update(
        address=f"{group['id']}/{topic}" if topic else str(group["id"]),
        title=without_controls(group.get("title", ""))[:200],
        code="",
        rests_until=None,
    ):
        Notice.objects.create(chat=chat, channel=chat.service, kind="test", next_try=timezone.now())
