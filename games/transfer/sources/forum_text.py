"""Converts a forum post's HTML to our markup, which is later sanitised like any typed text."""

import re
from urllib.parse import urlsplit

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from games.transfer.sources import marks
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.messages import Part, Text, one_line

# Forum HTML nested deeper than this is imported as plain text that only GMs can read.
MOST_DEPTH = 60
LONGEST_TITLE = 100
ATTACHED_FILE = "attached-file"  # A tag of our own, for an attachment that is not a picture.
_NEVER = {"button", "input", "select"}
_EMBEDS = {"iframe", "video", "audio", "embed", "object"}
# Where a script puts an embed that the saved page does not have.
_EMBED_HOLDER = "[data-s9e-mediaembed], .bbMediaWrapper, .spinner"
# Classes and attributes that mark a secret. The exceptions only fold something away.
_HIDING = re.compile(
    r"(?<!aria-)(?<!ips)(?<!sf-)hid(?:e|den)(?!-?spoiler)|usershow|groupshow|private|whisper",
    re.IGNORECASE,
)
_SECRET_LABEL = re.compile(
    r"\W*(?:hidden (?:text|content|block)|private(?: (?:to|for|text|message)\b|\W*$|:)"
    r"|скрытый текст|скрытое содержимое)",
    re.IGNORECASE,
)
_LABEL_CLASS = re.compile("title|head|smallfont|description|^type$", re.IGNORECASE)
_WRAPPERS = ("div", "blockquote", "dt", "dd")
_INVISIBLE = re.compile(r"(?<![\w-])color:\s*transparent|visibility:\s*hidden", re.IGNORECASE)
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
_AROUND_NAME = re.compile(
    r"^#p\d+,|^.*\b(?:ago|назад|[AP]M|\d:\d\d), |^(?:quote|цитата)\W*$"
    r"|\s*(?:wrote|said|(?:на)?писал\(а\)|сказал(?:\(а\))?)\s*:.*$|\s*:\W*$",
    re.DOTALL | re.IGNORECASE,
)
_SPACE = re.compile(r"[ \t\r\n]+")


def cited(label: str) -> str:
    """The name in a quote's label, such as “5 minutes ago, Ann said:”."""
    return _AROUND_NAME.sub("", one_line(label, 300))[:LONGEST_TITLE].strip()


def _label_of(tag: Tag) -> Tag | None:
    first = next((child for child in tag.children if child.get_text().strip()), None)
    if not isinstance(first, Tag):
        return None
    by_class = any(map(_LABEL_CLASS.search, first.get_attribute_list("class")))
    return first if by_class or first.name in ("legend", "cite") else None


def says_secret(label: Tag) -> bool:
    return bool(_SECRET_LABEL.match(label.get_text()))


def is_secret_box(tag: Tag) -> bool:
    if _HIDING.search(" ".join((*tag.get_attribute_list("class"), *tag.attrs))):
        return True
    label = _label_of(tag) if tag.name in ("div", "fieldset") else None
    return bool(label and says_secret(label))


def _is_smiley(picture: Tag) -> bool:
    names = (*picture.get_attribute_list("class"), *picture.attrs, str(picture.get("src"))[:300])
    return any(word in name.lower() for name in names for word in ("smil", "emoji", "emoticon"))


def _is_embed(tag: Tag) -> bool:
    if tag.name in _EMBEDS:
        return True
    return bool(tag.attrs and not tag.find(_EMBEDS) and tag.css.match(_EMBED_HOLDER))


