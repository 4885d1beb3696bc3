"""Turns tokens into well-formed HTML, even if the typed tags overlap or are badly nested."""

from html import escape
from typing import NamedTuple

from games.markup import tokens as kinds
from games.markup.addresses import ANY_CAMPAIGN, picture_address, picture_size, wiki_address
from games.markup.budget import Budget
from games.markup.tokens import NEED_NO_END, Token
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_DEPTH = 20
# A [[link]] counts as this many steps of rendering work, as it must be indexed and looked up.
LINK_STEPS = 25


class Element(NamedTuple):
    name: str
    attributes: str = ""


_SPOILER = Element("bdi", ' class="spoiler" tabindex="0"')
_STYLES = {
    **dict.fromkeys(("b", "md-strong", *(f"h{n}" for n in range(1, 7))), Element("strong")),
    **dict.fromkeys(("i", "md-em"), Element("em")),
    **dict.fromkeys(("s", "md-s"), Element("s")),
    **{name: Element(name) for name in ("u", "sub", "sup")},
    "ooc": Element("span", ' class="remark"'),
    "bars": _SPOILER,
}
_LINKS = ("url", "md-a")
_INLINE = {*_STYLES, *_LINKS, "color", "size", "font"}
_PARENTS = {"li": ("ul", "ol"), "tr": ("table",), "td": ("tr", "table"), "th": ("tr", "table")}
_IMPLIED = {"ul": "li", "ol": "li", "table": "tr", "tr": "td"}


def _block_name(token: Token) -> str:
    if token.tag == "list":
        return "ol" if token.argument else "ul"
    if token.tag in ("center", "left", "right", "justify", "align", "indent"):
        return "div"
    names = {"quote": "blockquote", "spoiler": "details", "*": "li"}
    return names.get(token.tag) or token.tag.removeprefix("md-")


def _style(token: Token) -> Element | None:
    if token.tag in _STYLES:
        return _STYLES[token.tag]
    if not token.argument:
        return None
    if token.tag in _LINKS:
        return Element("a", f' href="{escape(token.argument)}"')
    shade = f"inked c-{token.argument}" if token.tag == "color" else token.argument
    return Element("span", f' class="{shade}"')


