import re
import threading
from collections.abc import Collection
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import cachetools
import nh3

from games.markup import bbcode
from games.markup.blocks import page_tokens, post_tokens
from games.markup.budget import STEPS_A_CHARACTER, Budget
from games.markup.inline import InlineReader
from games.markup.rendered import placed
from games.markup.tokens import TEXT, paired
from games.markup.writer import Writer
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_CHARACTERS = 50_000
# The length limit is higher for imported posts, as their forum may have allowed more.
MOST_IMPORTED = 200_000
KEPT_CHARACTERS = 8_000_000  # Size of each process's cache of recent texts and their HTML.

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
        "ol": {"type", "start"},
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
_renderings = cachetools.LRUCache[Any, Any](KEPT_CHARACTERS, getsizeof=lambda outcome: outcome[0])
# Of several threads that need the same text's HTML, one renders it while the rest wait on this.
_rendering = threading.Condition()


@dataclass(frozen=True)
class Prose:
    source: str
    html: str
    mentions: frozenset[str] = frozenset()


def tidy(text: str) -> str:
    text = _CONTROLS.sub("", re.sub(r"\r\n?|[\x0b\x0c]", "\n", text))
    return text.rstrip().lstrip("\n")


def render(text: str, usernames: Collection[str] = (), campaign_id: int = 0) -> Prose:
    """Renders a post. `usernames` are the case-folded names that an @mention may address."""
    found = _render(text, usernames=usernames) if usernames else _kept(text, in_page=False)
    return replace(found, html=placed(found.html, campaign_id))


def render_page(text: str, campaign_id: int = 0, anchor: str = "part-") -> Prose:
    """Renders with headings, lists and tables. Heading ids are `anchor` plus a number."""
    found = _kept(text, in_page=True)
    return replace(found, html=placed(found.html, campaign_id, anchor))


def unplaced(text: str, in_page: bool = False) -> str:
    """Renders a stored text with no campaign id in its links. Uses plainer markup on errors."""
    try:
        return _kept(text, in_page).html
    except Refusal:
        return unplaced(text) if in_page else f"<p>{escape(tidy(text))}</p>".replace("\n", "<br>")


def stored_prose(text: str, campaign_id: int = 0) -> str:
    return placed(unplaced(text), campaign_id)


def stored_page(text: str, campaign_id: int = 0, anchor: str = "part-") -> str:
    return placed(unplaced(text, in_page=True), campaign_id, anchor)


def imported_prose(text: str, campaign_id: int) -> str:
    try:
        return placed(_render(text, most=MOST_IMPORTED).html, campaign_id)
    except Refusal:
        return stored_prose(text, campaign_id)


def is_rendered(page: str) -> bool:
    with _rendering:
        return _outcome.cache_key(tidy(page), True) in _renderings


def _kept(text: str, in_page: bool) -> Prose:
    """Renders a text through the cache.

    Form validation fills the cache, so that the slow work is done before the campaign is locked.
    """
    _weight, found = _outcome(tidy(text), in_page)
    if isinstance(found, Prose):
        return found
    raise Refusal(found.code, found.message, **found.params)


@cachetools.cached(_renderings, condition=_rendering)
def _outcome(text: str, in_page: bool) -> tuple[int, Prose | Refusal]:
    weight = len(text) + 200
    try:
        found = _render(text, in_page)
    except Refusal as refusal:
        # Cache a copy of the exception, as the original's traceback keeps all parsed tokens alive.
        return weight, Refusal(refusal.code, refusal.message, **refusal.params)
    return weight + len(found.html), found


def _render(
    text: str, in_page: bool = False, usernames: Collection[str] = (), most: int = MOST_CHARACTERS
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
    budget = Budget(most * STEPS_A_CHARACTER)
    read, writer = page_tokens if in_page else post_tokens, Writer(budget)
    for token in paired(read(text, InlineReader(budget, usernames, in_page))):
        writer.take(token)
    return Prose(text, _cleaner.clean(writer.finish()), frozenset(writer.mentions))


def quoted(text: str, speaker: str) -> str:
    """Wraps `text` in [quote], escaping unpaired tags so that they cannot pair with outer ones."""
    found = (
        tag for tag in bbcode.TAG.finditer(text) if text[tag.start() - 1 : tag.start()] != "\\"
    )
    tags = {bbcode.read_tag(tag): tag for tag in found}
    texts = (token for token in paired(tags) if token.kind == TEXT)
    strays = {tags[token].start() for token in texts if token.text == tags[token][0]}
    text = bbcode.TAG.sub(lambda tag: f"\\{tag[0]}" if tag.start() in strays else tag[0], text)
    speaker = speaker.replace("[", "(").replace("]", ")") or "…"
    before, after = "\n" if text.startswith(">") else "", " " if text.endswith("\\") else ""
    return f"[quote={speaker}]{before}{text}{after}[/quote]"
