"""Tokens to HTML that is well formed however the tags were nested or crossed."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from html import escape

import nh3

from games.markup.tokens import CLOSE, OPEN, TEXT, Token, tokenize
from games.rules.names import fold
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_CHARACTERS = 50_000
MOST_DEPTH = 20

_STYLES = {
    "b": "strong",
    "i": "em",
    "u": "u",
    "s": "s",
    "md-strong": "strong",
    "md-em": "em",
    "md-s": "s",
}
_BLOCKS = {"quote": "blockquote", "spoiler": "details"}
ALLOWED_TAGS = {*_STYLES.values(), *_BLOCKS.values(), "p", "br", "a", "cite", "summary", "span"}
_cleaner = nh3.Cleaner(
    tags=ALLOWED_TAGS,
    attributes={"a": {"href"}},
    allowed_classes={"span": {"mention"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")
MENTION = re.compile(r"(?<![\w@])@([\w.+-]{0,149}\w)")
_LINK_OR_MENTION = re.compile(r"(https?://[^\s<>\"]{0,2000}[\w/=])|" + MENTION.pattern)
_SPOILER_EDGE = re.compile("(</summary>|</details>)")


@dataclass(frozen=True)
class Prose:
    source: str
    html: str
    plain: str
    mentions: frozenset[str]  # Folded usernames.


def tidy(text: str) -> str:
    """One kind of line ending and no control characters. Indents stay."""
    text = _CONTROLS.sub("", re.sub(r"\r\n?|[\x0b\x0c]", "\n", text))
    return text.rstrip().lstrip("\n")


def render(text: str, usernames: Collection[str] = ()) -> Prose:
    """`usernames` are the folded names that an @mention may address."""
    text = tidy(text)
    if len(text) > MOST_CHARACTERS:
        raise Refusal(
            "too_long",
            _("A post may have %(most)s characters, and this one has %(count)s."),
            most=MOST_CHARACTERS,
            count=len(text),
        )
    if not text:
        return Prose("", "", "", frozenset())
    writer = _Writer(usernames)
    for token in tokenize(text):
        writer.take(token)
    html = _cleaner.clean("".join(writer.html))
    return Prose(text, html, "".join(writer.plain).strip(), frozenset(writer.mentions))


def without_spoilers(html: str) -> str:
    """Our own HTML with only each spoiler's title, for where nothing can be unfolded."""
    kept, depth = [], 0
    for piece in _SPOILER_EDGE.split(html):
        if piece == "</summary>":
            kept.append("" if depth else " […]</summary>")
            depth += 1
        elif piece == "</details>":
            depth -= 1
        elif not depth:
            kept.append(piece)
    return "".join(kept)


@dataclass
class _Writer:
    """Styles open lazily, at the next text, so they never straddle a block."""

    usernames: Collection[str]
    html: list[str] = field(default_factory=list)
    plain: list[str] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)
    blocks: list[str] = field(default_factory=list)
    styles: list[Token] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # Elements open in this paragraph.
    run: list[str] = field(default_factory=list)  # Text not yet written.

    def take(self, token: Token) -> None:
        if token.kind == TEXT:
            self.run.append(token.text)
            return
        breaks = token.tag in _BLOCKS or token.kind not in (OPEN, CLOSE)
        self._write_run(last=breaks)
        self._close(keep=0 if breaks else 1)
        if breaks:
            self.plain.append("\n")
            # Repeating a long address in every paragraph would multiply the output.
            self.styles = [style for style in self.styles if style.tag != "url"]
        if token.kind == OPEN:
            self._open(token)
        elif token.tag in self.blocks:
            while (block := self.blocks.pop()) != token.tag:
                self.html.append(f"</{_BLOCKS[block]}>")
            self.html.append(f"</{_BLOCKS[block]}>")
        elif found := [i for i, style in enumerate(self.styles) if style.tag == token.tag]:
            del self.styles[found[-1]]

    def _open(self, token: Token) -> None:
        if len(self.blocks) + len(self.styles) >= MOST_DEPTH:
            raise Refusal(
                "too_deep", _("Markup may be nested %(most)s deep at most."), most=MOST_DEPTH
            )
        if token.tag not in _BLOCKS:
            self.styles.append(token)
            return
        self.blocks.append(token.tag)
        self.plain.append(f"{token.argument}\n")
        title = escape(token.argument)
        if token.tag == "spoiler":
            self.html.append(f"<details><summary>{title or '…'}</summary>")
        else:
            self.html.append(f"<blockquote><cite>{title}</cite>" if title else "<blockquote>")

    def _close(self, keep: int) -> None:
        while len(self.written) > keep:
            self.html.append(f"</{self.written.pop()}>")

    def _write_run(self, last: bool) -> None:
        text, self.run = "".join(self.run), []
        text = text.rstrip() if last else text
        text = text if self.written else text.lstrip("\n")
        if not text:
            return
        if not self.written:
            self.written.append("p")
            self.html.append("<p>")
        for element in dict.fromkeys(_STYLES[s.tag] for s in self.styles if s.tag in _STYLES):
            self.written.append(element)
            self.html.append(f"<{element}>")
        link = next((s for s in reversed(self.styles) if s.tag == "url" and s.argument), None)
        if link:
            self.html.append(f'<a href="{escape(link.argument)}">{_escape(text)}</a>')
        else:
            self.html.append(self._with_links(text))
        self.plain.append(text)

    def _with_links(self, text: str) -> str:
        pieces, position = [], 0
        for match in _LINK_OR_MENTION.finditer(text):
            if match[1]:
                marked = f'<a href="{escape(match[1])}">{escape(match[1])}</a>'
            elif fold(match[2]) in self.usernames:
                marked = f'<span class="mention">{escape(match[0])}</span>'
                if "quote" not in self.blocks:
                    self.mentions.add(fold(match[2]))
            else:
                continue
            pieces += [_escape(text[position : match.start()]), marked]
            position = match.end()
        return "".join([*pieces, _escape(text[position:])])


def _escape(text: str) -> str:
    return escape(text).replace("\n", "<br>")
