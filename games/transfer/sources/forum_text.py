"""Converts a forum post's HTML to our markup, which is later sanitised like any typed text."""

import re
from collections.abc import Callable

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from games.transfer.sources import marks
from games.transfer.sources.messages import Text, one_line

# Forum HTML nested deeper than this is imported as plain text that only GMs can read.
MOST_DEPTH = 60
LONGEST_TITLE = 100
_NEVER = {"script", "style", "noscript", "template", "button", "input", "form", "iframe", "svg"}
_NOT_THE_POST = {"post-sig", "signature", "postsignature", "lastedit", "postedit", "notice"}
_HIDING = re.compile(r"hid(?:e|den)(?!-?spoiler)|usershow|groupshow|private", re.IGNORECASE)
_TAGS = {
    **dict.fromkeys(("b", "strong"), "b"),
    **dict.fromkeys(("i", "em"), "i"),
    **dict.fromkeys(("u", "ins"), "u"),
    **dict.fromkeys(("s", "del", "strike"), "s"),
    **{name: name for name in ("sub", "sup", "center")},
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "h3"),
}
_LAYOUT = {"ul": "list", **{name: name for name in ("ol", "li", "table", "tr", "td", "th")}}
_CLASSES = {"bbuline": "u", "bbu": "u", "bbs": "s", "text-strong": "b", "text-italics": "i"}
_STYLES = (
    (r"font-weight:\s*(?:bold|[6-9]00)", "b"),
    (r"font-style:\s*italic", "i"),
    (r"text-decoration[\w-]*:\s*underline", "u"),
    (r"text-decoration[\w-]*:\s*line-through", "s"),
    (r"text-align:\s*center", "center"),
    (r"text-align:\s*right", "right"),
)
_WROTE = re.compile(r"^#p\d+,|\s*(?:wrote|писал\(а\)|написал\(а\))\s*:.*$", re.DOTALL)
_SPACE = re.compile(r"[ \t\r\n]+")

Picture = Callable[[str], str | None]
"""Maps a picture's URL to the path of its uploaded file, if there is one."""


def text_of(content: Tag, find_picture: Picture) -> tuple[Text, list[str]]:
    """Returns a post's text, and the URLs of its pictures that were not uploaded."""
    writer = _Writer(find_picture)
    body = _tidy(writer.inside(content, 0))
    typed = marks.typed(body.replace("\\[", "[")) if "\\[" in body else Text(body)
    # A forum may leave [hide] tags in its HTML, and their content must stay secret here too.
    if typed.hidden:
        writer.hidden.append(typed.hidden)
        body = typed.body.strip()
    return Text(body, "\n\n".join(writer.hidden), writer.text.pictures), writer.missing


def _tidy(markup: str) -> str:
    parts = re.split(r"((?<!\\)\[code\].*?\[/code\])", markup, flags=re.DOTALL)
    for place in range(0, len(parts), 2):
        lines = (line.strip(" ") for line in parts[place].split("\n"))
        parts[place] = re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
    return "".join(parts).strip()


