"""Parses one paragraph into tokens.

Tags, links and marks that only look like emphasis are taken out first. Markdown then finds the
emphasis in what is left, so it cannot break a tag or a link.
"""

import re
from collections.abc import Collection, Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from games.markup import bbcode
from games.markup.addresses import OUR_PICTURE, addresses_in, safe_address
from games.markup.budget import Budget
from games.markup.tokens import CLOSE, CODE, LINK, MENTION, OPEN, PICTURE, TEXT, WIKI, Token
from games.rules.names import fold

AT_NAME = re.compile(r"(?<![\w@])@([\w.+\u0300-\u036f-]{0,149}[\w\u0300-\u036f])")
_TAKEN_OUT = "\ufffc"
# Use atomic groups, not possessive ones: Debian 12's Python 3.11.2 matches those wrongly.
_TARGET = r"""\(((?>(?:[^\s()]|\([^\s()]{0,200}\)){1,2000}))(?:[ ]"[^"\n]{0,200}")?\)"""
_MEDIA = "img|url|email|youtube|video"

_ANYWHERE = {
    "escape": re.compile(r"\\([*\[~|>]|_(?!\(|_{0,20}/))"),  # In a shrug, \_ escapes nothing.
    "wiki": re.compile(r"\[\[([^\[\]\n|\\]{1,120})(?:\\?\|([^\[\]\n]{1,200}))?\]\]"),
    "picture": re.compile(rf"!\[([^\[\]\n]{{0,500}})\]{_TARGET}"),
    "wrapped": re.compile(
        rf"\[(?:(img)(?:[= ][^\[\]\n]{{1,200}})?|{_MEDIA})\][ ]?([^\s\[\]]{{1,2000}}+)[ ]?"
        rf"\[/(?:{_MEDIA})\]",
        re.IGNORECASE,
    ),
    "tag": bbcode.TAG,
    "link": re.compile(rf"\[([^\[\]\n]{{1,500}})\]{_TARGET}"),
    "address": re.compile(
        r"(?<![^\W_])(?:https?://|www\.)"
        r"(?>(?:[^\s<>\"\[«»“”…\ufffc]|\[\w{0,20}\](?=[=\[])){1,2000})",
        re.IGNORECASE,
    ),
    "mention": AT_NAME,
    "bars": re.compile(r"\|\|"),
    "literal": re.compile(
        r"""(?<=[^\W_])\*++(?=[^\W_])       # f*ck, 2*3
        | (?<=\()\*++(?=\))                 # (*)
        | (?<![^\s(«"])\*++(?=[,;:!?)»]|\.(?!\.))  # Countess ***.
        | \\_(?:\(.{1,5}\)_)? | (?<=([^\w\s]))_(?=\1)  # A shrug, or ^_^
        | \ufffc""",
        re.VERBOSE,
    ),
}
_IN_A_PAGE = {
    "page_escape": re.compile(r"\\(?!_\()([!-/:-@\[-`{-~])"),
    "code": re.compile(r"`([^`\n]{1,2000}+)`"),
    **_ANYWHERE,
}
_MAY_START = re.compile(rf"[\\\[!@|*_`{_TAKEN_OUT}]|https?://|www\.", re.IGNORECASE)
# Matches "*word *": a phone's keyboard adds a space after a word, before the closing asterisks.
_SPACE_INSIDE = re.compile(
    r"(?<![\w*\\])(\*{1,3})(?![\s*,;:!?)»]|\.(?!\.))([^*\n]{1,5000}?)(?<=\S)( {1,3})\1"
    r"(?:(?![\w*])|(?<=[:.!?] \*\*))"
)


def _flush_long_text(state: StateInline, silent: bool) -> bool:
    """Flushes markdown-it's text buffer early, as appending to a long one takes quadratic time."""
    if len(state.pending) > 500:
        state.pushPending()
    return False


_emphasis = MarkdownIt("zero").enable(["emphasis", "strikethrough"]).disable("text_join")
_emphasis.inline.ruler.after("text", "flush", _flush_long_text)

Piece = str | Token  # Part of a paragraph: a parsed token, or text still to parse for emphasis.


