"""What Markdown and BBCode are both read into."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

TEXT, OPEN, CLOSE, PARAGRAPH = "text", "open", "close", "paragraph"
# These stand alone.
LINK, WIKI, PICTURE, MENTION, CODE, RULE = "link", "wiki", "picture", "mention", "code", "rule"

# On forums, the next of these ends the one before.
NEED_NO_END = ("*", "li", "tr", "td", "th")


@dataclass(eq=False)
class Token:
    kind: str
    text: str = ""  # As it was typed or, for one that stands alone, what it shows.
    tag: str = ""  # BBCode's own name, or Markdown's element after "md-".
    argument: str | None = ""  # None makes its tag mere text.
    opener: "Token | None" = None  # Of a closing tag.


def paired(stream: Iterable[Token]) -> list[Token]:
    """A tag with no partner, or a link to nowhere safe, comes back as the text that was typed."""
    tokens = list(stream)
    unclosed: dict[str, list[Token]] = defaultdict(list)
    for token in tokens:
        if token.tag in NEED_NO_END:
            continue
        if token.kind == OPEN:
            unclosed[token.tag].append(token)
        elif token.kind == CLOSE and not unclosed[token.tag]:
            token.kind = TEXT
        elif token.kind == CLOSE:
            token.opener = unclosed[token.tag].pop()
            if token.opener.argument is None:
                token.opener.kind = token.kind = TEXT
    for opener in unclosed.pop("indent", ()):
        opener.kind, opener.text = TEXT, "\u2003\u2003"  # Russian forums indent a line so.
    for openers in unclosed.values():
        for opener in openers:
            opener.kind = TEXT
    return tokens
