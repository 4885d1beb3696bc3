"""Markdown emphasis and BBCode as one stream of tokens.

Only inline Markdown is on: lists, headings and indented code would turn dialogue into structure.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

TEXT, OPEN, CLOSE, PARAGRAPH = "text", "open", "close", "paragraph"

_TAG = re.compile(r"\[(/?)(b|i|u|s|quote|spoiler|url)(?:=([^\[\]\n]{1,2000}))?\]", re.IGNORECASE)
# An escaped marker, a product such as 2*3, or a face such as ^_^.
_LITERAL = re.compile(r"\\([*\[~])|(?<=\d)(\*)(?=\d)|(?<=([^\w\s]))(_)(?=\3)")
_SAFE_URL = re.compile(r"(https?://|mailto:|/(?![/\\]))\S*", re.IGNORECASE)
_BLANK_LINES = re.compile(r"\n(?:[ \t\xa0]*\n)+")


@dataclass
class Token:
    kind: str
    text: str = ""  # As it was typed.
    tag: str = ""
    argument: str = ""


def _literal(state: StateInline, silent: bool) -> bool:
    match = _LITERAL.match(state.src, state.pos)
    if match:
        state.push("text", "", 0).content = match[1] or match[0]
        state.pos = match.end()
    return bool(match)


def _bracket(state: StateInline, silent: bool) -> bool:
    match = _TAG.match(state.src, state.pos)
    if match:
        argument = (match[3] or "").strip().strip("\"'")
        token = Token(CLOSE if match[1] else OPEN, match[0], match[2].lower(), argument)
        state.push("bbcode", "", 0).meta["token"] = token
        state.pos = match.end()
    elif len(state.pending) > 500:
        # Pending text grows by copying, which would be quadratic in a long run of punctuation.
        state.pushPending()
    return bool(match)


_markdown = MarkdownIt("zero").enable(["emphasis", "strikethrough"]).disable("text_join")
_markdown.inline.ruler.after("text", "literal", _literal)
_markdown.inline.ruler.after("text", "bbcode", _bracket)


def _read(text: str) -> Iterator[Token]:
    for paragraph in _BLANK_LINES.split(text):
        for token in _markdown.parseInline(paragraph)[0].children or ():
            if token.type == "bbcode":
                yield token.meta["token"]
            elif token.nesting:
                yield Token(OPEN if token.nesting > 0 else CLOSE, token.markup, f"md-{token.tag}")
            else:
                yield Token(TEXT, token.content)
        yield Token(PARAGRAPH)


def tokenize(text: str) -> list[Token]:
    """A tag with no partner, or a link to nowhere safe, comes back as the text that was typed."""
    tokens = list(_read(text))
    unclosed: dict[str, list[Token]] = defaultdict(list)
    for token in tokens:
        if token.kind == OPEN:
            unclosed[token.tag].append(token)
        elif token.kind == CLOSE and not unclosed[token.tag]:
            token.kind = TEXT
        elif token.kind == CLOSE:
            opener = unclosed[token.tag].pop()
            if opener.tag == "url" and opener.argument and not _SAFE_URL.fullmatch(opener.argument):
                opener.kind = token.kind = TEXT
    for openers in unclosed.values():
        for opener in openers:
            opener.kind = TEXT
    return tokens
