"""DiscordChatExporter's JSON, and what its CSV shares with it."""

import posixpath
import re
from datetime import datetime
from typing import Any
from urllib.parse import unquote, urlsplit

from games.transfer.sources import marks, speakers
from games.transfer.sources.bundle import Bundle, File, names_a_picture
from games.transfer.sources.discord_text import markup
from games.transfer.sources.messages import (
    HERO,
    KEPT,
    NAME_ONLY,
    NARRATOR,
    Message,
    Part,
    Quote,
    Skipped,
    Speaker,
    Text,
    Thread,
)
from games.transfer.sources.spool import place_of

Data = dict[str, Any]
# Message types to import. The last two are replies to commands, which dice bots use.
_POSTS = {"Default", "Reply", "0", "19", "20", "23", "ChatInputCommand", "ContextMenuCommand"}
# Channel types that only their participants read, by the exporter's names and Discord's numbers.
_PRIVATE = {"DirectTextChat", "DirectGroupTextChat", "GuildPrivateThread", "1", "3", "12"}
NEARLY_FULL = 1200  # Of the 2,000 characters that Discord allows.
# A proxy bot cannot reply, so PluralKit and its like add an embed that links to the message.
_PROXIED_REPLY = re.compile(
    r"\*+\[(?:Reply to:|\(click to see attachment\))\]\(<?\S+/(\d{1,19})>?\)\*+ ?(.*)", re.DOTALL
)


def thread_of(head: Data) -> Thread:
    channel, guild = head["channel"], head.get("guild") or {}
    key = f"discord:{guild.get('id')}:{channel['id']}"
    server = "" if str(guild.get("id")) == "0" else guild.get("name") or ""
    return Thread(key, channel["name"], str(channel.get("type")) in _PRIVATE, server)


def _speaker(author: Data) -> Speaker:
    handle = author["name"]
    key = f"discord:{author['id']}:{handle}"
    if not author.get("isBot"):
        is_gm = any(speakers.is_gm_title(role["name"]) for role in author.get("roles") or ())
        name, account = author.get("nickname") or handle, f"discord account:{author['id']}"
        return Speaker(key, name, NARRATOR if is_gm else HERO, account, handle)
    # A webhook's message is a character's post, sent through a proxy bot such as Tupperbox.
    if author.get("discriminator") == "0000":
        return Speaker(f"discord:{handle}", handle)
    return Speaker(key, handle, NAME_ONLY)


def _pictures_of(embed: Data) -> list[str]:
    """An embed's `images` include its `image`, but only in newer exports."""
    pictures = (embed.get("image"), *(embed.get("images") or ()), embed.get("thumbnail"))
    return list(dict.fromkeys(each["url"] for each in pictures if each and each.get("url")))


def _count_parts(item: Data, by_bot: bool) -> int:
    attached = sum(len(item.get(key) or ()) for key in ("attachments", "embeds", "stickers"))
    in_embeds = sum(len(_pictures_of(embed)) for embed in item.get("embeds") or ()) * by_bot
    forwarded = item.get("forwardedMessage")
    return attached + in_embeds + (_count_parts(forwarded, True) if forwarded else 0)


def attachment(bundle: Bundle, file: File, text: Text, address: str, name: str = "") -> str:
    """An attachment as a picture or a link. A file that is neither leaves nothing in the post."""
    name = name or posixpath.basename(unquote(urlsplit(address.replace("\\", "/")).path))
    if path := bundle.attached_picture(address, file):
        shown = text.picture(path, name)
    else:
        text.parts.append(Part(name, "no_picture" if names_a_picture(name) else "attachment"))
        shown = marks.link_or_nothing(name, address)
    return marks.tagged("spoiler", shown) if name.startswith("SPOILER_") else shown


