"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from collections.abc import Iterator
from typing import Any

from games.transfer.sources import marks
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.messages import (
    HERO,
    NAME_ONLY,
    Found,
    Message,
    Skipped,
    Speaker,
    Text,
    Thread,
)

# Personal data in a Telegram account's export, which the parser discards as it reads.
PERSONAL = (
    *("personal_information", "profile_pictures", "contacts", "frequent_contacts"),
    *("sessions", "web_sessions", "stories", "other_data"),
)
_TAGS = {"bold": "b", "italic": "i", "underline": "u", "strikethrough": "s", "blockquote": "quote"}
_ATTACHED = ("file", "poll", "location_information", "contact_information")
_PRIVATE_CHATS = ("personal_chat", "saved_messages", "bot_chat")
NOBODY = "Deleted Account"  # The name that Telegram shows for a user who deleted their account.


def thread_of(chat: dict[str, Any]) -> Thread:
    title = chat.get("name") or chat.get("type") or "Telegram"
    return Thread(f"telegram:{chat['id']}", title, chat.get("type") in _PRIVATE_CHATS)


def _markup(text: Any) -> str:
    if isinstance(text, str):
        return marks.literal(text)
    if isinstance(text, list):
        return "".join(map(_markup, text))
    kind, inner = text.get("type"), text.get("text", "")
    if kind == "pre":
        return marks.code(inner)
    if kind == "spoiler":
        return marks.spoiler(_markup(inner))
    if kind == "link" and re.fullmatch(r"https?://[^\s\[\]]+", inner):
        # A bare URL is wrapped in [url], or the text right after it would become part of the link.
        return marks.tagged("url", inner)
    if kind == "text_link":
        return marks.linked(_markup(inner), text["href"])
    return marks.tagged(_TAGS[kind], _markup(inner)) if kind in _TAGS else _markup(inner)


def _rich(part: Any) -> str:
    """Converts a Telegram rich message, keeping only its words and emphasis."""
    if isinstance(part, list):
        return "".join(map(_rich, part))
    if not isinstance(part, dict):
        return marks.literal(part) if isinstance(part, str) else ""
    inner = _rich(part.get("text"))
    nested = (value for key, value in part.items() if key != "text" and not isinstance(value, str))
    for value in nested:
        blocks = map(_rich, value if isinstance(value, list) else [value])
        inner = "\n\n".join(filter(None, (inner, *blocks)))
    if part.get("type") == "spoiler":
        return marks.tagged("spoiler", inner)
    return marks.tagged(_TAGS[part["type"]], inner) if part.get("type") in _TAGS else inner


def read(bundle: Bundle, file: File, thread: str, item: dict[str, Any]) -> Iterator[Found]:
    name = item.get("from") or item.get("actor") or NOBODY
    where = f"{name} · {item.get('date', '')[:16].replace('T', ' ') or item['id']}"
    if item["type"] != "message":
        yield Skipped("notice", where)
        return
    text = Text(_markup(item.get("text") or "") or _rich(item.get("rich_message")))
    if source := item.get("forwarded_from"):
        text.body = marks.tagged("quote", text.body, source)
    is_sticker = item.get("media_type") == "sticker"
    photo = item.get("photo") or ("" if is_sticker else item.get("file"))
    if photo and (path := bundle.picture(photo, file)):
        shown = text.picture(path)
        shown = marks.tagged("spoiler", shown) if item.get("media_spoiler") else shown
        text.body = f"{shown}\n\n{text.body}"
    elif "photo" in item or any(key in item for key in _ATTACHED):
        yield Skipped("no_picture" if "photo" in item else "attachment", where)
        if not text.body.strip():
            return
    sender = str(item.get("from_id") or name).removeprefix("user")
    is_bot = bool(re.search(r"(?:\bbot|Bot|\b[Бб]от)$", name))
    yield Message(
        key=f"{thread}:{item['id']}",
        thread=thread,
        position=int(item["id"]),
        speaker=Speaker(f"telegram:{sender}", name, NAME_ONLY if is_bot else HERO),
        date=str(item.get("date_unixtime") or item["date"]),
        text=text,
        edited=str(item.get("edited_unixtime") or ""),
        is_roll=(is_bot or "via_bot" in item) and marks.tells_of_dice(text.body),
    )
