"""Converts a forum post's HTML to our markup, which is later sanitised like any typed text."""

import re
from urllib.parse import urlsplit

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from games.transfer.sources import marks
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.forum_elements import (
    ATTACHED_FILE,
    WRAPPERS,
    cited,
    contents,
    count_parts,
    covers_text,
    is_embed,
    is_hidden,
    is_secret_box,
    is_smiley,
    is_spoiler,
    spoilers_label,
)
from games.transfer.sources.messages import Part, Text

# Forum HTML nested deeper than this is imported as plain text that only GMs can read.
MOST_DEPTH = 60
_NEVER = {"button", "input", "select"}
_TAGS = {
    **dict.fromkeys(("b", "strong"), "b"),
    **dict.fromkeys(("i", "em"), "i"),
    **dict.fromkeys(("u", "ins"), "u"),
    **dict.fromkeys(("s", "del", "strike"), "s"),
    **{name: name for name in ("sub", "sup", "center")},
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "h3"),
}
_LAYOUT = {"ul": "list", **{name: name for name in ("ol", "li", "table", "tr", "td", "th")}}
_BLOCKS = ("p", "div", "dl", "dt", "dd", "fieldset", "legend", "section", "figure")
_CLASSES = {"bbuline": "u", "bbu": "u", "bbs": "s", "text-strong": "b", "text-italics": "i"}
_STYLES = (
    (r"font-weight:\s*(?:bold|[6-9]00)", "b"),
    (r"font-style:\s*italic", "i"),
    (r"text-decoration[\w-]*:\s*underline", "u"),
    (r"text-decoration[\w-]*:\s*line-through", "s"),
    (r"text-align:\s*center", "center"),
    (r"text-align:\s*right", "right"),
)
_SPACE = re.compile(r"[ \t\r\n]+")


def text_of(content: Tag, bundle: Bundle, file: File) -> Text:
    writer = _Writer(bundle, file)
    text = writer.text
    text.body = _tidy(writer.inside(content, 0))
    # A forum may leave [hide] tags in its HTML, and their content must stay secret here too.
    if "\\[" in text.body and (typed := marks.typed(text.body)).hidden:
        writer.hidden.append(typed.hidden)
        text.body = typed.body.strip()
    text.hidden = "\n\n".join(filter(None, writer.hidden))
    return text


def _tidy(markup: str) -> str:
    def tidied(piece: str) -> str:
        return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip(" ") for line in piece.split("\n")))

    return marks.outside_code(markup, tidied).strip()


