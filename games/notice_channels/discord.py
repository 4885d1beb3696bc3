"""Posts to Discord webhooks. Only the id and token are stored, so a GM cannot choose the host."""

import json
import re
from contextlib import suppress
from http.client import HTTPException
from importlib.metadata import version
from typing import Any

from django.conf import settings

from games.models import GroupChat
from games.notice_channels.base import (
    ChatGone,
    ChatService,
    TryLater,
    Undeliverable,
    cut_to_fit,
    without_mentions,
)
from games.notice_channels.http import post
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_UNITS = 2000
SUPPRESS_EMBEDS = 1 << 2
TIMEOUT, LONGEST_REST = 15, 24 * 3600
_WEBHOOK = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v\d{1,2})?/webhooks/"
    r"(\d{1,20}/[\w-]{1,120})/?(\?thread_id=\d{1,20})?",
    re.ASCII,
)
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|^[-+]|:(?=//)", re.MULTILINE)


class Discord(ChatService):
    key, name = "discord", "Discord"

    def is_on(self) -> bool:
        return True

    def read_address(self, typed: str) -> str:
        if not (found := _WEBHOOK.fullmatch(typed)):
            raise Refusal(
                "not_a_webhook",
                _(
                    "That is not a Discord webhook's address. One begins with "
                    "https://discord.com/api/webhooks/"
                ),
            )
        return found[1] + (found[2] or "")

    def send(self, chat: GroupChat, text: str, link: str) -> float:
        literal = _MARKUP.sub(r"\\\g<0>", without_mentions(text))
        message = {
            "content": f"{cut_to_fit(literal, MOST_UNITS - len(link) - 1)}\n{link}",
            "allowed_mentions": {"parse": []},
            "flags": SUPPRESS_EMBEDS,
        }
        try:
            status, headers, reply = _post(chat.address, message)
        except (OSError, HTTPException) as error:
            raise TryLater(f"Discord cannot be reached ({type(error).__name__})") from None
        if 200 <= status < 300:
            spent = headers.get("X-RateLimit-Remaining") == "0"
            return _seconds(headers.get("X-RateLimit-Reset-After")) if spent else 0
        reason = f"Discord answered {status} {reply.get('message', '')}".strip()
        if status == 429:
            seconds = _seconds(reply.get("retry_after")) or _seconds(headers.get("Retry-After"))
            # Hold all Discord messages unless the reply says that the rate limit is not global. A
            # reply with no JSON is from Cloudflare, whose limit is global.
            raise TryLater(reason, seconds or None, alone=reply.get("global") is False)
        if status in (401, 404) and "code" in reply:
            raise ChatGone(reason)
        if status == 400 or (status == 403 and "code" in reply):
            raise Undeliverable(reason)
        raise TryLater(reason)


def _post(address: str, message: dict[str, Any]) -> tuple[int, Any, dict[str, Any]]:
    # Without `wait=true`, Discord reports no error for a message that it failed to save.
    joint = "&" if "?" in address else "?"
    answer = post(
        f"{settings.DISCORD_API}/api/v10/webhooks/{address}{joint}wait=true",
        json.dumps(message).encode(),
        {
            "Content-Type": "application/json",
            "User-Agent": f"DiscordBot ({settings.SITE_URL}, {version('openphase')})",
        },
        TIMEOUT,
    )
    with answer, suppress(TypeError, ValueError):
        return answer.status, answer.headers, dict(json.load(answer))
    return answer.status, answer.headers, {}


def _seconds(said: Any) -> float:
    with suppress(TypeError, ValueError):
        return max(0, min(float(said), LONGEST_REST))
    return 0
