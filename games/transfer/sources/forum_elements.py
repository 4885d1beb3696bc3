"""Tells what an element of a forum post is: a secret, a spoiler, a label, an embed."""

import re

from bs4 import Tag
from bs4.element import NavigableString, PageElement

from games.transfer.sources.messages import one_line

LONGEST_TITLE = 100
ATTACHED_FILE = "attached-file"  # A tag of our own, for an attachment that is not a picture.
_EMBEDS = {"iframe", "video", "audio", "embed", "object"}
# Where a script puts an embed that the saved page does not have.
_EMBED_HOLDER = "[data-s9e-mediaembed], .bbMediaWrapper, .spinner"
# Classes and attributes that mark a secret. The exceptions only fold something away.
_HIDING = re.compile(
    r"(?<!aria-)(?<!ips)(?<!sf-)hid(?:e|den)(?!-?spoiler)|usershow|groupshow|private|whisper",
    re.IGNORECASE,
)
_SECRET_LABEL = re.compile(
    r"\W*(?:hidden (?:text|content|block)|private(?: (?:to|for|text|message)\b|\W*$|:)"
    r"|скрытый текст|скрытое содержимое)",
    re.IGNORECASE,
)
_LABEL_CLASS = re.compile("title|head|smallfont|description|^type$", re.IGNORECASE)
WRAPPERS = ("div", "blockquote", "dt", "dd")
_INVISIBLE = re.compile(r"(?<![\w-])color:\s*transparent|visibility:\s*hidden", re.IGNORECASE)
_AROUND_NAME = re.compile(
    r"^#p\d+,|^.*\b(?:ago|назад|[AP]M|\d:\d\d), |^(?:quote|цитата)\W*$"
    r"|\s*(?:wrote|said|(?:на)?писал\(а\)|сказал(?:\(а\))?)\s*:.*$|\s*:\W*$",
    re.DOTALL | re.IGNORECASE,
)


def cited(label: str) -> str:
    """The name in a quote's label, such as “5 minutes ago, Ann said:”."""
    return _AROUND_NAME.sub("", one_line(label, 300))[:LONGEST_TITLE].strip()


def _label_of(tag: Tag) -> Tag | None:
    first = next((child for child in tag.children if child.get_text().strip()), None)
    if not isinstance(first, Tag):
        return None
    by_class = any(map(_LABEL_CLASS.search, first.get_attribute_list("class")))
    return first if by_class or first.name in ("legend", "cite") else None


def says_secret(label: Tag) -> bool:
    return bool(_SECRET_LABEL.match(label.get_text()))


def is_secret_box(tag: Tag) -> bool:
    if _HIDING.search(" ".join((*tag.get_attribute_list("class"), *tag.attrs))):
        return True
    label = _label_of(tag) if tag.name in ("div", "fieldset") else None
    return bool(label and says_secret(label))


def is_smiley(picture: Tag) -> bool:
    names = (*picture.get_attribute_list("class"), *picture.attrs, str(picture.get("src"))[:300])
    return any(word in name.lower() for name in names for word in ("smil", "emoji", "emoticon"))


def is_embed(tag: Tag) -> bool:
    if tag.name in _EMBEDS:
        return True
    return bool(tag.attrs and not tag.find(_EMBEDS) and tag.css.match(_EMBED_HOLDER))


def count_parts(content: Tag) -> int:
    """Counts a post's pictures, files and embeds."""
    count, left = 0, [content]
    while left:
        tag = left.pop()
        if tag.name == ATTACHED_FILE or is_embed(tag) or tag.name == "img":
            count += not (tag.name == "img" and is_smiley(tag))
        else:
            left += (child for child in tag.children if isinstance(child, Tag))
    return count


def is_hidden(tag: Tag) -> bool:
    return is_secret_box(tag) or bool(re.search(r"display:\s*none", str(tag.get("style", ""))))


def is_spoiler(tag: Tag) -> bool:
    named = any("spoil" in name.lower() for name in tag.get_attribute_list("class"))
    inked = f"{tag.get('style', '')};color:{tag.get('color', '')}"
    return tag.name == "details" or named or bool(_INVISIBLE.search(inked))


def covers_text(tag: Tag) -> bool:
    """Whether taking only the tag's words would lay open a secret or a spoiler."""
    return any((is_hidden(t) or is_spoiler(t)) and t.get_text().strip() for t in tag.select("*"))


def contents(tag: Tag) -> list[PageElement]:
    return [child for child in tag.children if isinstance(child, Tag) or child.get_text().strip()]


def spoilers_label(tag: Tag) -> Tag | None:
    """A label is shown in the open, so only what is surely one is taken for one."""
    first, *rest = contents(tag) or [NavigableString("")]
    if not isinstance(first, Tag):
        return None
    if first.name == "summary":
        return first
    wrapped = [part for part in rest if isinstance(part, Tag) and part.name in WRAPPERS]
    is_marked = first.has_attr("onclick") or _LABEL_CLASS.search(str(first.get("class")))
    is_boxed = len(wrapped) == len(rest) == 1 and first.name in WRAPPERS
    is_boxed = is_boxed and (wrapped[0].name != first.name or wrapped[0].attrs != first.attrs)
    return first if rest and (is_marked or is_boxed) and is_title(first) else None


def is_title(tag: Tag) -> bool:
    words = tag.get_text().strip()
    if tag.name == "p" or len(words) > LONGEST_TITLE or "[" in words:
        return False
    return not any(map(is_hidden, (tag, *tag.select("*"))))