def count_parts(content: Tag) -> int:
    """Counts a post's pictures, files and embeds."""
    count, left = 0, [content]
    while left:
        tag = left.pop()
        if tag.name == ATTACHED_FILE or _is_embed(tag) or tag.name == "img":
            count += not (tag.name == "img" and _is_smiley(tag))
        else:
            left += (child for child in tag.children if isinstance(child, Tag))
    return count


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
    parts = re.split(r"((?<!\\)\[code\].*?\[/code\])", markup, flags=re.DOTALL)
    for place in range(0, len(parts), 2):
        lines = (line.strip(" ") for line in parts[place].split("\n"))
        parts[place] = re.sub(r"\n{3,}", "\n\n", "\n".join(lines))
    return "".join(parts).strip()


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
        if _is_embed(node):
            return self._covered(node, self._embed(node))
        if node.name == "img":
            return self._covered(node, self._picture(node))
        if _is_hidden(node):
            if node.cite and node.cite.parent is node:
                node.cite.extract()
            box = node.find("blockquote", recursive=False) if "hide-box" in classes else None
            if isinstance(box, Tag):
                box.unwrap()
            self.hidden.append(_tidy(self.inside(node, depth)))
            return ""
        return self._shown(node, classes, depth)

    def _covered(self, tag: Tag, markup: str) -> str:
        if not _is_hidden(tag):
            return markup
        self.hidden.append(markup)
        return ""

    def _shown(self, tag: Tag, classes: set[str], depth: int) -> str:
        if _is_spoiler(tag):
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
        label = _spoilers_label(tag)
        title = label.extract().get_text() if label else ""
        # After a label, these only wrap the text, though they may be styled as unseen.
        for part in tag.find_all(_WRAPPERS, recursive=False) if label else ():
            if tag.name != "details" and not is_secret_box(part):
                part.name, part.attrs = "div", {}
        if label and not (tag.get_text().strip() or count_parts(tag) or tag.img):
            self.text.notes.append("no_spoiler")
            tag.string = "…"
        match _contents(tag):
            case [Tag() as only] if _is_spoiler(only) and not label:
                return self.write(only, depth + 1)
            case [Tag(name="span") as only] if _is_spoiler(only) and not is_secret_box(only):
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
        if _is_smiley(tag):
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


def _is_hidden(tag: Tag) -> bool:
    return is_secret_box(tag) or bool(re.search(r"display:\s*none", str(tag.get("style", ""))))


def _is_spoiler(tag: Tag) -> bool:
    named = any("spoil" in name.lower() for name in tag.get_attribute_list("class"))
    inked = f"{tag.get('style', '')};color:{tag.get('color', '')}"
    return tag.name == "details" or named or bool(_INVISIBLE.search(inked))


def covers_text(tag: Tag) -> bool:
    """Whether taking only the tag's words would lay open a secret or a spoiler."""
    return any((_is_hidden(t) or _is_spoiler(t)) and t.get_text().strip() for t in tag.select("*"))


def _contents(tag: Tag) -> list[PageElement]:
    return [child for child in tag.children if isinstance(child, Tag) or child.get_text().strip()]


def _spoilers_label(tag: Tag) -> Tag | None:
    """A label is shown in the open, so only what is surely one is taken for one."""
    first, *rest = _contents(tag) or [NavigableString("")]
    if not isinstance(first, Tag):
        return None
    if first.name == "summary":
        return first
    wrapped = [part for part in rest if isinstance(part, Tag) and part.name in _WRAPPERS]
    is_marked = first.has_attr("onclick") or _LABEL_CLASS.search(str(first.get("class")))
    is_boxed = len(wrapped) == len(rest) == 1 and first.name in _WRAPPERS
    is_boxed = is_boxed and (wrapped[0].name != first.name or wrapped[0].attrs != first.attrs)
    return first if rest and (is_marked or is_boxed) and is_title(first) else None


def is_title(tag: Tag) -> bool:
    words = tag.get_text().strip()
    if tag.name == "p" or len(words) > LONGEST_TITLE or "[" in words:
        return False
    return not any(map(_is_hidden, (tag, *tag.select("*"))))


def _styled(tag: Tag, classes: set[str], inner: str) -> str:
    style = str(tag.get("style", ""))
    by_class = [_CLASSES[name] for name in sorted(classes & _CLASSES.keys())]
    names = by_class or ([_TAGS[tag.name]] if tag.name in _TAGS else [])
    for name in dict.fromkeys((*names, *(n for rule, n in _STYLES if re.search(rule, style)))):
        inner = marks.tagged(name, inner)
    colour = re.search(r"(?<![\w-])color:\s*(#?\w+)\s*(?:;|$)", style)
    return marks.tagged("color", inner, colour[1]) if colour else inner
