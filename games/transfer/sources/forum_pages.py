"""What a saved page says of itself: its topic, its forum and its time zone."""

import re

import nh3
from bs4 import BeautifulSoup, Tag

from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources.dates import SEASONAL, zone_names
from games.transfer.sources.forum_engines import Engine
from games.transfer.sources.limits import MOST_TAGS
from games.transfer.sources.messages import Thread, one_line

_NEVER_SHOWN = {"script", "style", "noscript", "template", "svg", "textarea"}
_TAG_NAME = re.compile(r"<([a-z][\w:-]{0,40})", re.IGNORECASE)
_TOPIC_NUMBER = re.compile(
    r"(?:[?&](?:t|id)=|(?:threads|conversations|topic)/(?:[^/]*\.)?|showthread\.php[?/])(\d+)"
    r"|/(\d+)-[^/]*\.html|-t(\d+)(?:-\w+)?\.html"
)
_OWN_ADDRESS = "link[rel=canonical], meta[property='og:url'], a[href*='printthread.php']"
_IN_TITLE = re.compile(r"\s[|•/–—-]\s")
_NOT_A_NAME = re.compile(r"\W*(?:(?:page|страница) \d+.*|view topic|просмотр темы)?", re.IGNORECASE)
_OFFSET = re.compile(r"UTC(?:[+−-]\d\d:\d\d)?")
_FOOTER_ZONE = re.compile(
    r"(?:All times are|Часовой пояс:?)\s*(?:UTC|GMT)\s*(?:([+−-])\s*(\d{1,2})(?:([:.])(\d\d?))?)?"
    r"(?:\s*(?:hours?|час\w*))?(\s*\[\s*(?:DST|Летнее))?"
)


def parsed(html: str) -> BeautifulSoup:
    """nh3 parses as a browser does, so it mends the unclosed tags that html.parser would nest."""
    _require_few_tags(html)
    tags = {name.lower() for name in _TAG_NAME.findall(html)} | {"tbody", "tr"}
    mended = nh3.clean(
        html,
        tags=tags - _NEVER_SHOWN,
        clean_content_tags=_NEVER_SHOWN,
        generic_attribute_prefixes={""},
        url_schemes={"http", "https", "mailto", "file", "data", "cid"},
        link_rel=None,
    )
    _require_few_tags(mended, MOST_TAGS * 2)
    return BeautifulSoup(mended, "html.parser")


def _require_few_tags(html: str, most: int = MOST_TAGS) -> None:
    """A parsed tag takes about 600 bytes of memory, so tags are counted before parsing."""
    if html.count("<") > most:
        message = _("A page may have %(most)s tags at most. Save it with fewer posts to a page.")
        raise Refusal("too_large", message, most=MOST_TAGS)


def _first(page: Tag, selectors: tuple[str, ...]) -> Tag | None:
    found = (tag for selector in selectors for tag in page.select(selector))
    return next((tag for tag in found if tag.get_text().strip()), None)


def thread_of(page: BeautifulSoup, engine: Engine, file_name: str, is_secret: bool) -> Thread:
    """Takes a page from which the posts have been removed, as they may hold headings too."""
    heading = _first(page, (*engine.title, "title"))
    labels = [tag.extract() for tag in heading.select(".label, .prefix")] if heading else []
    title = one_line(heading.get_text().strip("»\xa0 \n\t") if heading else file_name, 120)
    links = (*(heading.select("a[href]") if heading else ()), *page.select(_OWN_ADDRESS))
    addresses = (str(link.get("href") or link.get("content")) for link in links)
    numbers = (
        *(tag["data-topic-id"] for tag in page.select("[data-topic-id]", limit=1)),
        *(found[found.lastindex or 0] for found in map(_TOPIC_NUMBER.search, addresses) if found),
    )
    key = f"forum{' private' * is_secret}:{numbers[0] if numbers else title}"
    prefixes = "".join(f"[{one_line(label.get_text(), 30)}] " for label in labels)
    return Thread(key, prefixes + title, is_secret, _site(page, engine, title))


def _site(page: BeautifulSoup, engine: Engine, topic: str) -> str:
    if named := page.select_one("meta[property='og:site_name'][content]"):
        return one_line(named["content"], 120)
    if heading := _first(page, engine.site):
        return one_line(heading.get_text(), 120)
    whole = one_line(page.title.get_text() if page.title else "", 500)
    before, found, after = whole.partition(topic)
    # A forum's name ends the page's title, except in phpBB 3.0, where it begins it.
    parts = (*reversed(_IN_TITLE.split(after)[1:]), *_IN_TITLE.split(before)[:-1]) if found else ()
    return next((part.strip() for part in parts if not _NOT_A_NAME.fullmatch(part)), "")


def zone_of(page: BeautifulSoup) -> str:
    """The ending that gives the page's dates their zone, or "" if the page does not say."""
    # Since 3.1, phpBB shows today's offset, and has the zone's name as its title.
    for tag in page.select("span[title]"):
        if _OFFSET.fullmatch(offset := tag.get_text().strip()):
            name = str(tag["title"]).replace(" ", "_")
            return f" {name}" if "/" in name and name in zone_names() else f" {offset}{SEASONAL}"
    if not (found := _FOOTER_ZONE.search(page.get_text(" "))):
        return ""
    sign, hours, mark, part, summer = found.groups()
    fraction = float(f"0.{part}") * 60 if mark == "." else int(part or 0)
    # Add an hour to the forum's time zone in summer, as phpBB 3.0 does to every date it shows.
    minutes = round(int(hours or 0) * 60 + fraction) * (1 if sign == "+" else -1) + 60 * bool(
        summer
    )
    return f" UTC{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
