"""Detects each uploaded file's format, and parses it into the spool (a scratch database)."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import forums, ours, telegram
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.dates import read_date
from games.transfer.sources.discord import Discord
from games.transfer.sources.json_stream import JsonStream
from games.transfer.sources.limits import MOST_POSTS
from games.transfer.sources.messages import Found, Message, Skipped, Thread, damaged_at, one_line
from games.transfer.sources.report import Report, note
from games.transfer.sources.spool import Spool
from games.transfer.sources.spreadsheets import read_table

_MESSAGES, _ANSWERS, _ENTRIES = ("messages",), ("response",), ("scenes", "entries")
_CHATS = [(shelf, "list", "messages") for shelf in ("chats", "left_chats")]
_READABLE = (".json", ".html", ".htm", ".xhtml", ".php", ".csv", ".tsv", ".txt")
_UNKNOWN = _("It is no export, saved page or table that we know.")


def _by_name(file: File) -> str:
    """A sort key that puts “part 2” before “part 10”."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), file.path)


@dataclass
class Reader:
    bundle: Bundle
    spool: Spool
    only_posts: bool = False
    chosen_chats: Collection[str] = ()
    progress: Callable[[int], None] = lambda count: None
    report: Report = field(default_factory=dict)
    chats: dict[str, dict[str, Any]] = field(default_factory=dict)
    own_file: File | None = None
    count: int = 0

    def read(self) -> None:
        # Browsers save a page's assets in a folder named “<page>_files”, which is skipped.
        stems = {file.path.rpartition(".")[0] for file in self.bundle.files} - {""}
        for place, file in enumerate(sorted(self.bundle.files, key=_by_name)):
            if file.is_picture or file.path.rpartition("_files/")[0] in stems:
                continue
            if file.in_zip and not file.path.lower().endswith(_READABLE):
                note(self.report, "file", file.name)
                continue
            try:
                self._take(self._read_file(file, place))
            except Refusal as refusal:
                if refusal.code == "unknown" and len(self.bundle.files) > 1:
                    note(self.report, "file", file.name)
                    continue
                message = _("“%(file)s”: %(fault)s")
                raise Refusal(refusal.code, message, file=file.name, fault=refusal.phrase) from None

    def _counted(self) -> None:
        self.count += 1
        if self.count > MOST_POSTS:
            message = _("An import takes %(most)s posts at most. Export a shorter span of time.")
            raise Refusal("too_large", message, most=MOST_POSTS)
        self.progress(self.count)

    def _take(self, findings: Iterable[Found]) -> None:
        for found in findings:
            if isinstance(found, Thread):
                self.spool.name_thread(found)
            elif isinstance(found, Skipped):
                note(self.report, found.reason, one_line(found.where, 200))
            else:
                self._take_message(found)

    def _take_message(self, message: Message) -> None:
        where = one_line(f"{message.speaker.name} · {message.date.replace('T', ' ')[:30]}", 200)
        self._counted()
        with damaged_at(where):
            if message.date and not read_date(message.date):
                raise ValueError("The date cannot be read.")
            if not (message.text.body.strip() or message.text.hidden.strip()):
                note(self.report, "empty", where)
            elif not self.spool.add(message):
                note(self.report, "twice", where)

    def _read_file(self, file: File, place: int) -> Iterator[Found]:
        with file.open() as stream:
            start = stream.read(1024)
        first = start.decode(file.encoding, "ignore").lstrip()[:1]
        if not first:
            raise Refusal("unknown", _("It is empty."))
        if first in "{[":
            yield from self._read_json(file)
        elif first != "<":
            yield from read_table(file, first_position=place << 32)
        else:
            found = list(forums.read_page(self.bundle, file))
            if not found:
                message = _(
                    "It has no posts of phpBB or PunBB. From Discord or Telegram, export JSON, "
                    "and not HTML."
                )
                raise Refusal("unknown", message)
            yield from found

    def _read_json(self, file: File) -> Iterator[Found]:
        discord: Discord | None = None
        in_chats: Counter[str] = Counter()
        with file.open_text() as text:
            json = JsonStream(text, (_MESSAGES, _ANSWERS, _ENTRIES, *_CHATS), telegram.PERSONAL)
            for number, (path, item) in enumerate(json.items(), start=1):
                head = json.head
                with damaged_at(f"{path[-1]} › {number}"):
                    if path == _ENTRIES:
                        self._counted()
                        self.spool.keep(len(head["scenes"]) - 1, item)
                    elif path == _ANSWERS:
                        yield from forums.read_answer(self.bundle, file, item)
                    elif path == _MESSAGES and "channel" in head:
                        discord = discord or Discord(self.bundle, file, head)
                        yield from discord.read(item)
                    elif path == _MESSAGES and "id" not in head:
                        raise Refusal("unknown", _UNKNOWN)
                    else:
                        chat = head if path == _MESSAGES else head[path[0]]["list"][-1]
                        key = telegram.thread_of(chat).key
                        in_chats[key] += item["type"] == "message"
                        if path == _MESSAGES or key in self.chosen_chats:
                            yield from telegram.read(self.bundle, file, key, item)
        with damaged_at(file.name):
            yield from [discord.thread] if discord else self._finish(file, json.head, in_chats)

    def _finish(self, file: File, head: Any, in_chats: Counter[str]) -> Iterator[Found]:
        if not isinstance(head, dict):
            raise Refusal("unknown", _UNKNOWN)
        if head.get("format") in (ours.CAMPAIGN, ours.ADVENTURE):
            yield from self._finish_ours(file, head)
        elif "chats" in head:
            chats = (c for shelf, *_rest in _CHATS for c in head.get(shelf, {}).get("list", ()))
            for chat in chats:
                thread = telegram.thread_of(chat)
                if count := in_chats[thread.key]:
                    self.chats[thread.key] = {"title": one_line(thread.title, 120), "count": count}
                if thread.key in self.chosen_chats:
                    yield thread
        elif in_chats:
            yield telegram.thread_of(head)
        elif not head.keys() & {"messages", "response"}:
            raise Refusal("unknown", _UNKNOWN)

    def _finish_ours(self, file: File, head: dict[str, Any]) -> Iterator[Found]:
        ours.vet_version(head)
        readable = sum(each.path.lower().endswith(_READABLE) for each in self.bundle.files)
        if readable > 1 or self.own_file:
            raise Refusal("alone", _("Import a campaign or an adventure with no other files."))
        self.spool.keep(-1, head)
        if self.only_posts and head["format"] == ours.CAMPAIGN:
            self.count = 0
            yield from ours.posts(self.bundle, file, self.spool)
        else:
            self.own_file = file