class InlineReader:
    def __init__(self, budget: Budget, usernames: Collection[str], in_page: bool) -> None:
        self.budget, self.usernames = budget, usernames
        self.patterns = _IN_A_PAGE if in_page else _ANYWHERE

    def read(self, paragraph: str) -> Iterator[Token]:
        self.budget.spend()
        pieces = list(self._pieces(_SPACE_INSIDE.sub(r"\1\2\1\3", paragraph)))
        _pair_bars([piece for piece in pieces if isinstance(piece, Token) and piece.tag == "bars"])
        taken_out = (piece for piece in pieces if isinstance(piece, Token))
        rest = "".join(piece if isinstance(piece, str) else _TAKEN_OUT for piece in pieces)
        for piece in _emphasised(rest):
            if isinstance(piece, Token):
                yield piece
                continue
            first, *others = piece.split(_TAKEN_OUT)
            yield Token(TEXT, first)
            for text in others:
                yield from (next(taken_out), Token(TEXT, text))

    def _pieces(self, text: str) -> Iterator[Piece]:
        done = position = 0
        while start := _MAY_START.search(text, position):
            self.budget.spend()
            position = start.start() + 1
            for name, pattern in self.patterns.items():
                found = pattern.match(text, start.start())
                if found and (pieces := self._meaning(name, found)):
                    yield from (text[done : found.start()], *pieces)
                    done = position = found.end()
                    break
        yield text[done:]

    def _meaning(self, name: str, found: re.Match[str]) -> list[Piece]:
        """The tokens for a regex match, or [] if it is not markup, like an unknown user's @name."""
        match name:
            case "escape" | "page_escape":
                return [Token(TEXT, found[1])]
            case "code":
                return [Token(CODE, found[1])]
            case "wiki" if target := found[1].strip():
                return [Token(WIKI, (found[2] or "").strip() or target, argument=target)]
            case "picture":
                return _picture(found[2], found[1])
            case "wrapped":
                return _picture(found[2], "") if found[1] else _wrapped_address(found[2])
            case "tag":
                return [bbcode.read_tag(found)]
            case "link" if address := _explicit_address(found[2]):
                opener = Token(OPEN, tag="md-a", argument=address)
                return [opener, *self._pieces(found[1]), Token(CLOSE, tag="md-a")]
            case "address":
                return _linked(found[0], after_underscore=found.string[found.start() - 1] == "_")
            case "mention" if fold(found[1]) in self.usernames:
                return [Token(MENTION, found[0], argument=fold(found[1]))]
            case "bars":
                return [Token(TEXT, found[0], "bars")]
            case "literal":
                return [Token(TEXT, found[0])]
        return []


def _emphasised(text: str) -> Iterator[str | Token]:
    if not any(mark in text for mark in "*_~"):
        yield text
        return
    for token in _emphasis.parseInline(text)[0].children or ():
        kind = OPEN if token.nesting > 0 else CLOSE
        yield Token(kind, token.markup, f"md-{token.tag}") if token.nesting else token.content


def _pair_bars(bars: list[Token]) -> None:
    for opener, closer in zip(bars[::2], bars[1::2], strict=False):
        opener.kind, closer.kind = OPEN, CLOSE


def _explicit_address(typed: str) -> str | None:
    """Requires a scheme, “/” or “www.”, so that prose like “[laughs](a.bit)” is not a link."""
    return safe_address(typed) if re.match(r"\w+:|/|www\.", typed) else None


def _picture(typed: str, description: str) -> list[Piece]:
    if ours := OUR_PICTURE.fullmatch(typed):
        return [Token(PICTURE, description.strip(), argument=ours[1])]
    address = _explicit_address(typed)
    return [Token(LINK, description.strip() or typed, argument=address)] if address else []


def _wrapped_address(typed: str) -> list[Piece]:
    is_mail = re.fullmatch(r"[\w.+-]+@[\w.-]+", typed)
    address = f"mailto:{typed}" if is_mail else safe_address(typed)
    return [Token(LINK, typed, argument=address)] if address else []


def _linked(word: str, after_underscore: bool) -> list[Piece]:
    """Links the URLs in `word`, leaving out a trailing mark that closes emphasis or a spoiler."""
    marks = r"\|\||\*+|~~" + (r"|_+" if after_underscore else "")
    ending = re.search(rf"(?:{marks})(?=\W{{0,5}}$)", word[-12:])
    cut = len(word) - len(word[-12:]) + ending.start() if ending else len(word)
    pieces: list[Piece] = []
    done = 0
    for start, end, address in addresses_in(word[:cut]):
        pieces += [word[done:start], Token(LINK, word[start:end], argument=address)]
        done = end
    for index, rest in enumerate(word[done:].split("||")):
        pieces += [Token(TEXT, "||", "bars"), rest] if index else [rest]
    return pieces