class _Writer:
    def __init__(self, find_picture: Picture) -> None:
        self.find_picture, self.text = find_picture, Text()
        self.hidden: list[str] = []
        self.missing: list[str] = []

    def inside(self, tag: Tag, depth: int) -> str:
        return "".join(self.write(child, depth + 1) for child in list(tag.children))

    def write(self, node: PageElement, depth: int) -> str:
        if not isinstance(node, Tag):
            # An exact type check, as BeautifulSoup's HTML comments subclass its text nodes.
            is_text = type(node) is NavigableString
            return marks.literal(_SPACE.sub(" ", str(node))) if is_text else ""
        classes = set(node.get_attribute_list("class"))
        if node.name in _NEVER or classes & _NOT_THE_POST:
            return ""
        if depth > MOST_DEPTH:
            # HTML this deep is not searched for secret text, so all of it is treated as secret.
            self.hidden.append(marks.literal(node.get_text(" ")))
            return ""
        if self._is_hidden(node, classes):
            if node.cite and node.cite.parent is node:
                node.cite.extract()
            box = node.find("blockquote", recursive=False) if "hide-box" in classes else None
            if isinstance(box, Tag):
                box.unwrap()
            self.hidden.append(_tidy(self.inside(node, depth)))
            return ""
        return self._shown(node, classes, depth)

    def _is_hidden(self, tag: Tag, classes: set[str]) -> bool:
        names = " ".join((*classes, *tag.attrs))
        unseen = re.search(r"display:\s*none", str(tag.get("style", "")))
        return bool(_HIDING.search(names) or unseen)

    def _shown(self, tag: Tag, classes: set[str], depth: int) -> str:
        if tag.name == "details" or any("spoil" in name for name in classes):
            return self._spoiler(tag, depth)
        if tag.name == "blockquote" or classes & {"quote-box", "quotebox"}:
            return self._quote(tag, depth)
        if tag.name == "pre" or classes & {"codebox", "code-box"}:
            return self._code(tag)
        if tag.name == "img":
            return self._picture(tag, classes)
        if tag.name in ("br", "hr"):
            return "\n" if tag.name == "br" else "\n\n[hr]\n\n"
        inner = self.inside(tag, depth)
        if tag.name in _LAYOUT:
            return f"[{_LAYOUT[tag.name]}]{inner.strip()} [/{_LAYOUT[tag.name]}]"
        if tag.name == "a" and "/pictures/new-" not in inner and "[url=" not in inner:
            return marks.linked(inner, str(tag.get("href", "")))
        inner = _styled(tag, classes, inner)
        return f"\n\n{inner}\n\n" if tag.name in ("p", "div", "dl", "dd") else inner

    def _quote(self, tag: Tag, depth: int) -> str:
        cite = tag.select_one(":scope > cite, :scope > div > cite")
        speaker = _WROTE.sub("", one_line(cite.extract().get_text(), LONGEST_TITLE)) if cite else ""
        inner = tag if tag.name == "blockquote" else tag.find("blockquote", recursive=False)
        words = _tidy(self.inside(inner if isinstance(inner, Tag) else tag, depth))
        return f"\n\n{marks.tagged('quote', words, speaker)}\n\n"

    def _spoiler(self, tag: Tag, depth: int) -> str:
        """Converts a forum's spoiler box to markup. Being folded away does not make it secret."""
        parts = [child for child in tag.children if isinstance(child, Tag)]
        is_boxed = tag.name != "span" and len(parts) > 1
        has_title = parts and (is_boxed or parts[0].name == "summary") and self._is_title(parts[0])
        title = parts.pop(0).extract().get_text() if has_title else ""
        for part in parts if is_boxed else ():
            if not _HIDING.search(" ".join((*part.get_attribute_list("class"), *part.attrs))):
                part.name, part.attrs = "div", {}
        words = _tidy(self.inside(tag, depth))
        if tag.name == "span" and "\n" not in words:
            return marks.spoiler(words)
        return f"\n\n{marks.tagged('spoiler', words, title)}\n\n"

    def _is_title(self, tag: Tag) -> bool:
        words, within = tag.get_text().strip(), (tag, *tag.select("*"))
        if tag.name == "p" or len(words) > LONGEST_TITLE or "[" in words:
            return False
        return not any(self._is_hidden(t, set(t.get_attribute_list("class"))) for t in within)

    def _code(self, tag: Tag) -> str:
        listing = tag.select_one("code, pre") or tag
        for line_end in listing.select("br"):
            line_end.replace_with("\n")
        return f"\n\n{marks.code(listing.get_text().strip(chr(10)))}\n\n"

    def _picture(self, tag: Tag, classes: set[str]) -> str:
        address, words = str(tag.get("src", "")), str(tag.get("alt", ""))
        if any("smil" in name or "emoji" in name for name in (*classes, address)):
            return marks.literal(words)
        if path := self.find_picture(address):
            return self.text.picture(path, "" if "://" in words else words)
        self.missing.append(address[:120])
        # PunBB puts a picture's original URL in its alt text, which a saved page keeps.
        remote = next((each for each in (address, words) if each.startswith("http")), "")
        return marks.linked("🖼", remote) if remote else ""


def _styled(tag: Tag, classes: set[str], inner: str) -> str:
    style = str(tag.get("style", ""))
    by_class = [_CLASSES[name] for name in sorted(classes & _CLASSES.keys())]
    names = by_class or ([_TAGS[tag.name]] if tag.name in _TAGS else [])
    for name in dict.fromkeys((*names, *(n for rule, n in _STYLES if re.search(rule, style)))):
        inner = marks.tagged(name, inner)
    colour = re.search(r"(?<![\w-])color:\s*(#?\w+)\s*(?:;|$)", style)
    return marks.tagged("color", inner, colour[1]) if colour else inner