class _Writer:
    def __init__(self, bundle: Bundle, file: File) -> None:
        self.bundle, self.file, self.text = bundle, file, Text()
        self.hidden: list[str] = []

    def inside(self, tag: Tag, depth: int) -> str:
        return "".join(self.write(child, depth + 1) for child in list(tag.children))

    def write(self, node: PageElement, depth: int) -> str:
        if not isinstance(node, Tag):
            # An exact type check, as BeautifulSoup's HTML comments subclass its text nodes.
            is_text = type(node) is NavigableString
            return marks.literal(_SPACE.sub(" ", str(node))) if is_text else ""
        classes = set(node.get_attribute_list("class"))
        if node.name in _NEVER:
            return ""
        if depth > MOST_DEPTH:
            # HTML this deep is not searched for secret text, so all of it is treated as secret.
            self.hidden.append(marks.literal(node.get_text(" ")))
            return ""
        if is_embed(node):
            return self._covered(node, self._embed(node))
        if node.name == "img":
            return self._covered(node, self._picture(node))
        if is_hidden(node):
            if node.cite and node.cite.parent is node:
                node.cite.extract()
            box = node.find("blockquote", recursive=False) if "hide-box" in classes else None
            if isinstance(box, Tag):
                box.unwrap()
            self.hidden.append(_tidy(self.inside(node, depth)))
            return ""
        return self._shown(node, classes, depth)

    def _covered(self, tag: Tag, markup: str) -> str:
        if not is_hidden(tag):
            return markup
        self.hidden.append(markup)
        return ""

    def _shown(self, tag: Tag, classes: set[str], depth: int) -> str:
        if is_spoiler(tag):
            return self._spoiler(tag, depth)
        if tag.name == "blockquote" or classes & {"quote-box", "quotebox"}:
            return self._quote(tag, depth)
        if (tag.name == "pre" or classes & {"codebox", "code-box"}) and not covers_text(tag):
            return self._code(tag)
        if tag.name == ATTACHED_FILE:
            return self._file(tag)
        if tag.name in ("br", "hr"):
            return "\n" if tag.name == "br" else "\n\n[hr]\n\n"
        inner = self.inside(tag, depth)
        if tag.name in _LAYOUT:
            return f"[{_LAYOUT[tag.name]}]{inner.strip()} [/{_LAYOUT[tag.name]}]"
        if tag.name == "a" and "/pictures/new-" not in inner and "[url=" not in inner:
            return self._link(inner, str(tag.get("href", "")))
        inner = _styled(tag, classes, inner)
        return f"\n\n{inner}\n\n" if tag.name in _BLOCKS else inner

    def _quote(self, tag: Tag, depth: int) -> str:
        cite = tag.select_one(":scope > cite, :scope > div > cite")
        speaker = cited(cite.extract().get_text()) if cite else ""
        inner = tag if tag.name == "blockquote" else tag.find("blockquote", recursive=False)
        words = _tidy(self.inside(inner if isinstance(inner, Tag) else tag, depth))
        return f"\n\n{marks.tagged('quote', words, speaker)}\n\n"

    def _spoiler(self, tag: Tag, depth: int) -> str:
        """Converts a forum's spoiler box to markup. Being folded away does not make it secret."""
        label = spoilers_label(tag)
        title = label.extract().get_text() if label else ""
        # After a label, these only wrap the text, though they may be styled as unseen.
        for part in tag.find_all(WRAPPERS, recursive=False) if label else ():
            if tag.name != "details" and not is_secret_box(part):
                part.name, part.attrs = "div", {}
        if label and not (tag.get_text().strip() or count_parts(tag) or tag.img):
            self.text.notes.append("no_spoiler")
            tag.string = "…"
        match contents(tag):
            case [Tag() as only] if is_spoiler(only) and not label:
                return self.write(only, depth + 1)
            case [Tag(name="span") as only] if is_spoiler(only) and not is_secret_box(only):
                only.attrs = {}
        words = _tidy(self.inside(tag, depth))
        if tag.name in ("span", "font") and "\n" not in words:
            return marks.spoiler(words)
        return f"\n\n{marks.tagged('spoiler', words, title)}\n\n"

    def _code(self, tag: Tag) -> str:
        listing = tag.select_one("code, pre") or tag
        for line_end in listing.select("br"):
            line_end.replace_with("\n")
        return f"\n\n{marks.code(listing.get_text().strip(chr(10)))}\n\n"

    def _picture(self, tag: Tag) -> str:
        words = str(tag.get("alt", ""))
        if is_smiley(tag):
            return marks.literal(words)
        # A picture that was to load later has a blank for its `src`.
        names = ("src", "data-src", "data-url")
        addresses = [str(tag[name]) for name in names if tag.get(name)] or [""]
        if tag.get("data-src") and re.search(r"^data:.{0,200}$|spacer", addresses[0]):
            addresses.pop(0)
        paths = (self.bundle.picture(each, self.file, any_name=True) for each in addresses)
        if path := next(filter(None, paths), None):
            return self.text.picture(path, "" if "://" in words else words)
        self.text.parts.append(Part(addresses[0], "no_picture"))
        # PunBB puts a picture's original URL in its alt text, which a saved page keeps.
        return next(filter(None, (marks.link_or_nothing("🖼", a) for a in (*addresses, words))), "")

    def _link(self, inner: str, address: str) -> str:
        path = None if "://" in address else self.bundle.picture(address, self.file)
        return self.text.picture(path, inner) if path else marks.linked(inner, address)

    def _file(self, tag: Tag) -> str:
        name, address = tag.get_text(), str(tag.get("href", ""))
        if path := self.bundle.attached_picture(address, self.file):
            return self.text.picture(path, name)
        self.text.parts.append(Part(name, "attachment"))
        return marks.link_or_nothing(name, address)

    def _embed(self, tag: Tag) -> str:
        sources = (tag, *tag.select("source, embed, iframe"))
        names = ("data-embed-src", "data-src", "data-s9e-mediaembed-src", "src", "data")
        given = (str(each[name]) for each in sources for name in names if each.get(name))
        address = self.bundle.original_address(next(given, ""), self.file)
        address = f"https:{address}" if address.startswith("//") else address
        self.text.parts.append(Part(address, "embed"))
        try:
            return marks.link_or_nothing(f"▶ {urlsplit(address).hostname}", address)
        except ValueError:
            return ""


def _styled(tag: Tag, classes: set[str], inner: str) -> str:
    style = str(tag.get("style", ""))
    by_class = [_CLASSES[name] for name in sorted(classes & _CLASSES.keys())]
    names = by_class or ([_TAGS[tag.name]] if tag.name in _TAGS else [])
    for name in dict.fromkeys((*names, *(n for rule, n in _STYLES if re.search(rule, style)))):
        inner = marks.tagged(name, inner)
    colour = re.search(r"(?<![\w-])color:\s*(#?\w+)\s*(?:;|$)", style)
    return marks.tagged("color", inner, colour[1]) if colour else inner
