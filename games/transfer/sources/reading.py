"""Detects each uploaded file's format, and parses it into the spool (a scratch database)."""

import re
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import discord, ours, saved_pages, settling, telegram
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.dates import read_date
from games.transfer.sources.forums import Forums
from games.transfer.sources.json_stream import JsonStream, Path
from games.transfer.sources.limits import MOST_POSTS
from games.transfer.sources.messages import Found, Message, Skipped, Thread, damaged_at, one_line
from games.transfer.sources.report import note
from games.transfer.sources.spool import Spool, place_of
from games.transfer.sources.spreadsheets import read_table
from games.transfer.sources.telegram_topics import EarlierThreads, Topics

_MESSAGES, _ANSWERS, _ENTRIES = ("messages",), ("response",), ("scenes", "entries")
_CHATS = [(shelf, "list", "messages") for shelf in ("chats", "left_chats")]
_PAGES = (".html", ".htm", ".xhtml", ".php", *saved_pages.ENDINGS)
_READABLE = (".json", ".csv", ".tsv", ".txt", *_PAGES)
_JSON = re.compile(r'\{\s*(?:["}]|$)|\[\s*(?:[\[\]{"]|$)')
# The folder in which a browser saves a page's pictures, or DiscordChatExporter a chat's media.
_ASSETS = re.compile(r"(.+?)[_.-](?:files|fichiers|dateien)/", re.IGNORECASE)
_UNKNOWN = _("It is no export, saved page or table that we know.")


def _by_name(file: File) -> str:
    """A sort key that puts “part 2” before “part 10”."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), file.path)


def _stream(text: IO[str]) -> JsonStream:
    return JsonStream(text, (_MESSAGES, _ANSWERS, _ENTRIES, *_CHATS), telegram.PERSONAL)


class _Chats:
    """Tells whose messages a file's stream is at."""

    def __init__(self, file: File) -> None:
        self.file = file

    @cached_property
    def _whole_head(self) -> Any:
        """An editor may have moved a chat's id after its messages, which costs a second pass."""
        with self.file.open_text() as text:
            deque((json := _stream(text)).items(), maxlen=0)
        return json.head

    def at(self, head: Any, path: Path) -> dict[str, Any]:
        if path == _MESSAGES:
            is_named = "id" in head or {"guild", "channel"} <= head.keys()
            chat: dict[str, Any] = head if is_named else self._whole_head
        else:
            so_far = head[path[0]]["list"]
            listed = so_far if "id" in so_far[-1] else self._whole_head[path[0]]["list"]
            chat = listed[len(so_far) - 1]
        if not chat.keys() & {"id", "channel"}:
            raise Refusal("unknown", _UNKNOWN)
        return chat


