"""Parses a whole text into tokens. Only pages, not posts, get Markdown headings, lists, tables."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token as MarkdownToken

from games.markup.inline import InlineReader
from games.markup.tokens import CLOSE, CODE, OPEN, PARAGRAPH, RULE, Token
from games.rules.refusal import Refusal
from games.rules.translatable import _

_BLANK_LINES = re.compile(r"\n(?:[ \t\xa0]*+\n)+")
_VERBATIM = re.compile(r"(?<!\\)\[(/?)(?:code|pre|noparse)(?:=\w{1,20})?\]", re.IGNORECASE)
# Matches lines quoted with ">", but not emoticons such as >_< or >:(
_QUOTED_LINES = re.compile(r"((?:^>(?:[ \xa0]|(?=[^\W\d_])).*\n?(?:>[ ]?\n)*)+)", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^>[ \xa0]?", re.MULTILINE)
_REDDIT_SPOILER = re.compile(r">!([^\n<>|]{1,2000}?)!<")
# The "|" in [[a|b]] and ||spoilers|| must not split a table cell, so _BAR replaces it in parsing.
_OWN_BARS = re.compile(r"\[\[[^\[\]\n|\\]{1,120}\||\|\|(?=\S)[^|\n]{1,2000}+(?<=\S)\|\|")
_BAR = "\x02"
_UNDER_HEADINGS = re.compile(r"[\s>]*+[-:| \t]+")
MOST_CELLS = 5000


def _count_line(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    state.env["budget"].spend()
    return False


def _end_quote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A quote ends with its last “>” line, as in a post.

    Markdown would read on through unmarked lines, and again for each quote, in quadratic time.
    """
    return silent and state.parentType == "blockquote"


# No indented code, as Russian indents paragraphs. No link references: they swallow “[Ann]: hello”.
# markdown-it drops text deeper than `maxNesting`, so that is set well above our own depth limit.
_structure = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 60})
    .enable("table")
    .disable(["code", "reference", "inline"])
)
_structure.block.ruler.before("table", "count", _count_line, {"alt": ["paragraph", "blockquote"]})
_structure.block.ruler.before("table", "end_quote", _end_quote, {"alt": ["blockquote"]})


def post_tokens(text: str, reader: InlineReader) -> Iterator[Token]:
    for part in _around_verbatim(text):
        if isinstance(part, Token):
            yield part
            continue
        for index, lines in enumerate(_QUOTED_LINES.split(part)):
            if index % 2:
                yield Token(OPEN, tag="md-blockquote")
                yield from _paragraphs(_QUOTE_MARK.sub("", lines), reader)
                yield Token(CLOSE, tag="md-blockquote")
            else:
                yield from _paragraphs(lines, reader)


def _paragraphs(text: str, reader: InlineReader) -> Iterator[Token]:
    for paragraph in _BLANK_LINES.split(text):
        yield from reader.read(paragraph)
        yield Token(PARAGRAPH)


def _around_verbatim(text: str) -> Iterator[str | Token]:
    done, opener = 0, None
    for tag in _VERBATIM.finditer(text):
        if not tag[1]:
            opener = opener or tag
        elif opener:
            yield _REDDIT_SPOILER.sub(r"||\1||", text[done : opener.start()])
            yield Token(CODE, text[opener.end() : tag.start()].strip("\n"), "pre")
            done, opener = tag.end(), None
    yield _REDDIT_SPOILER.sub(r"||\1||", text[done:])


def page_tokens(text: str, reader: InlineReader) -> Iterator[Token]:
    if _cells_in(text) > MOST_CELLS:
        message = _("The tables of one text may have %(most)s cells in all.")
        raise Refusal("too_many_cells", message, most=MOST_CELLS)
    for part in _around_verbatim(text):
        if isinstance(part, Token):
            yield part
            continue
        source = _OWN_BARS.sub(lambda found: found[0].replace("|", _BAR), part)
        blocks = _structure.parse(source, {"budget": reader.budget})
        _keep_surplus_cells(blocks, source.split("\n"))
        for block in blocks:
            yield from _of_block(block, reader)


def _cells_in(text: str) -> int:
    """Counts table cells. Markdown pads rows to full width, so a short text can make very many."""
    cells = columns = 0
    for line in text.split("\n"):
        if not line.strip(" \t"):
            columns = 0
        elif "|" in line and _UNDER_HEADINGS.fullmatch(line):
            columns = max(columns, line.strip(" |").count("|") + 1)
        cells += columns
    return cells


def _of_block(block: MarkdownToken, reader: InlineReader) -> Iterator[Token]:
    if block.type == "inline":
        yield from reader.read(block.content.replace(_BAR, "|"))
    elif block.type == "fence":
        yield Token(CODE, f"{block.info}\n{block.content}".strip("\n").replace(_BAR, "|"), "pre")
    elif block.type == "hr":
        yield Token(RULE)
    elif block.tag == "p":
        yield Token(PARAGRAPH)
    elif block.tag not in ("thead", "tbody"):
        argument = block.info or str(block.attrs.get("style", "")).removeprefix("text-align:")
        yield Token(OPEN if block.nesting > 0 else CLOSE, "", f"md-{block.tag}", argument)


def _keep_surplus_cells(blocks: list[MarkdownToken], lines: list[str]) -> None:
    """Appends a row's extra cells to its last cell, because Markdown would drop them."""
    rest = ""
    for index, block in enumerate(blocks):
        if block.type == "tr_open" and block.map:
            rest = lines[block.map[0]].replace("\\|", "|")
        elif block.type == "inline" and block.content:
            rest = rest.partition(block.content)[2]
        elif block.type == "tr_close" and (surplus := rest.strip(" \t|>")):
            blocks[index - 2].content += f" | {surplus}"
