from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

TEXT, OPEN, CLOSE, PARAGRAPH = "text", "open", "close", "paragraph"
# Kinds of token that are complete in themselves, with no closing token.
LINK, WIKI, PICTURE, MENTION, CODE, RULE = "link", "wiki", "picture", "mention", "code", "rule"

# List items, rows and cells need no closing tag: as on forums, the next one closes the last.
NEED_NO_END = ("*", "li", "tr", "td", "th")


@dataclass(eq=False)
class Token:
    kind: str
    text: str = ""  # The markup as typed or, for a link or @mention, the text to display.
    tag: str = ""  # The BBCode tag's name, or "md-" plus the HTML element's name for Markdown.
    argument: str | None = ""  # A tag's value after "=". None if invalid: the tag shows as text.
    opener: "Token | None" = None


def paired(stream: Iterable[Token]) -> list[Token]:
    """Pairs opening and closing tags. An unpaired tag or an unsafe link becomes plain text."""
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
        # Russian forums use an unclosed [indent] tag as a first-line indent, so it becomes spaces.
        opener.kind, opener.text = TEXT, "\u2003\u2003"
    for openers in unclosed.values():
        for opener in openers:
            opener.kind = TEXT
    return tokens
