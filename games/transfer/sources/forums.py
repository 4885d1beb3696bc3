"""Saved pages of phpBB 3 and PunBB forums, and responses from PunBB's API."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bs4 import BeautifulSoup, Tag

from games.markup.encoding import encoding_of
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.dates import read_date
from games.transfer.sources.forum_text import text_of
from games.transfer.sources.limits import LARGEST_PAGE, MB, MOST_TAGS
from games.transfer.sources.messages import Found, Message, Skipped, Speaker, Thread, one_line

_ZONE = re.compile(
    r"(?:All times are|Часовой пояс:?)\s*(?:UTC|GMT)\s*(?:([+−-])\s*(\d{1,2})(:\d\d)?)?"
    r"(?:\s*(?:hours?|час\w*))?(\s*\[\s*(?:DST|Летнее))?"
)
# phpBB's notices on a deleted or unapproved post, which only moderators and its author are shown.
_WITHHELD = ".post-notice:not(.reported), .rules a[href*='approve_details']"


@dataclass(frozen=True)
class Layout:
    """One forum engine's CSS selectors. `content`, `speaker` and `date` apply within a post."""

    post: str
    content: str
    speaker: str
    date: str
    title: str


_LAYOUTS = (
    Layout(
        "div.post:has(.post-content)",
        ".post-content",
        ".pa-author",
        "a.permalink, h3 a[href*='#p']",
        "#pun-main h1, h1",
    ),
    Layout(
        "div.post:has(.postbody)",
        ".postbody .content",
        "p.author strong, .postprofile .username, .postprofile .username-coloured",
        "p.author",
        "h2.topic-title, #page-body h2, h2",
    ),
    Layout(
        "div.blockpost:has(.postmsg)", ".postmsg", ".postleft dt", "h2 a", ".crumbs li:last-child"
    ),
)


def _parsed(html: str) -> BeautifulSoup:
    """A parsed tag takes about 600 bytes of memory, so tags are counted before parsing."""
    if html.count("<") > MOST_TAGS:
        message = _("A page may have %(most)s tags at most. Save it with fewer posts to a page.")
        raise Refusal("too_large", message, most=MOST_TAGS)
    return BeautifulSoup(html, "html.parser")


def read_page(bundle: Bundle, file: File) -> Iterator[Found]:
    if file.size > LARGEST_PAGE:
        message = _("A saved page takes %(most)s MB at most.")
        raise Refusal("too_large", message, most=LARGEST_PAGE // MB)
    with file.open() as stream:
        # Give chardet the page's first 4 KB, where it looks for a declared encoding.
        encoding = encoding_of(stream, among=None, head=4096)
        stream.seek(0)
        page = _parsed(stream.read().decode(encoding, "replace"))
    for layout in _LAYOUTS:
        if posts := page.select(layout.post):
            thread, zone = _thread(page, layout, file), _zone(page)
            yield thread
            for post in posts:
                yield from _post(bundle, file, layout, post, thread.key, zone)
            break
    page.decompose()  # Frees the parsed HTML without waiting for the garbage collector.


def _thread(page: BeautifulSoup, layout: Layout, file: File) -> Thread:
    found = (page.select_one(selector) for selector in (*layout.title.split(", "), "title"))
    heading = next(filter(None, found), None)
    title = one_line(heading.get_text().strip("»\xa0 \n\t") if heading else file.name, 120)
    link = heading.select_one("a[href]") if heading else None
    number = re.search(r"[?&](?:t|id)=(\d+)", str(link["href"])) if link else None
    return Thread(f"forum:{number[1] if number else title}", title)


def _zone(page: BeautifulSoup) -> str:
    footer = page.select_one("#page-footer")
    if not (found := _ZONE.search(footer.get_text(" ") if footer else "")):
        return ""
    sign, hours, minutes, summer = found.groups()
    # Add an hour to the forum's time zone in summer, as phpBB 3.0 does to every date it shows.
    offset = int(hours or 0) * (1 if sign == "+" else -1) + bool(summer)
    return f" UTC{offset:+03}{minutes or ''}"


def _date(post: Tag, layout: Layout, zone: str) -> str:
    if posted := post.get("data-posted"):
        return str(posted)
    if not (line := post.select_one(layout.date)):
        return ""
    if exact := line.select_one("time[datetime]"):
        return str(exact["datetime"])
    return one_line(line.get_text().rpartition("»")[2], 80) + zone


def _post(
    bundle: Bundle, file: File, layout: Layout, post: Tag, thread: str, zone: str
) -> Iterator[Found]:
    number = re.fullmatch(r"p(\d{1,15})", str(post.get("id")))
    content = post.select_one(layout.content)
    if not (number and content):
        # A block with no post id or no content, such as an advertisement, is not a real post.
        yield Skipped("notice", file.name)
        return
    author = post.select_one(layout.speaker)
    for label in author.select(".acchide") if author else ():
        label.extract()
    name, date = one_line(author.get_text() if author else "", 80), _date(post, layout, zone)
    # phpBB lists attachments outside a post's content, so they are collected separately.
    for link in post.select(".attachbox a.postlink"):
        yield Skipped("attachment", f"{file.name} · {name} · {link.get_text()}")
    for picture in post.select(".attachbox :is(.thumbnail, .attach-image) img"):
        content.append(picture.wrap(Tag(name="p")))
    is_withheld = "deleted" in post.get_attribute_list("class") or post.select_one(_WITHHELD)
    for found in _message(bundle, file, content, thread, int(number[1]), name, date):
        if is_withheld and isinstance(found, Message):
            text = found.text
            text.body, text.hidden = "", f"{text.body}\n\n{text.hidden}".strip()
        yield found


def read_answer(bundle: Bundle, file: File, item: dict[str, Any]) -> Iterator[Found]:
    """Reads one post from a response of PunBB's `api.php?method=post.get`."""
    title = item.get("subject") or file.name.rpartition(".")[0] or file.name
    thread = Thread(f"forum:{item.get('topic_id') or title}", title)
    yield thread
    content = _parsed(f"<div>{item['message']}</div>")
    name, date = one_line(item["username"], 80), str(item["posted"])
    yield from _message(bundle, file, content, thread.key, int(item["id"]), name, date)


def _message(
    bundle: Bundle, file: File, content: Tag, thread: str, number: int, name: str, date: str
) -> Iterator[Found]:
    where = f"{file.name} · {name} · #{number}"
    text, missing = text_of(content, lambda address: bundle.picture(address, file))
    yield from (Skipped("no_picture", f"{where} · {address}") for address in missing)
    if not read_date(date):
        date = ""
        yield Skipped("no_date", where)
    speaker = Speaker(f"forum:{name}", name)
    is_roll = "[dice" in text.body
    yield Message(f"forum:{number}:{name}", thread, number, speaker, date, text, is_roll=is_roll)
