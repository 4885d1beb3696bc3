import base64
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.db.models.fields.files import FieldFile
from django.template.loader import render_to_string

from games.markup import rendered
from games.presentation.scene.entries import render_entries
from games.queries.pictures import read_picture
from games.templatetags.times import in_readers_zone
from games.transfer.presentation.book import Book, prep_notes, world_part

# A story exported as HTML embeds a picture at most this many times, then shows its alt text.
MOST_COPIES = 3


def html_book(book: Book) -> Iterator[str]:
    shown: Counter[str] = Counter()
    for chunk in _chunks(book):
        pieces = rendered.PICTURE.split(rendered.without_site_links(chunk))
        yield pieces[0]
        for key, rest in zip(pieces[1::2], pieces[2::2], strict=True):
            shown[key] += 1
            source = _picture_for(book, key) if shown[key] <= MOST_COPIES else ""
            yield f'<img src="{source}"{rest}'


def _embedded(picture: FieldFile) -> str:
    content = read_picture(picture)
    return f"data:image/webp;base64,{base64.b64encode(content).decode()}" if content else ""


def _picture_for(book: Book, key: str) -> str:
    if not (picture := book.picture(key)):
        return ""
    return _embedded(picture.whole if picture.whole and picture.maps.exists() else picture.file)


def _chunks(book: Book) -> Iterator[str]:
    styles = "".join(
        Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8")
        for name in ("base", "prose", "entries", "dice", "world/maps", "transfer/book")
    )
    front, story = book.front(_embedded), book.story_only
    yield render_to_string(
        "transfer/book/front.html", {"front": front, "styles": styles, "story": story}
    )
    for part in front.world:
        yield render_to_string("transfer/book/part.html", {"part": world_part(book.reader, part)})
    for scene, chapter in zip(book.scenes, front.chapters, strict=True):
        prep = prep_notes(book.reader, scene)
        context = {"chapter": chapter, "picture": _embedded(scene.picture), "prep": prep}
        yield render_to_string("transfer/book/chapter.html", context)
        for batch in book.entries(scene):
            html = render_entries(book.reader, batch, in_book=True, story_only=story)
            yield in_readers_zone("".join(html))
        yield "</section>"
    yield "</main></body></html>"
