"""Reads our own HTML by regex, which works as typed “<” and typed quotes in tags are escaped."""

import re
from collections.abc import Mapping
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import unquote

from games.markup.addresses import ANY_CAMPAIGN, PICTURE_KEY
from games.rules.names import fold

PICTURE = re.compile(rf'<img src="/pictures/({PICTURE_KEY})/"')
WIKI_LINK = re.compile(r'<a class="wiki" href="[^"?]*\?name=([^"]*)"[^>]*>([^<]*)</a>')
_SITE_LINK = re.compile(r'<a class="(wiki|picture)" href="[^"]*"[^>]*>')
_MENTION = re.compile(r'<span class="mention">@([^<]*)</span>')
_TAG = re.compile(r'<(?:"[^"]*"|[^">])*>')
_LINE_END = re.compile(r"<br>|</(?:p|pre|cite|summary|h\d)>")
_DESCRIPTION = re.compile(r'<img [^>]*?alt="(?:🖼|([^"]*))"[^>]*>')
_HEADING = re.compile(r'<h([23]) id="([^"]*)">(.*?)</h\1>')
_HEADING_ID = re.compile(r'<h\d id="')
_LINK_OR_FOLD = re.compile(r'</?(?:a|details|summary)\b(?:"[^"]*"|[^">])*>')
_SPOILER_EDGE = re.compile("(</summary>|</details>)")
_SPOILER_IN_LINE = re.compile(r"<bdi .*?</bdi>")


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


def placed(html: str, campaign_id: int, anchor: str = "part-") -> str:
    """Adapts rendered HTML, which is cached and shared, to the campaign and page that show it.

    With no campaign, a [[link]] becomes plain text. Heading ids become `anchor` plus a number.
    """
    html = _HEADING_ID.sub(lambda found: found[0] + anchor, html)
    if not campaign_id:
        return WIKI_LINK.sub(r"\2", html)
    opening = '<a class="wiki" href="/c/{}/'
    return html.replace(opening.format(ANY_CAMPAIGN), opening.format(campaign_id))


def plain(html: str) -> str:
    html = _DESCRIPTION.sub(lambda found: f"🖼 {found[1] or ''} ", html)
    return unescape(_TAG.sub("", _LINE_END.sub("\n", html))).strip()


def without_spoilers(html: str) -> str:
    """Replaces each spoiler's content with “[…]”, for places where it cannot be expanded."""
    kept, depth = [], 0
    for piece in _SPOILER_EDGE.split(_SPOILER_IN_LINE.sub("[…]", html)):
        if piece == "</summary>":
            kept.append("" if depth else " […]</summary>")
            depth += 1
        elif piece == "</details>":
            depth -= 1
        elif not depth:
            kept.append(piece)
    return "".join(kept)


def with_mentions_named(html: str, names: Mapping[str, str]) -> str:
    """Shows a name for each @mention whose case-folded username `names` has."""

    def named(found: re.Match[str]) -> str:
        if name := names.get(fold(found[1])):
            return f'<span class="mention named" title="@{found[1]}">{escape(name)}</span>'
        return found[0]

    return _MENTION.sub(named, html)


def picture_keys(html: str) -> set[str]:
    return set(PICTURE.findall(html))


def linked_names(html: str) -> set[str]:
    return {unquote(name) for name, _label in WIKI_LINK.findall(html)}


def headings(html: str) -> list[Heading]:
    found = _HEADING.findall(without_spoilers(html))
    return [Heading(int(level), anchor, plain(text)) for level, anchor, text in found]


def mark_dead(html: str, names: set[str]) -> str:
    def marked(link: re.Match[str]) -> str:
        is_dead = unquote(link[1]) in names
        return link[0].replace('"wiki"', '"wiki dead"', 1) if is_dead else link[0]

    return WIKI_LINK.sub(marked, html) if names else html


def without_site_links(html: str) -> str:
    """Removes the targets of [[links]] and picture links, for a file that is read off the site."""
    return _SITE_LINK.sub(r'<a class="\1">', html).replace(' loading="lazy">', ">")


def for_a_screen(html: str, pictures_at: str) -> str:
    """Adapts HTML for a screen that nobody can click on, so without links or spoilers."""
    html = _LINK_OR_FOLD.sub("", without_spoilers(html).replace("</summary>", "<br>"))
    html = html.replace(' loading="lazy">', ">").replace('<table tabindex="0">', "<table>")
    return with_pictures_at(html, pictures_at)


def with_pictures_at(html: str, address: str) -> str:
    """Prefixes picture URLs with a secret share link, so that non-members can load them."""
    return PICTURE.sub(rf'<img src="{address}pictures/\1/"', html)


def without_picture(html: str, key: str) -> str:
    link = rf'(<a class="picture" href="/pictures/{key}/whole/"[^>]*>)?'
    return re.sub(rf'{link}<img src="/pictures/{key}/" alt="([^"]*)"[^>]*>(?(1)</a>)', r"\2", html)
