"""A reply opens with a short quote of what it answers."""

import re
import textwrap

from games.markup.prose import unplaced
from games.markup.rendered import plain, without_spoilers
from games.transfer.sources import marks

LONGEST_QUOTE = 160
_QUOTE_EDGE = re.compile("(</?blockquote>)")
_PICTURE = re.compile(r"!\[[^\]]*\]\(/pictures/[^)]*\)")


def without_pictures(markup: str) -> str:
    return _PICTURE.sub("🖼", markup)


def _own_words(html: str) -> str:
    kept, depth = [], 0
    for piece in _QUOTE_EDGE.split(html):
        depth += (piece == "<blockquote>") - (piece == "</blockquote>")
        kept.append("" if depth else piece)
    return plain("".join(kept)) or plain(html)


def gist(markup: str, longest: int = LONGEST_QUOTE) -> str:
    """The start of a text, with none of its spoilers or quotes."""
    words = " ".join(_own_words(without_spoilers(unplaced(without_pictures(markup)))).split())
    start = textwrap.wrap(words[: 2 * longest], longest) or ["…"]
    return marks.literal(start[0] + "…" * (len(start) > 1))


def quoting(name: str, answered: str, reply: str) -> str:
    return f"{marks.tagged('quote', gist(answered), name)}\n\n{reply}"
