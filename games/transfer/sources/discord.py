import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from games.transfer.sources import marks
from games.transfer.sources.bundle import Bundle, File, names_a_picture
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

# Message types to import. The last two are replies to commands, which dice bots use.
_POSTS = {"Default", "Reply", "0", "19", "20", "23", "ChatInputCommand", "ContextMenuCommand"}
# Channel types that only their participants read, by the exporter's names and Discord's numbers.
_PRIVATE = {"DirectTextChat", "DirectGroupTextChat", "GuildPrivateThread", "1", "3", "12"}
# Discord allows 2,000 characters, so a nearly full message is joined to its author's next one.
NEARLY_FULL, SOON = 1200, timedelta(minutes=5)
MOST_JOINED = 25

_CODE = re.compile(r"```(?:\w{1,20}\n)?(.+?)```|`([^`\n]+)`", re.DOTALL)
# Finds Discord spoiler bars (||). Code and escapes also match, so that bars in them are skipped.
_BARS = re.compile(rf"{_CODE.pattern}|\\.|(?P<bars>\|\|)", re.DOTALL)
_SPOILER_END = re.compile(r"\\*\[(?=/(?:spoiler|sblock)\])", re.IGNORECASE)
_REWRITES = (
    (re.compile(r"(?<![\w\\])__(?=\S)([^\n]{1,2000}?)(?<=\S)__(?!\w)"), r"[u]\1[/u]"),
    (re.compile(r"^(#{1,3}) +(.+)", re.MULTILINE), r"[h3]\2[/h3]"),
    (re.compile(r"^-# +(.+)", re.MULTILINE), r"[size=small]\1[/size]"),
    (re.compile(r"^>>> (.+)", re.MULTILINE | re.DOTALL), r"[quote]\1 [/quote]"),
    (re.compile(r"<(https?://[^\s<>]+)>"), r"\1"),
    (re.compile(r"<a?(:\w+:)\d+>"), r"\1"),
)


def _with_spoilers(content: str) -> str:
    bars = [found for found in _BARS.finditer(content) if found["bars"]]
    pieces, done = [], 0
    for opener, closer in zip(bars[::2], bars[1::2], strict=False):
        inner = _SPOILER_END.sub(r"\\[", content[opener.end() : closer.start()])
        pieces += [marks.disarmed_end(content[done : opener.start()]), marks.spoiler(inner)]
        done = closer.end()
    return "".join(pieces) + content[done:]


def _markup(content: str) -> str:
    pieces = []
    for place, piece in enumerate(_CODE.split(_with_spoilers(content))):
        if piece and place % 3:
            piece = marks.code(piece) if place % 3 == 1 else marks.literal(piece)
        elif piece:
            for pattern, ours in _REWRITES:
                piece = pattern.sub(ours, piece)
        pieces.append(piece or "")
    return "".join(pieces)


def _embedded(embed: dict[str, Any]) -> str:
    lines = [marks.tagged("b", _markup(embed.get("title") or "")), embed.get("description") or ""]
    lines += [f"{field['name']}: {field['value']}" for field in embed.get("fields") or ()]
    return _markup("\n".join(filter(None, lines)))


class Discord:
    def __init__(self, bundle: Bundle, file: File, head: dict[str, Any]) -> None:
        self.bundle, self.file = bundle, file
        channel, guild = head["channel"], head.get("guild") or {}
        key = f"discord:{guild.get('id')}:{channel['id']}"
        self.thread = Thread(key, channel["name"], str(channel.get("type")) in _PRIVATE)
        self.run: list[Message] = []
        self.continues_until: datetime | None = None

    def read(self, item: dict[str, Any]) -> Iterator[Found]:
        author, date, content = item["author"], item["timestamp"], item.get("content") or ""
        where = f"{author['name']} · {date[:16].replace('T', ' ')}"
        if str(item.get("type", "Default")) not in _POSTS:
            yield Skipped("notice", where)
            return
        is_bot = bool(author.get("isBot"))
        # Only a bot's embeds are kept, as a person's are link previews.
        embeds = map(_embedded, item.get("embeds") or ()) if is_bot else ()
        text = Text("\n\n".join(filter(None, (_markup(content), *embeds))))
        yield from self._attach(item, text, where)
        # A webhook's message is a character's post, sent through a proxy bot such as Tupperbox.
        is_proxy = is_bot and author.get("discriminator") == "0000"
        is_roll = is_bot and not is_proxy and marks.tells_of_dice(text.body)
        name = author["name"] if is_bot else author.get("nickname") or author["name"]
        key = (
            f"discord:{author['name']}" if is_proxy else f"discord:{author['id']}:{author['name']}"
        )
        speaker = Speaker(key, name, NAME_ONLY if is_bot and not is_proxy else HERO)
        sent = datetime.fromisoformat(date)
        if text.pictures or not self._goes_on(speaker, sent):
            self.run = []
        message = Message(
            key=f"discord:{item['id']}:{int(sent.timestamp())}",
            thread=self.thread.key,
            position=int(item["id"]),
            speaker=speaker,
            date=date,
            text=text,
            edited=item.get("timestampEdited") or "",
            is_roll=is_roll,
            follows=self.run[-1].key if self.run else "",
        )
        self.run.append(message)
        self.continues_until = sent + SOON if len(content) >= NEARLY_FULL else None
        yield message

    def _goes_on(self, speaker: Speaker, sent: datetime) -> bool:
        same = 0 < len(self.run) < MOST_JOINED and self.run[-1].speaker == speaker
        return same and self.continues_until is not None and sent <= self.continues_until

    def _attach(self, item: dict[str, Any], text: Text, where: str) -> Iterator[Found]:
        for attachment in item.get("attachments") or ():
            name, address = attachment.get("fileName") or "", attachment["url"]
            if path := self.bundle.picture(address, self.file):
                shown = text.picture(path, name)
            else:
                shown = marks.linked(marks.literal(name), address)
                is_picture = names_a_picture(name)
                yield Skipped("no_picture" if is_picture else "attachment", f"{where} · {name}")
            is_spoiler = name.startswith("SPOILER_")
            text.body += "\n\n" + (marks.tagged("spoiler", shown) if is_spoiler else shown)
        for sticker in item.get("stickers") or ():
            yield Skipped("attachment", f"{where} · {sticker['name']}")
