"""A book as EPUB 3. Pictures are converted to JPEG, as many e-readers cannot show WebP."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import NAMESPACE_URL, uuid5

from bs4 import BeautifulSoup, Tag
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.db.models.fields.files import FieldFile
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from PIL import Image, ImageDraw, ImageFont

from games.markup.addresses import OUR_PICTURE
from games.presentation.scene.entries import Presenter
from games.queries.pictures import read_picture
from games.queries.roster import roster
from games.transfer.exporting.covers import drawn_cover
from games.transfer.exporting.zips import Content
from games.transfer.presentation.book import Book, FrontMatter, WorldPart, prep_notes, world_part
from games.world.presentation.maps import PinView

Files = Iterator[tuple[str, Content]]
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_TYPES = {
    "xhtml": "application/xhtml+xml",
    "jpg": "image/jpeg",
    "css": "text/css",
}


def _jpeg(content: bytes, pins: tuple[PinView, ...]) -> bytes:
    with Image.open(io.BytesIO(content)) as drawn:
        paper = Image.new("RGBA", drawn.size, "white")
        page = Image.alpha_composite(paper, drawn.convert("RGBA")).convert("RGB")
    pen, radius = ImageDraw.Draw(page), max(12, max(page.size) // 50)
    for number, pin in enumerate(pins, start=1):
        at = (float(pin.x) * page.width / 100, float(pin.y) * page.height / 100)
        pen.circle(at, radius, "#8a3320", "white", 2)
        pen.text(at, str(number), "white", ImageFont.load_default(radius * 1.2), anchor="mm")
    page.save(file := io.BytesIO(), "JPEG", quality=85)
    return file.getvalue()


def _valid_url(address: str) -> str:
    """An external link's URL, or "" if it is malformed: one bad link can break a whole EPUB."""
    encoded = quote(address, safe=":/?#@!$&'()*+,;=%~")
    try:
        URLValidator(("http", "https"))(encoded)
    except ValidationError:
        return ""
    is_odd = encoded.count("#") > 1 or re.search(r"%(?![0-9A-Fa-f]{2})|//[^/]*%", encoded)
    return "" if is_odd else encoded


class Epub:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.written: list[str] = []
        self.contents: list[tuple[str, str]] = []
        self.pictures: dict[object, str] = {}
        self.waiting: list[tuple[str, bytes]] = []

    def files(self) -> Files:
        yield "mimetype", b"application/epub+zip"
        yield "META-INF/container.xml", self._rendered("container.xml")
        front = self.book.front(self._picture)
        cover = self.book.maker.campaign.cover
        pictures = (*([cover.file] if cover else []), *(s.picture for s in self.book.scenes))
        banner = next(filter(None, map(self._picture, pictures)), "")
        for name, content in chain(self._pages(front, banner), self._closing(front, banner)):
            for each, held in (*self.waiting, (name, content)):
                self.written.append(each)
                yield f"book/{each}", held
            self.waiting = []

    def _rendered(self, template: str, **context: Any) -> str:
        context["language"] = self.book.maker.campaign.language
        return _NOT_XML.sub("", render_to_string(f"transfer/epub/{template}", context)).lstrip()

    def _pages(self, front: FrontMatter, banner: str) -> Files:
        book = self.book
        yield self._page("cover", "", "cover.html", front=front, picture=banner)
        if front.cast:
            yield self._page("cast", _("Characters"), "cast.html", front=front)
        for scene, chapter in zip(book.scenes, front.chapters, strict=True):
            picture, prep = self._picture(scene.picture), prep_notes(book.reader, scene)
            opening = {"chapter": chapter, "picture": picture, "prep": prep}
            presenter = Presenter(book.reader, in_book=True, story_only=book.story_only)
            batches = map(presenter.present, book.entries(scene))
            name, entries = f"scene-{scene.pk}", next(batches, [])
            yield self._page(name, chapter.title, "chapter.html", entries=entries, **opening)
            # E-readers load a file whole, so a long scene is split into several files.
            for number, entries in enumerate(batches, start=2):
                yield self._page(f"{name}-{number}", "", "entries.html", entries=entries)
        for entry in front.world:
            part = world_part(book.reader, entry)
            yield self._page(
                part.anchor, part.title, "part.html", part=part, picture=self._map(part)
            )

    def _closing(self, front: FrontMatter, banner: str) -> Files:
        campaign = self.book.maker.campaign
        yield "book.css", Path(str(finders.find("css/transfer/epub.css"))).read_text("utf-8")
        if not banner:
            yield "cover.jpg", drawn_cover(front.title)
        contents = self.contents or [("cover.xhtml", front.title)]
        yield "contents.xhtml", self._rendered("contents.xhtml", contents=contents)
        people = roster(campaign)
        address = (campaign if self.book.is_whole else self.book.scenes[0]).get_absolute_url()
        # The edition with secrets gets its own identifier, or e-readers would confuse the two.
        address += "?secrets" * self.book.with_secrets
        package = self._rendered(
            "package.opf",
            front=front,
            identifier=uuid5(NAMESPACE_URL, settings.SITE_URL + address),
            authors=[people.username(gm) for gm in sorted(people.gm_ids)]
            * self.book.maker.is_insider,
            modified=f"{timezone.now():%Y-%m-%dT%H:%M:%SZ}",
            files=[(name, _TYPES[name.rpartition(".")[2]]) for name in self.written],
            cover=banner or "cover.jpg",
        )
        yield "package.opf", package

    def _page(self, name: str, title: str, template: str, **context: Any) -> tuple[str, Content]:
        body = BeautifulSoup(self._rendered(template, **context), "html.parser")
        for tag in body.find_all(True):
            assert isinstance(tag, Tag)
            self._adapt(tag)
        if title:
            self.contents.append((f"{name}.xhtml", title))
        title, html = title or self.book.title, mark_safe(body.decode())
        return f"{name}.xhtml", self._rendered("page.xhtml", title=title, body=html)

    def _adapt(self, tag: Tag) -> None:
        """Adapts a tag for e-readers, which cannot open <details> or follow links into the site."""
        for name in ("id", "tabindex", "loading", "width", "height", "rel"):
            del tag[name]
        if tag.name in ("details", "summary"):
            tag["class"] = "folded" if tag.name == "details" else "label"
            tag.name = "div"
        elif tag.name == "li" and tag.parent and tag.parent.name != "ol":
            del tag["value"]
        elif tag.name == "a":
            address = _valid_url(str(tag.get("href", "")))
            tag.name, tag.attrs = ("a", {"href": address}) if address else ("span", {})
        elif tag.name == "img" and (ours := OUR_PICTURE.fullmatch(str(tag["src"]))):
            picture = self.book.picture(ours[1])
            tag["src"] = self._picture(picture.file) if picture else ""
            if not tag["src"]:
                tag.replace_with(str(tag.get("alt", "")))

    def _map(self, part: WorldPart) -> str:
        key = OUR_PICTURE.fullmatch(part.map.picture_url) if part.map else None
        picture = self.book.picture(key[1]) if key else None
        return self._picture(picture.file, part.map.pins) if picture and part.map else ""

    def _picture(self, file: FieldFile, pins: tuple[PinView, ...] = ()) -> str:
        """Queues a picture to be written before the next page, and returns its file name."""
        key = (file.name, pins)
        if key not in self.pictures:
            content = read_picture(file)
            self.pictures[key] = f"picture-{len(self.pictures)}.jpg" if content else ""
            if content:
                self.waiting.append((self.pictures[key], _jpeg(content, pins)))
        return self.pictures[key]