def read(bundle: Bundle, file: File, thread: str, item: Data) -> Message | Skipped:
    speaker, content = _speaker(item["author"]), item.get("content") or ""
    if str(item.get("type", "Default")) not in _POSTS:
        return Skipped("notice", place_of(speaker.name, item["timestamp"][:16].replace("T", " ")))
    by_bot = bool(item["author"].get("isBot"))
    message = Message(
        key=f"discord:{item['id']}:{int(datetime.fromisoformat(item['timestamp']).timestamp())}",
        thread=thread,
        position=int(item["id"]),
        speaker=speaker,
        date=item["timestamp"],
        text=Text(notes=["reactions"] if item.get("reactions") else []),
        edited=item.get("timestampEdited") or "",
        listed=_count_parts(item, by_bot),
        is_full=len(content) >= NEARLY_FULL,
    )
    names = {user["id"]: _speaker(user).name for user in item.get("mentions") or ()}
    message.text.body = _Writer(bundle, file, message, names).body(item, by_bot)
    reference, command = item.get("reference") or {}, item.get("interaction") or {}
    if command:
        user = _speaker(command["user"])
        message.quote = Quote(user.key, user.name, marks.literal(f"/{command['name']}"))
    elif reference.get("messageId") and not item.get("forwardedMessage"):
        message.answers = int(reference["messageId"])
    if speaker.role == NAME_ONLY:
        asked = marks.names_a_roll(command.get("name", ""))
        message.is_roll = asked or marks.tells_of_dice(message.text.body)
    else:
        message.is_roll = marks.is_dice_command(content)
    return message


class _Writer:
    def __init__(self, bundle: Bundle, file: File, message: Message, names: dict[str, str]) -> None:
        self.bundle, self.file, self.message, self.names = bundle, file, message, names
        self.text = message.text

    def body(self, item: Data, by_bot: bool) -> str:
        content = item.get("content") or ""
        pieces = [self._markup(content)]
        if forwarded := item.get("forwardedMessage"):
            pieces.append(marks.tagged("quote", self.body(forwarded, by_bot=True)))
        for embed in item.get("embeds") or ():
            shown = self._embed(embed) if by_bot else self._preview(embed)
            # Discord covers the preview of a link that is under a spoiler.
            pieces.append(marks.tagged("spoiler", shown) if _has_covered_link(content) else shown)
        for each in item.get("attachments") or ():
            pieces.append(self._attachment(each["url"], each.get("fileName") or ""))
        self.text.parts += (Part(each["name"], "attachment") for each in item.get("stickers") or ())
        return "\n\n".join(filter(None, pieces))

    def _markup(self, content: str | None) -> str:
        return markup(content or "", self.names)

    def _attachment(self, address: str, name: str = "") -> str:
        return attachment(self.bundle, self.file, self.text, address, name)

    def _preview(self, embed: Data) -> str:
        """A person's embed previews a link of theirs. If it leads to a picture, that is shown."""
        is_picture = not (embed.get("title") or embed.get("description") or embed.get("video"))
        paths = (self.bundle.picture(address, self.file) for address in _pictures_of(embed))
        if is_picture and (path := next(filter(None, paths), None)):
            return self.text.picture(path)
        self.text.parts.append(Part(embed.get("title") or embed.get("url") or "", "preview"))
        return ""

    def _embed(self, embed: Data) -> str:
        author = (embed.get("author") or {}).get("name") or ""
        pictures = "\n\n".join(filter(None, map(self._attachment, _pictures_of(embed))))
        if reply := _PROXIED_REPLY.match(embed.get("description") or ""):
            name = author.removesuffix("\ufe0f").removesuffix("↩").strip()
            self.message.answers = int(reply[1])
            self.message.quote = Quote(f"discord:{name}", name, self._markup(reply[2]) or "🖼")
            self.text.parts.append(Part(name, KEPT))
            return pictures
        title = marks.linked(self._markup(embed.get("title")), embed.get("url") or "")
        footer = marks.literal((embed.get("footer") or {}).get("text") or "")
        lines = (
            marks.tagged("b", marks.literal(author)),
            marks.tagged("b", title),
            self._markup(embed.get("description")),
            *(
                f"{self._markup(field['name'])}: {self._markup(field['value'])}"
                for field in embed.get("fields") or ()
            ),
            marks.tagged("size", footer, "small"),
        )
        shown = "\n\n".join(filter(None, ("\n".join(filter(None, lines)), pictures)))
        outcome = "embed" if embed.get("video") or not (shown or _pictures_of(embed)) else KEPT
        self.text.parts.append(Part(embed.get("title") or embed.get("url") or "", outcome))
        return shown


def _has_covered_link(content: str) -> bool:
    return any("://" in covered for covered in content.split("||")[1:-1:2])
