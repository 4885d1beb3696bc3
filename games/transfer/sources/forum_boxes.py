"""Rewrites an engine's own quotes, spoilers and attachments as the plain HTML of forum_text.py."""

import re

from bs4 import Tag

from games.transfer.sources.forum_elements import (
    ATTACHED_FILE,
    cited,
    covers_text,
    is_secret_box,
    is_title,
    says_secret,
)
from games.transfer.sources.forum_engines import QUOTE, SPOILER, Box, Engine
from games.transfer.sources.messages import one_line

_ADVERTS = (
    "ins.adsbygoogle, [id^=div-gpt-ad], [id^=google_ads], [id^=yandex_rtb], [id^=ad_thread], "
    ".samCodeUnit, .samBannerUnit, .adunit, .advertisement"
)
# A spoiler that a forum's owner has added by hand: a button, and then the text that it shows.
_WITH_BUTTON = "div:first-child:has(> input[type=button], > button)"
_HAND_MADE = Box(
    SPOILER,
    f"{_WITH_BUTTON} + div:last-child",
    wrappers=":scope > div:only-child",
    label_before=_WITH_BUTTON,
)
_QUOTED_NAME = ("data-quote", "data-author", "data-ipsquote-username")
_SAYS_SPOILER = re.compile(
    r"^(?:spoiler(?: for)?|спойлер|(?:reveal hidden|hide) contents|показать контент)\b:?\s*|\s*:$",
    re.IGNORECASE,
)


def drop_furniture(post: Tag, engine: Engine) -> None:
    for tag in post.select(", ".join(filter(None, (_ADVERTS, engine.dropped)))):
        tag.extract()


def simplify(post: Tag, content: Tag, engine: Engine) -> None:
    for box in (*engine.boxes, _HAND_MADE):
        # Inner boxes go first, so that an outer one cannot take their labels for its own.
        for tag in reversed(content.select(box.whole)):
            _rebuild(tag, box)
    for link in content.select("a.samItem"):  # An advert that was laid over the author's word.
        link.unwrap()
    attached = post.select(engine.attachments) if engine.attachments else []
    for tag in outermost([each for each in attached if not covers_text(each)]):
        plain = _attachment(tag)
        if any(parent is content for parent in tag.parents):
            tag.replace_with(plain)
        else:
            plain.name = "div"
            content.append(plain)


def outermost(tags: list[Tag]) -> list[Tag]:
    found = set(map(id, tags))
    return [tag for tag in tags if found.isdisjoint(map(id, tag.parents))]


def _labels(tag: Tag, box: Box) -> list[Tag]:
    before = tag.find_previous_sibling() if box.label_before else None
    outside = [before] if isinstance(before, Tag) and before.css.match(box.label_before) else []
    return [*outside, *(tag.select(box.label) if box.label else ())]


def _rebuild(tag: Tag, box: Box) -> None:
    labels = _labels(tag, box)
    if box is _HAND_MADE and not all(map(is_title, labels)):
        return
    named = tag.select(box.title) if box.title else labels
    in_label = (t for t in named if any(up is label for up in (t, *t.parents) for label in labels))
    title = one_line(next((each.get_text() for each in in_label), ""), 200)
    # A spoiler may have any title, but other boxes are labelled as secret only when they are.
    is_secret = is_secret_box(tag) or (box.becomes != SPOILER and any(map(says_secret, labels)))
    for wrapper in tag.select(box.wrappers) if box.wrappers else ():
        if not is_secret_box(wrapper):
            wrapper.name, wrapper.attrs = "div", {}
    for label in labels:
        label.extract()
    if is_secret:
        tag.name, tag.attrs = "div", {"hidden": ""}
        return
    if box.becomes == QUOTE:
        title = next((str(tag[key]) for key in _QUOTED_NAME if tag.get(key)), "") or cited(title)
    tag.name, tag.attrs = box.becomes, {}
    if box.becomes in (QUOTE, SPOILER):
        heading = Tag(name="cite" if box.becomes == QUOTE else "summary")
        heading.string = title if box.becomes == QUOTE else _SAYS_SPOILER.sub("", title)
        tag.insert(0, heading)


def _attachment(tag: Tag) -> Tag:
    """Keeps an attachment's picture or link and its author's comment, but no size or count."""
    plain = Tag(name="span" if tag.name in ("a", "img") else "div")
    links = [link for link in (tag, *tag.select("a")) if link.name == "a"]
    if picture := tag if tag.name == "img" else tag.select_one("img"):
        plain.append(Tag(name="img", attrs=picture.attrs))
    else:
        named = tag.select_one(".file-name") or next((a for a in links if a.text.strip()), tag)
        address = next((link["href"] for link in links if link.get("href")), "")
        file = Tag(name=ATTACHED_FILE, attrs={"href": address})
        file.string = one_line(named.get_text(), 120)
        plain.append(file)
    for comment in tag.select(":scope > dd > em, :scope.thumbnail > dd"):
        comment.name = "em"
        plain.extend((Tag(name="br"), comment.extract()))
    return plain