@dataclass
class Reader:
    bundle: Bundle
    spool: Spool
    only_posts: bool = False
    chosen_chats: Collection[str] = ()
    progress: Callable[[int], None] = lambda count: None
    earlier_threads: EarlierThreads = lambda keys: {}

    def read(self) -> None:
        faults = self._read_all()
        # A file may come before the message that attaches it. Then all is read again without it.
        if not self.bundle.attached.isdisjoint(self._tried):
            faults = self._read_all()
        found_any = self.spool.messages or self.count or self.chats or self.own_file
        for file, refusal in faults:
            if refusal.code != "unknown" or not found_any:
                message = _("“%(file)s”: %(fault)s")
                raise Refusal(refusal.code, message, file=file.name, fault=refusal.phrase)
        read = self._tried - {file for file, _refusal in faults}
        for file in self._sources():
            if file not in read:
                note(self.spool.report, "file", file.name)
        self._topics.sort_out(self._supergroups, self.earlier_threads)
        settling.find_dice_bots(self.spool)
        settling.join_split_posts(self.spool)

    def _sources(self) -> Iterator[File]:
        stems = {file.path.rpartition(".")[0] for file in self.bundle.files} - {""}
        for file in sorted(self.bundle.files, key=_by_name):
            owners = (file.path[: found.end(1)] for found in _ASSETS.finditer(file.path))
            is_asset = any(each in stems or each.lower().endswith(_READABLE) for each in owners)
            if not (file.is_picture or is_asset or file in self.bundle.attached):
                yield file

    def _read_all(self) -> list[tuple[File, Refusal]]:
        self.spool.clear()
        self.chats: dict[str, dict[str, Any]] = {}
        self.own_file: File | None = None
        self.count, self._tried, self._supergroups = 0, set[File](), set[str]()
        self._topics, self._forums = Topics(self.spool), Forums(self.bundle)
        faults = []
        # Exports go first, as they tell which of the other files are attachments.
        numbered = enumerate(self._sources())
        for place, file in sorted(numbered, key=lambda pair: not pair[1].path.endswith(".json")):
            is_readable = not file.in_zip or file.path.lower().endswith(_READABLE)
            if is_readable and file not in self.bundle.attached:
                self._tried.add(file)
                try:
                    self._take(self._read_file(file, place))
                except Refusal as refusal:
                    faults.append((file, refusal.with_traceback(None)))
        return faults

    def _counted(self) -> None:
        self.count += 1
        if self.count > MOST_POSTS:
            message = _("An import takes %(most)s posts at most. Export a shorter span of time.")
            raise Refusal("too_large", message, most=MOST_POSTS)
        self.progress(self.count)

    def _take(self, findings: Iterable[Found]) -> None:
        for found in findings:
            if isinstance(found, Message):
                self._take_message(found)
            elif isinstance(found, Thread):
                self.spool.name_thread(found)
            elif isinstance(found, Skipped):
                self.spool.skip(found)
            else:
                note(self.spool.report, found.reason, one_line(found.where, 200))

    def _take_message(self, message: Message) -> None:
        read = read_date(message.date)
        where = place_of(message.speaker.name, (read and read.label) or message.date[:30])
        self._counted()
        with damaged_at(where):
            if message.date and not read:
                raise ValueError("The date cannot be read.")
            self.spool.add(message, where)

    def _read_file(self, file: File, place: int) -> Iterator[Found]:
        self.progress(self.count)
        with file.open() as stream:
            start = stream.read(1024).decode(file.encoding, "ignore").lstrip()
        if not start:
            raise Refusal("unknown", _("It is empty."))
        if _JSON.match(start):
            return self._read_json(file)
        if start[0] == "<" or file.path.lower().endswith(_PAGES):
            return self._forums.read_page(file)
        return read_table(self.bundle, file, first_position=place << 32)

    def _read_json(self, file: File) -> Iterator[Found]:
        in_chats: Counter[str] = Counter()
        chat, channel = telegram.Chat(self.bundle, file, ""), None
        with file.open_text() as text:
            json, chats = _stream(text), _Chats(file)
            for number, (path, item) in enumerate(json.items(), start=1):
                head = json.head
                with damaged_at(f"{path[-1]} › {number}"):
                    if path == _ENTRIES:
                        self._counted()
                        self.spool.keep(len(head["scenes"]) - 1, item)
                    elif path == _ANSWERS:
                        yield from self._forums.read_answer(file, item)
                    elif channel or "channel" in (about := chats.at(head, path)):
                        channel = channel or discord.thread_of(about)
                        yield discord.read(self.bundle, file, channel.key, item)
                    else:
                        key = telegram.thread_of(about).key
                        chat = chat if chat.key == key else telegram.Chat(self.bundle, file, key)
                        in_chats[key] += item["type"] == "message"
                        if path == _MESSAGES or key in self.chosen_chats:
                            self._topics.note(key, item)
                            yield chat.read(item)
                        else:
                            self.bundle.note_attached(str(item.get("file")), file)
        with damaged_at(file.name):
            yield from [channel] if channel else self._finish(file, json.head, in_chats)

    def _telegram_thread(self, chat: dict[str, Any]) -> Thread:
        thread = telegram.thread_of(chat)
        if "supergroup" in str(chat.get("type")):
            self._supergroups.add(thread.key)
        return thread

    def _finish(self, file: File, head: Any, in_chats: Counter[str]) -> Iterator[Found]:
        if not isinstance(head, dict):
            raise Refusal("unknown", _UNKNOWN)
        if head.get("format") in (ours.CAMPAIGN, ours.ADVENTURE):
            yield from self._finish_ours(file, head)
        elif "chats" in head:
            chats = (c for shelf, *_rest in _CHATS for c in head.get(shelf, {}).get("list", ()))
            for chat in chats:
                thread = self._telegram_thread(chat)
                if count := in_chats[thread.key]:
                    self.chats[thread.key] = {"title": one_line(thread.title, 120), "count": count}
                if thread.key in self.chosen_chats:
                    yield thread
        elif in_chats:
            yield self._telegram_thread(head)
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
