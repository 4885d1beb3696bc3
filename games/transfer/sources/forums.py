"""Saved pages of the engines in forum_engines.py, and responses from mybb.ru's API."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from bs4 import Tag

from games.markup.encoding import encoding_of
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import forum_boxes, forum_pages, mybb
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.dates import read_date
from games.transfer.sources.forum_elements import count_parts
from games.transfer.sources.forum_engines import ENGINES, KNOWN, MYBB, Engine
from games.transfer.sources.forum_text import text_of
from games.transfer.sources.limits import LARGEST_PAGE, MB
from games.transfer.sources.messages import (
    MASKED,
    Found,
    Message,
    Skipped,
    Speaker,
    Thread,
    one_line,
    origin_of,
)

_ACCOUNT = re.compile(
    r"(?:[?&]u=|profile\.php\?id=|member\.php\?|members/(?:[^/]*\.)?|profile/)(\d+)"
)
_MOMENTS = ("data-posted", "data-time", "data-timestamp", "datetime")


def released_key(number: int, name: str) -> str:
    """What a post's origin is made from. It has the author's name, which may change."""
    return f"forum:{number}:{name}"


class Forums:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.threads: dict[str, Thread] = {}

    def read_page(self, file: File) -> Iterator[Found]:
        page = forum_pages.parsed(_html_of(file))
        for engine in ENGINES:
            posts = forum_boxes.outermost(page.select(engine.post))
            if any(post.select_one(engine.content) and _number(post, engine) for post in posts):
                break
        else:
            raise _unknown_page(page)
        is_secret = bool(engine.private and page.select_one(engine.private))
        for post in posts:
            post.extract()
        thread = self._own(forum_pages.thread_of(page, engine, file.name, is_secret))
        yield thread
        yield from map(
            _Page(self.bundle, file, engine, thread, forum_pages.zone_of(page)).read, posts
        )
        for tree in (page, *posts):
            tree.decompose()  # Frees the parsed HTML without waiting for the garbage collector.

    def _own(self, thread: Thread) -> Thread:
        """Two forums may give one number to two topics."""
        first = self.threads.setdefault(thread.key, thread)
        is_other = first.title != thread.title and first.site != thread.site
        return replace(thread, key=f"{thread.key} {thread.site}") if is_other else thread

    def read_answer(self, file: File, item: dict[str, Any]) -> Iterator[Found]:
        """Reads one post from a response of `api.php?method=post.get`."""
        title = item.get("subject") or file.name.rpartition(".")[0] or file.name
        thread = Thread(f"forum:{item.get('topic_id') or title}", title)
        yield thread
        content = forum_pages.parsed(f"<div>{item['message']}</div>")
        forum_boxes.drop_furniture(content, MYBB)
        name = one_line(item["username"], 80)
        page = _Page(self.bundle, file, MYBB, thread)
        yield page.message(content, int(item["id"]), name, "", str(item["posted"]))


def _html_of(file: File) -> str:
    if file.size > LARGEST_PAGE:
        message = _("A saved page takes %(most)s MB at most.")
        raise Refusal("too_large", message, most=LARGEST_PAGE // MB)
    with file.open() as stream:
        # Give chardet the page's first 4 KB, where it looks for a declared encoding.
        encoding = encoding_of(stream, among=None, head=4096)
        stream.seek(0)
        return stream.read().decode(encoding, "replace")


def _unknown_page(page: Tag) -> Refusal:
    if page.select_one(".chatlog, .page_body .history"):
        return Refusal("unknown", _("From Discord or Telegram, export JSON, and not HTML."))
    message = _(
        "It is not a topic of a forum that we read: %(engines)s. From anywhere else, "
        "bring the posts as a CSV table with the headings Speaker, Date and Text."
    )
    return Refusal("unknown", message, engines=KNOWN)


def _number(post: Tag, engine: Engine) -> int:
    before = post.find_previous_sibling()
    anchors = [before] if isinstance(before, Tag) and before.name == "a" else []
    for tag in (post, *post.select("[id], a[name]"), *anchors):
        for name in ("id", "name"):
            if (found := re.fullmatch(engine.number, str(tag.get(name)))) and len(found[1]) < 16:
                return int(found[1])
    return 0


def _name_in(tag: Tag) -> str:
    with suppress(KeyError, TypeError, ValueError):
        return one_line(json.loads(str(tag["data-quotedata"]))["username"], 80)
    if tag.has_attr("data-quotedata"):
        return ""
    return one_line(tag.get("data-author") or tag.get_text(), 80)


def _spellings(line: Tag, zone: str) -> Iterator[str]:
    """What may be the date in a line such as “by Ann » Mon Jan 13, 2020 9:00 pm”."""
    for tag in (line, *line.select("time", limit=1)):
        yield from (str(tag[name]) for name in _MOMENTS if tag.get(name))
    pieces = list(line.stripped_strings)
    for words in (line.get("title"), line.get_text().rpartition("»")[2], *pieces[:-6:-1]):
        if words:
            yield one_line(words, 80) + zone


@dataclass(frozen=True)
class _Page:
    bundle: Bundle
    file: File
    engine: Engine
    thread: Thread
    zone: str = ""

    def _within(self, post: Tag, content: Tag, selectors: tuple[str, ...]) -> Iterator[Tag]:
        """Finds matches in a post or the post itself, but never in what its author typed."""
        for selector in selectors:
            for tag in (*[post] * bool(post.css.match(selector)), *post.select(selector)):
                if not any(parent is content for parent in tag.parents):
                    yield tag

    def read(self, post: Tag) -> Message | Skipped:
        engine = self.engine
        forum_boxes.drop_furniture(post, engine)
        number, content = _number(post, engine), post.select_one(engine.content)
        if not (number and content):
            # A block with no post id or no content, such as an advertisement, is not a real post.
            return Skipped("notice", self.file.name)
        authors = list(self._within(post, content, engine.speaker))
        name = next(filter(None, map(_name_in, authors)), "")
        date, account = self._date(post, content), self._account(authors, content)
        is_withheld = engine.withheld and any(self._within(post, content, (engine.withheld,)))
        forum_boxes.simplify(post, content, engine)
        message = self.message(content, number, name, account, date)
        if is_withheld:
            text = message.text
            text.body, text.hidden = "", f"{text.body}\n\n{text.hidden}".strip()
        return message

    def _account(self, authors: list[Tag], content: Tag) -> str:
        frames = (tag for tag in authors if not any(up is tag for up in content.parents))
        links = (link for tag in frames for link in (tag, *tag.select("a")) if link.get("href"))
        found = next(filter(None, (_ACCOUNT.search(str(link["href"])) for link in links)), None)
        # A guest has the number 0 or 1.
        if not found or int(found[1][:15]) < 2 or self.engine.has_masks or not self.thread.site:
            return ""
        return f"account:{self.thread.site}:{found[1]}"

    def _date(self, post: Tag, content: Tag) -> str:
        lines = self._within(post, content, self.engine.date)
        dates = (date for line in lines for date in _spellings(line, self.zone))
        return str(post.get("data-posted") or next(filter(read_date, dates), ""))

    def message(self, content: Tag, number: int, name: str, account: str, date: str) -> Message:
        speaker = Speaker(f"forum:{name}", name, account=account)
        if self.engine.has_masks and (mask := mybb.mask_name(content)) and mask != name:
            speaker = Speaker(f"forum:{name}{MASKED}{mask}", mask, handle=name)
        listed, is_roll = count_parts(content), False
        text = text_of(content, self.bundle, self.file)
        if self.engine.has_masks:
            text.body, is_roll = mybb.with_dice_read(mybb.without_masks(text.body))
            text.hidden = mybb.with_dice_read(mybb.without_masks(text.hidden))[0]
        if text.parts and not (text.body or text.hidden):
            text.body = "📎"  # The post keeps its place in the topic, though all it had is lost.
        if not read_date(date):
            date = ""
            text.notes.append("no_date")
        return Message(
            key=f"{self.thread.key}:{number}",
            thread=self.thread.key,
            position=number,
            speaker=speaker,
            date=date,
            text=text,
            origin=origin_of(released_key(number, name)),
            listed=listed,
            is_roll=is_roll,
        )
