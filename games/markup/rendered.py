"""Reading our own HTML, in which every “<” opens a tag and no typed quotation mark is in one."""

import re
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from games.markup.addresses import PICTURE_KEY

PICTURE = re.compile(rf'<img src="/pictures/({PICTURE_KEY})/"')
WIKI_LINK = re.compile(r'<a class="wiki" href="[^"?]*\?name=([^"]*)"[^>]*>([^<]*)</a>')
_TAG = re.compile(r'<(?:"[^"]*"|[^">])*>')
_LINE_END = re.compile(r"<br>|</(?:p|pre|cite|summary|h\d)>")
_DESCRIPTION = re.compile(r'<img [^>]*?alt="(?:🖼|([^"]*))"[^>]*>')
_HEADING = re.compile(r'<h([23]) id="([^"]*)">(.*?)</h\1>')
_SPOILER_EDGE = re.compile("(</summary>|</details>)")
_SPOILER_IN_LINE = re.compile(r"<bdi .*?</bdi>")


class Heading(NamedTuple):
    level: int
    anchor: str
    text: str


def plain(html: str) -> str:
    html = _DESCRIPTION.sub(lambda found: f"🖼 {found[1] or ''} ", html)
    return unescape(_TAG.sub("", _LINE_END.sub("\n", html))).strip()


def without_spoilers(html: str) -> str:
    """With only each spoiler's title, for where nothing can be unfolded."""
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


def picture_keys(html: str) -> set[str]:
    return set(PICTURE.findall(html))


def linked_names(html: str) -> set[str]:
    return {unquote(name) for name, _label in WIKI_LINK.findall(html)}


def headings(html: str) -> list[Heading]:
    """The two highest levels."""
    found = _HEADING.findall(without_spoilers(html))
    return [Heading(int(level), anchor, plain(text)) for level, anchor, text in found]