class Writer:
    """Writes tokens as HTML. A style such as bold is closed and reopened in each paragraph."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.html: list[str] = []
        self.mentions: set[str] = set()
        self.blocks: list[tuple[str, Token]] = []
        # Spoiler tags cut off by the end of an enclosing block, to be reopened around the
        # next text.
        self.interrupted: list[Token] = []
        self.styles: list[Token] = []
        self.written: list[Element] = []
        self.run: list[str] = []
        self.outline: list[int] = []
        self.headings = 0

    def take(self, token: Token) -> None:
        self.budget.spend()
        if token.kind == kinds.TEXT or self._is_misplaced(token):
            self.run.append(token.text)
        elif token.kind in (kinds.OPEN, kinds.CLOSE) and token.tag in _INLINE:
            self._write_run()
            self._restyle(token)
        elif token.kind in (kinds.OPEN, kinds.CLOSE, kinds.PARAGRAPH, kinds.RULE) or token.tag:
            self._end_paragraph()
            self._take_block(token)
        else:
            self._write_run()
            self._write(self._standing_alone(token))

    def finish(self) -> str:
        self._end_paragraph()
        self._close_blocks(0)
        return "".join(self.html)

    def _is_misplaced(self, token: Token) -> bool:
        return token.tag in NEED_NO_END and self._parent_of(_block_name(token)) is None

    def _parent_of(self, name: str) -> int | None:
        depths = (n for n, (block, _token) in enumerate(self.blocks) if block in _PARENTS[name])
        return max(depths, default=None)

    def _restyle(self, token: Token) -> None:
        if token.kind == kinds.OPEN:
            self._require_room()
            self.styles.append(token)
            if token.tag == "ooc" and token.argument:
                self.run.append(f"{token.argument}: ")
        elif token.opener in self.styles:
            self.styles.remove(token.opener)

    def _require_room(self) -> None:
        if len(self.blocks) + len(self.styles) + len(self.interrupted) >= MOST_DEPTH:
            message = _("Markup may be nested %(most)s deep at most.")
            raise Refusal("too_deep", message, most=MOST_DEPTH)

    def _take_block(self, token: Token) -> None:
        if token.kind == kinds.OPEN:
            self._open_block(token)
        elif token.kind == kinds.CLOSE:
            self._close_block(token)
        elif token.kind != kinds.PARAGRAPH:
            self._make_room_for_text()
            self.html.append(f"<pre>{escape(token.text)}</pre>" if token.tag else "<hr>")

    def _close_block(self, token: Token) -> None:
        if token.tag in NEED_NO_END:
            depths = [n for n, block in enumerate(self.blocks) if block[0] == _block_name(token)]
        else:
            depths = [n for n, block in enumerate(self.blocks) if block[1] is token.opener]
        self._close_blocks(max(depths, default=len(self.blocks)))
        self.interrupted = [each for each in self.interrupted if each is not token.opener]

    def _close_blocks(self, depth: int) -> None:
        while len(self.blocks) > depth:
            name, token = self.blocks.pop()
            self.html.append(f"</{name}>")
            if name == "details":
                self.interrupted.append(token)

    def _make_room_for_text(self) -> None:
        self._make_room_for("p")
        while self.interrupted:
            self.budget.spend(2)
            self.blocks.append(("details", self.interrupted.pop()))
            self.html.append("<details><summary>…</summary>")

    def _make_room_for(self, name: str) -> None:
        while self.blocks and (parent := self.blocks[-1][0]) in _IMPLIED:
            if _IMPLIED[parent] == name.replace("th", "td"):
                return
            self.blocks.append((_IMPLIED[parent], Token(kinds.OPEN)))
            self.html.append(f"<{_IMPLIED[parent]}>")

    def _open_block(self, token: Token) -> None:
        name = _block_name(token)
        if name in _PARENTS:
            if (parent := self._parent_of(name)) is None:
                return  # Skip a list item or table cell whose parent a misnested tag has closed.
            self._close_blocks(parent + 1)
        self._make_room_for(name)
        self._require_room()
        if name[0] == "h":
            name = self._heading(int(name[1]))
        self.blocks.append((name, token))
        self.html.append(self._opening(name, token))
        if token.tag in ("*", "li") and token.argument:
            self.run.append(f"{token.argument} ")

    def _heading(self, typed_level: int) -> str:
        """Returns the heading's tag. Levels start at h2, below the page's title, and skip none."""
        self.outline = [*(level for level in self.outline if level < typed_level), typed_level]
        self.headings += 1
        return f"h{min(len(self.outline) + 1, 6)}"

    def _opening(self, name: str, token: Token) -> str:
        argument = escape(token.argument or "")
        side = next((s for s in ("center", "right", "indent") if s in (token.tag, argument)), "")
        match name:
            case "details":
                return f"<details><summary>{argument or '…'}</summary>"
            case "blockquote" if argument:
                return f"<blockquote><cite>{argument}</cite>"
            case "table":
                # The tabindex lets keyboard users focus a wide table and scroll it.
                return '<table tabindex="0">'
            case "ol" if argument:
                kind, _space, start = argument.partition(" ")
                typed = "" if kind == "1" else f' type="{kind}"'
                return f'<ol{typed} start="{start}">' if start else f"<ol{typed}>"
            case "li" if token.tag == "md-li" and argument:
                return f'<li value="{argument}">'
            case "div" | "td" | "th" if side:
                return f'<{name} class="to-{side}">'
        return f'<{name} id="{self.headings}">' if name[0] == "h" else f"<{name}>"

    def _end_paragraph(self) -> None:
        self.run = ["".join(self.run).rstrip()]
        self._write_run()
        self._keep_open([])
        # A link ends with its paragraph: repeating a long URL in each would bloat the output.
        self.styles = [style for style in self.styles if style.tag not in _LINKS]

    def _write_run(self) -> None:
        text, self.run = "".join(self.run), []
        if text := text if self.written else text.lstrip("\n"):
            self._write(escape(text).replace("\n", "<br>"))

    def _write(self, html: str) -> None:
        if not self.written:
            self._make_room_for_text()
        styles = list(dict.fromkeys(filter(None, map(_style, self.styles))))
        link = [style for style in styles if style.name == "a"][:1]
        spoiler = [style for style in styles if style == _SPOILER]
        others = [style for style in styles if style.name not in ("a", _SPOILER.name)]
        in_heading = self.blocks and self.blocks[-1][0][0] == "h"
        self._keep_open([Element("span" if in_heading else "p"), *link, *spoiler, *others])
        self.html.append(html)

    def _keep_open(self, wanted: list[Element]) -> None:
        while self.written != wanted[: len(self.written)]:
            self.html.append(f"</{self.written.pop().name}>")
        for element in wanted[len(self.written) :]:
            self.budget.spend(1 if element.name == "p" else 2)
            self.written.append(element)
            self.html.append(f"<{element.name}{element.attributes}>")

    def _standing_alone(self, token: Token) -> str:
        text, argument = escape(token.text), token.argument or ""
        in_link = any(style.tag in _LINKS and style.argument for style in self.styles)
        match token.kind:
            case kinds.CODE:
                return f"<code>{text}</code>"
            case kinds.MENTION:
                if all(name != "blockquote" for name, _token in self.blocks):
                    self.mentions.add(argument)
                return f'<span class="mention">{text}</span>'
            case kinds.PICTURE:
                return _picture(argument, token.text, opens=not in_link)
            case kinds.WIKI if not in_link:
                self.budget.spend(LINK_STEPS)
                return f'<a class="wiki" href="{wiki_address(ANY_CAMPAIGN, argument)}">{text}</a>'
            case kinds.LINK if not in_link:
                return f'<a href="{escape(argument)}">{text}</a>'
        return text


def _picture(key: str, description: str, opens: bool) -> str:
    # The sanitizer may leave < and > unescaped in an attribute, which would break our tag regexes.
    alt = escape(description.replace("<", "‹").replace(">", "›") or "🖼")
    address, (width, height) = picture_address(key), picture_size(key)
    image = f'<img src="{address}" alt="{alt}" width="{width}" height="{height}" loading="lazy">'
    return f'<a class="picture" href="{address}whole/">{image}</a>' if opens else image
