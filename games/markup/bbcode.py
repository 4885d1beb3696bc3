import colorsys
import re

from games.markup.addresses import safe_address
from games.markup.tokens import CLOSE, OPEN, RULE, TEXT, Token

_NAMES = r"""b|i|u|s|strike|sub|sup|h[1-6]|colou?r|size|font|url|ooc|quote|spoiler|sblock|indent
    |center|centre|left|right|justify|align|list|ul|ol|li|\*|table|tr|td|th|hr|br"""
# A BBCode tag's argument, such as a URL, may hold a pair of brackets without ending the tag.
_ARGUMENT = r"(?>(?:[^\[\]\n]|\[[^\[\]\n/]{0,80}\]){1,2000})"
TAG = re.compile(
    rf"\[(?P<slash>/?)(?P<name>{_NAMES})(?P<rest>(?:=|[ ]\w{{1,20}}=){_ARGUMENT})?\]",
    re.IGNORECASE | re.VERBOSE,
)
_SAME_AS = {"strike": "s", "colour": "color", "centre": "center", "sblock": "spoiler"}
# Matches a tag's value in curly quotation marks, which phone keyboards substitute.
_CURLED = re.compile(r"= ?(?:[“”„«]([^“”„«»]*)[”“»]|[‘’‚]([^=]*)[’‘])(?= \w+=| ?$)")
_QUOTED = re.compile(r"""= ?(?:"(.*?)"|'(.*?)')(?= \w+=| ?$)""")
_ATTRIBUTE = re.compile(r"""(?:^| )(\w+)=(?:"([^"]*)"|'([^']*)'|(.+?)(?= \w+=|$))""")
_NAME_ATTRIBUTES = ("author", "name", "user", "username", "title")
# What forums put beside a quoted author's name: the post's number, its time and the like.
_BESIDE_NAME = re.compile(
    r"^#p\d+, ?|(?: \w+=|, ?(?:post|topic|member|full|username): ?\w|;(?:[cd]-)?\d+$).*"
)
_NUMBERINGS = {
    **{kind: kind for kind in "1aAiI"},
    **{"а": "a", "А": "A", "decimal": "1", "lower-alpha": "a", "upper-alpha": "A"},
    **{"lower-roman": "i", "upper-roman": "I"},
}

# Hues map to the nearest of the characters' colours, which are legible in light and dark themes.
_HUES = ((25, "rust"), (70, "ochre"), (160, "pine"), (195, "teal"), (260, "sea"), (310, "plum"))
_COLOUR_WORDS = {
    "rust": "red maroon brown crimson tomato coral firebrick sienna",
    "ochre": "orange yellow gold olive khaki",
    "teal": "teal cyan aqua turquoise",
    "pine": "green lime",
    "plum": "purple violet indigo magenta fuchsia plum orchid",
    "sea": "blue navy",
    "rose": "pink rose",
    "slate": "gray grey silver",
}


def read_tag(found: re.Match[str]) -> Token:
    name = found["name"].lower()
    name, rest = _SAME_AS.get(name, name), found["rest"] or ""
    if name == "br":
        return Token(TEXT, found[0] if rest else "\n")
    if name == "hr":
        return Token(RULE)
    if found["slash"]:
        return Token(TEXT if rest else CLOSE, found[0], name)
    return Token(OPEN, found[0], name, _argument(name, rest))


def _argument(name: str, rest: str) -> str | None:
    rest = _CURLED.sub(lambda found: f'="{found[1] or found[2] or ""}"', rest)
    quoted = _QUOTED.match(rest)
    words = ((quoted[1] or quoted[2] or "") if quoted else rest.removeprefix("=")).strip()
    value = _ATTRIBUTE.split(f"={words}", maxsplit=1)[0][1:].strip("\"'")
    match name:
        case "url":
            return safe_address(value) if words else ""
        case "quote":
            return _cited(words if rest.startswith("=") else "", rest)
        case "color":
            return _colour(value.lower())
        case "size":
            return _size(words.lower())
        case "list" | "ol":
            return _numbering(value if rest.startswith("=") else "", rest, name == "ol")
        case "align":
            return value.lower()
        case "spoiler" | "ooc" | "*" | "li":
            return words
    return ""


def _attributes(rest: str) -> dict[str, str]:
    return {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(rest)}


def _cited(first: str, rest: str) -> str:
    named = _attributes(rest)
    name = first or next((named[key] for key in _NAME_ATTRIBUTES if key in named), "")
    name = _BESIDE_NAME.sub("", name).strip()
    return name.strip('"') if name.count('"') % 2 else name


def _numbering(first: str, rest: str, is_numbered: bool) -> str:
    """A list's numbering style and optional start, as in “a 3”. Empty for a bulleted list."""
    named = _attributes(rest)
    kind, start = first or named.get("type", ""), named.get("start", "")
    if re.fullmatch("[0-9]{1,6}", kind) and kind != "1":
        kind, start = "1", start or kind
    start = start if re.fullmatch("[0-9]{1,6}", start) else ""
    return f"{_NUMBERINGS.get(kind, '1' if start or is_numbered else '')} {start}".strip()


def _colour(value: str) -> str:
    """The nearest palette colour, or "" for black and white, which would vanish in one theme."""
    digits = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", value)
    if not digits:
        named = (
            hue for hue, words in _COLOUR_WORDS.items() if value.endswith(tuple(words.split()))
        )
        return next(named, "")
    whole = digits[1] if len(digits[1]) == 6 else "".join(digit * 2 for digit in digits[1])
    hue, saturation, light = colorsys.rgb_to_hsv(*(part / 255 for part in bytes.fromhex(whole)))
    if saturation < 0.2 or light < 0.2:
        return "slate" if 0.3 < light < 0.8 else ""
    degrees = (hue * 360 + 10) % 360 - 10
    return next((name for below, name in _HUES if degrees < below), "rose")


def _size(value: str) -> str:
    """Returns "small", "large" or "". Forums give font sizes as 1 to 7, in pixels or in percent."""
    number = re.match(r"\d{1,4}", value)
    if not number:
        return "small" if "small" in value else "large" if "large" in value else ""
    size = int(number[0])
    small, large = (2, 5) if size <= 7 else (10, 16) if size < 50 else (90, 115)
    return "small" if size <= small else "large" if size >= large else ""
