"""Typed text to safe HTML."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from html import escape

import nh3

from games.markup import bbcode
from games.markup.blocks import page_tokens, post_tokens
from games.markup.inline import InlineReader
from games.markup.tokens import TEXT, Token, paired
from games.markup.writer import Writer
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_CHARACTERS = 50_000
MOST_IMPORTED = 200_000  # A forum may have allowed more.

_HEADINGS = {f"h{level}" for level in range(2, 7)}
ALLOWED_TAGS = _HEADINGS | set(
    """p br hr a img span bdi strong em u s sub sup code pre div blockquote cite details summary
    ul ol li table tbody tr th td""".split()  # noqa: SIM905
)
_cleaner = nh3.Cleaner(
    tags=ALLOWED_TAGS,
    attributes={
        "a": {"href", "class"},
        "img": {"src", "alt", "width", "height", "loading"},
        "li": {"value"},
        "table": {"tabindex"},
        "bdi": {"class", "tabindex"},
        **{name: {"class"} for name in ("span", "div", "th", "td")},
        **{name: {"id"} for name in _HEADINGS},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True)
class Prose:
    source: str
    html: str
    mentions: frozenset[str] = frozenset()  # Folded usernames.


def tidy(text: str) -> str:
    """One kind of line ending and no control characters. Indents stay."""
    text = _CONTROLS.sub("", re.sub(r"\r\n?|[\x0b\x0c]", "\n", text))
    return text.rstrip().lstrip("\n")


def render(text: str, usernames: Collection[str] = (), campaign_id: int = 0) -> Prose:
    """As a post. `usernames` are the folded names that an @mention may address."""
    return _render(text, post_tokens, InlineReader(usernames), Writer(campaign_id))


def render_page(text: str, campaign_id: int = 0, anchor: str = "part-") -> Prose:
    """With headings, lists and tables. The headings' ids are `anchor` and a number."""
    return _render(text, page_tokens, InlineReader(in_page=True), Writer(campaign_id, anchor))


def stored_prose(text: str, campaign_id: int = 0) -> str:
    """For a text that was accepted once, and must be shown even if it would be refused now."""
    try:
        return render(text, (), campaign_id).html
    except Refusal:
        return f"<p>{escape(text)}</p>"


def imported_prose(text: str, campaign_id: int) -> str:
    try:
        return _render(text, post_tokens, InlineReader(), Writer(campaign_id), MOST_IMPORTED).html
    except Refusal:
        return stored_prose(text, campaign_id)


def stored_page(text: str, campaign_id: int = 0, anchor: str = "part-") -> str:
    try:
        return render_page(text, campaign_id, anchor).html
    except Refusal:
        return stored_prose(text, campaign_id)


def _render(
    text: str,
    read: Callable[[str, InlineReader], Iterator[Token]],
    reader: InlineReader,
    writer: Writer,
    most: int = MOST_CHARACTERS,
) -> Prose:
    text = tidy(text)
    if len(text) > most:
        raise Refusal(
            "too_long",
            _("A text may have %(most)s characters, and this one has %(count)s."),
            most=most,
            count=len(text),
        )
    if not text:
        return Prose("", "")
    for token in paired(read(text, reader)):
        writer.take(token)
    return Prose(text, _cleaner.clean(writer.finish()), frozenset(writer.mentions))


def quoted(text: str, speaker: str) -> str:
    """Its stray tags are escaped, or they would pair with the quote's own or with the reply's."""
    found = (
        tag for tag in bbcode.TAG.finditer(text) if text[tag.start() - 1 : tag.start()] != "\\"
    )
    tags = {bbcode.read_tag(tag): tag for tag in found}
    strays: dict[int, str] = defaultdict(str)
    for token in paired(tags):
        if token.kind == TEXT and token.text == tags[token][0]:
            strays[tags[token].start()] = "\\"
    text = bbcode.TAG.sub(lambda tag: strays[tag.start()] + tag[0], text)
    speaker = speaker.replace("[", "(").replace("]", ")") or "…"
    before, after = "\n" if text.startswith(">") else "", " " if text.endswith("\\") else ""
    return f"[quote={speaker}]{before}{text}{after}[/quote]"
