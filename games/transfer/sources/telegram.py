"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from typing import Any

from games.transfer.sources import marks
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.dates import read_date
from games.transfer.sources.messages import (
    HERO,
    MASKED,
    NAME_ONLY,
    Message,
    Part,
    Skipped,
    Speaker,
    Text,
    Thread,
)
from games.transfer.sources.spool import place_of

Data = dict[str, Any]
# Personal data in a Telegram account's export, which the parser discards as it reads.
PERSONAL = (
    *("personal_information", "profile_pictures", "contacts", "frequent_contacts"),
    *("sessions", "web_sessions", "stories", "other_data"),
)
NEARLY_FULL = 2000  # Telegram cuts a long text at a break in the second half of 4,096 characters.
NOBODY = "Deleted Account"  # The name that Telegram shows for a user who deleted their account.
_TAGS = {"bold": "b", "italic": "i", "underline": "u", "strikethrough": "s", "blockquote": "quote"}
# A message, like a block of a rich one, has at most one of these.
_ATTACHED = (
    *("photo", "file", "photo_skip_reason", "file_skip_reason", "poll", "todo_list", "geo"),
    *("location_information", "place_name", "contact_information", "game_title"),
    *("invoice_information", "giveaway_information", "giveaway_results", "paid_stars_amount"),
)
_PRIVATE_CHATS = ("personal_chat", "saved_messages", "bot_chat")
_BOT = re.compile(r"(?:\bbot|Bot|\b[Бб]от)$")


def thread_of(chat: Data) -> Thread:
    title = chat.get("name") or chat.get("type") or "Telegram"
    return Thread(f"telegram:{chat['id']}", title, chat.get("type") in _PRIVATE_CHATS, title)


def _plain(text: Any) -> str:
    if isinstance(text, list):
        return "".join(map(_plain, text))
    return text if isinstance(text, str) else _plain(text.get("text", ""))


def _markup(text: Any) -> str:
    if isinstance(text, str):
        return marks.literal(text)
    if isinstance(text, list):
        return "".join(map(_markup, text))
    kind, inner = text.get("type"), text.get("text", "")
    if kind == "pre":
        return marks.code(inner)
    return marks.bare_link(inner) if kind == "link" else _styled(text, _markup(inner))


def _styled(entity: Data, inner: str) -> str:
    kind = entity.get("type")
    if kind == "spoiler":
        return marks.spoiler(inner)
    if kind == "text_link":
        return marks.linked(inner, entity["href"])
    return marks.tagged(_TAGS[kind], inner) if kind in _TAGS else inner


def _count_parts(part: Any) -> int:
    if isinstance(part, list):
        return sum(map(_count_parts, part))
    if not isinstance(part, dict):
        return 0
    return any(key in part for key in _ATTACHED) + sum(map(_count_parts, part.values()))


def _speaker(item: Data) -> Speaker:
    name = item.get("from") or item.get("actor") or NOBODY
    key = f"telegram:{str(item.get('from_id') or name).removeprefix('user')}"
    # In a channel, and for an anonymous admin, only the signature tells who wrote.
    if signature := item.get("author"):
        return Speaker(f"{key}{MASKED}{signature}", signature, handle=name)
    return Speaker(key, name, NAME_ONLY if _BOT.search(name) else HERO)


class Chat:
    def __init__(self, bundle: Bundle, file: File, key: str) -> None:
        self.bundle, self.file, self.key = bundle, file, key
        self.commands: dict[int, str] = {}  # The latest commands, such as /roll, by message id.
        self.last = 0

    def read(self, item: Data) -> Message | Skipped:
        speaker, number, before = _speaker(item), int(item["id"]), self.last
        date = str(item.get("date_unixtime") or item.get("date") or "")
        if item["type"] != "message":
            read = read_date(date)
            where = place_of(speaker.name, read.label) if read else f"#{number}"
            return Skipped("notice", where)
        self.last, text, words = number, Text(), _plain(item.get("text") or "")
        said = _markup(item.get("text") or "") or self._rich(item.get("rich_message"), text)
        text.body = "\n\n".join(filter(None, (self._attached(item, text), said)))
        if "forwarded_from" in item:
            text.body = marks.tagged("quote", text.body, item["forwarded_from"] or "")
        message = Message(
            key=f"{self.key}:{item['id']}",
            thread=self.key,
            position=number,
            speaker=speaker,
            date=date or item["date"],
            text=text,
            edited=str(item.get("edited_unixtime") or ""),
            listed=any(key in item for key in _ATTACHED) + _count_parts(item.get("rich_message")),
            is_full=len(words) >= NEARLY_FULL,
            answers=answered_by(item),
        )
        text.notes = ["reactions"] * bool(item.get("reactions"))
        text.notes += ["reply"] * ("reply_to_peer_id" in item)
        self._note_dice(message, words, "via_bot" in item, before)
        return message

    def _note_dice(self, message: Message, words: str, via_bot: bool, before: int) -> None:
        """An export does not say who is a bot, so one is known by its name or by what it sends."""
        if words.startswith("/"):
            self.commands = dict([*self.commands.items(), (message.position, words)][-20:])
            message.is_roll = marks.is_dice_command(words)
            return
        command = self.commands.get(message.answers or 0) or self.commands.get(before, "")
        message.may_be_roll = marks.gives_a_result(words, asked=marks.names_a_roll(command))
        is_bots = via_bot or message.speaker.role == NAME_ONLY
        message.is_roll = is_bots and marks.tells_of_dice(words)

    def _attached(self, holder: Data, text: Text) -> str:
        if not (kind := next((key for key in _ATTACHED if key in holder), "")):
            return ""
        address = str(holder.get("photo") or holder.get("file") or "")
        path = self.bundle.attached_picture(address, self.file)
        if path and holder.get("media_type") != "sticker":
            is_covered = holder.get("media_spoiler") or holder.get("spoiler")
            return marks.tagged("spoiler", text.picture(path)) if is_covered else text.picture(path)
        name = holder.get("sticker_emoji") or holder.get("file_name") or holder.get("media_type")
        outcome = "no_picture" if kind.startswith("photo") else "attachment"
        text.parts.append(Part(name or kind, outcome))
        return ""

    def _rich(self, part: Any, text: Text) -> str:
        """Converts a rich message, keeping its words, emphasis and pictures."""
        if isinstance(part, list):
            return "".join(self._rich(each, text) for each in part)
        if not isinstance(part, dict):
            return marks.literal(part) if isinstance(part, str) else ""
        blocks = [self._attached(part, text), self._rich(part.get("text"), text)]
        for key, value in part.items():
            if key != "text" and not isinstance(value, str):
                nested = value if isinstance(value, list) else [value]
                blocks += (self._rich(each, text) for each in nested)
        inner = "\n\n".join(filter(None, blocks))
        is_folded = part.get("type") in ("spoiler", "details")
        return marks.tagged("spoiler", inner) if is_folded else _styled(part, inner)


def answered_by(item: Data) -> int | None:
    """The id of the message of the same chat to which this one replies."""
    answered = None if "reply_to_peer_id" in item else item.get("reply_to_message_id")
    return None if answered is None else int(answered)
