"""Converts Discord's Markdown, in which a mark may span paragraphs and touch a word."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from games.transfer.sources import marks

MOST_DEPTH = 8
# No message is longer, and the bound keeps a text of unclosed marks from taking quadratic time.
_SPAN = "{1,4000}?"
_ESCAPED = rf"(?>\\.|[^\\]){_SPAN}"
_CODE = rf"```(?:\w{{1,20}}\n)?(.{_SPAN})```"
_ADDRESS = r"https?://[^\s<>]{1,2000}"
_IN_ADDRESS = r"(?>[^\s<>|()]|\([^\s<>|()]{0,200}\))"  # A bracket counts only with its pair.
# Where several rules match at one place, the longest match wins, and then the first rule.
_RULES = {
    name: re.compile(pattern, re.DOTALL | re.MULTILINE)
    for name, pattern in {
        "text": r"(¯\\_\(ツ\)_/¯)|\\([^\w\s]|_)|<a?(:\w+:)\d+>|``([^`]{1,4000})``|`([^`]{1,4000})`",
        "code": _CODE,
        "address": rf"<({_ADDRESS})>|(https?://{_IN_ADDRESS}{{1,2000}}(?<![.,:;!?\"'\]*]))",
        "link": r"\[([^\[\]\n]{1,500})\]\(<?(https?://(?>[^\s()<>]|\([^\s()]*\)){1,2000})>?\)",
        "i": rf"\*(?=\S)((?>\*\*|\\.|\s+(?>\\.|[^\s*\\]|\*\*)|[^\s*\\]){_SPAN})\*(?!\*)"
        rf"|(?<![^\W_])_((?>__|\\.|[^\\_]){_SPAN})_(?!\w)",
        "b": rf"\*\*({_ESCAPED})\*\*(?!\*)",
        "u": rf"__({_ESCAPED})__(?!_)",
        "s": rf"~~({_ESCAPED})~~",
        "spoiler": rf"\|\|((?>```.{_SPAN}```|`[^`\n]+`|\\.|.){_SPAN})\|\|",
        "rest_quoted": r"^>>> (.+)",
        "quote": r"^(> [^\n]*(?:\n>(?: [^\n]*|$))*)\n?",
        "h3": r"^#{1,3} +([^\n]+)",
        "small": r"^-# +([^\n]+)",
        "mention": r"<@!?(\d+)>",
        "time": r"<t:(\d{1,10})(?::\w)?>",
    }.items()
}
_MAY_START = re.compile(r"[¯\\<`\[*_~|]|https?://|^[>#]|^-#", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)


def markup(content: str, names: Mapping[str, str], depth: int = 0) -> str:
    """`names` maps the ids of mentioned users to their names."""
    pieces, text, position = [], "", 0
    while start := _MAY_START.search(content, position):
        text += content[position : start.start()]
        matches = ((name, rule.match(content, start.start())) for name, rule in _RULES.items())
        allowed = [(n, m) for n, m in matches if m and (depth < MOST_DEPTH or n == "spoiler")]
        if not allowed:
            text, position = text + start[0], start.end()
            continue
        name, found = max(allowed, key=lambda pair: pair[1].end())
        position = found.end()
        if words := _as_text(name, found, names):
            text += words
        else:
            pieces += [marks.literal(text), _as_markup(name, found, names, depth + 1)]
            text = ""
    return "".join(pieces) + marks.literal(text + content[position:])


def _inside(found: re.Match[str]) -> str:
    return next(filter(None, found.groups()))


def _as_text(name: str, found: re.Match[str], names: Mapping[str, str]) -> str:
    match name:
        case "text":
            return _inside(found)
        case "mention":
            return f"@{names.get(found[1], found[1])}"
        case "time":
            return f"{datetime.fromtimestamp(int(found[1]), UTC):%F %R} UTC"
    return ""


def _as_markup(name: str, found: re.Match[str], names: Mapping[str, str], depth: int) -> str:
    inner = _inside(found)
    if name == "code":
        return marks.code(inner)
    if name == "address":
        return marks.bare_link(inner, is_ended=found.string[found.end() : found.end() + 1] in " \n")
    inner = markup(_QUOTE_MARK.sub("", inner) if name == "quote" else inner, names, depth)
    match name:
        case "link":
            return marks.linked(inner, found[2])
        case "spoiler":
            return marks.spoiler(inner)
        case "small":
            return marks.tagged("size", inner, "small")
    return marks.tagged("quote" if name == "rest_quoted" else name, inner)
