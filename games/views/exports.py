"""A campaign as a book or as JSON."""

import base64
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.db.models.fields.files import FieldFile
from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import scene_entries, sees_picture, visible_scenes
from games.markup import rendered
from games.models import Picture, Scene
from games.presentation.book import campaign_front, prep_notes, scene_front, world_part
from games.presentation.entries import render_entries
from games.queries import archive
from games.queries.timeline import STORY
from games.templatetags.times import in_readers_zone
from games.views.allowance import refuse_book
from games.views.pictures import read_picture
from games.views.respond import Request, signed_in_get

_BOOK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
MOST_COPIES = 3  # Of one picture in a book. Beyond them, its description stands for it.
_TYPES = {"html": "text/html", "json": "application/json"}


class Download(StreamingHttpResponse):
    low_priority = False
    """The server makes such a file only when it has time left over."""


def _download(
    request: HttpRequest, viewer: Viewer, chunks: Iterator[str], title: str, extension: str
) -> HttpResponseBase:
    if not viewer.is_insider and request.method == "GET" and (refusal := refuse_book(request)):
        return refusal
    name = f"{slugify(title, allow_unicode=True) or 'openphase'}.{extension}"
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Content-Security-Policy": _BOOK_POLICY,
        "X-Robots-Tag": "noindex, nofollow",
    }
    download = Download(_as_reader(chunks), f"{_TYPES[extension]}; charset=utf-8", headers=headers)
    download.low_priority = not viewer.is_insider
    return download


def _as_reader(chunks: Iterator[str]) -> Iterator[str]:
    """Chunks are made after the view has returned, on a thread that other readers share."""
    language, zone = translation.get_language(), timezone.get_current_timezone()

    def resume() -> str | None:
        with translation.override(language), timezone.override(zone):
            return next(chunks, None)

    return iter(resume, None)


def _embedded(picture: FieldFile) -> str:
    content = read_picture(picture)
    return f"data:image/webp;base64,{base64.b64encode(content).decode()}" if content else ""


def _self_contained(viewer: Viewer, chunks: Iterator[str]) -> Iterator[str]:
    """Pictures are embedded one at a time, and links into the site become their words."""
    shown: Counter[str] = Counter()
    for chunk in chunks:
        pieces = rendered.PICTURE.split(rendered.without_site_links(chunk))
        yield pieces[0]
        for key, rest in zip(pieces[1::2], pieces[2::2], strict=True):
            shown[key] += 1
            source = _picture_for(viewer, key) if shown[key] <= MOST_COPIES else ""
            yield f'<img src="{source}"{rest}'


def _picture_for(viewer: Viewer, key: str) -> str:
    picture = Picture.objects.filter(key=key).first()
    if not (picture and sees_picture(viewer, picture)):
        return ""
    return _embedded(picture.whole if picture.whole and picture.maps.exists() else picture.file)


def _book(viewer: Viewer, scenes: list[Scene], whole: bool, story: bool) -> Iterator[str]:
    styles = "".join(
        Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8")
        for name in ("base", "prose", "entries", "dice", "maps", "book")
    )
    # The story alone is what a GM hands round, so its world is the one that everyone knows.
    reader = Viewer(viewer.campaign) if story and viewer.is_gm else viewer
    front = campaign_front(reader, scenes, _embedded) if whole else scene_front(viewer, scenes[0])
    yield render_to_string("book/front.html", {"front": front, "styles": styles, "story": story})
    for part in front.world:
        yield render_to_string("book/part.html", {"part": world_part(reader, part)})
    for scene, chapter in zip(scenes, front.chapters, strict=True):
        prep = prep_notes(reader, scene)
        context = {"chapter": chapter, "picture": _embedded(scene.picture), "prep": prep}
        yield render_to_string("book/chapter.html", context)
        entries = scene_entries(viewer, scene).select_related("author", "roll")
        for batch in archive.batches(entries.filter(STORY, hidden=False) if story else entries):
            html = render_entries(viewer, batch, in_book=True, story_only=story)
            yield in_readers_zone("".join(html))
        yield "</section>"
    yield "</main></body></html>"


@require_safe
def scene_book(request: HttpRequest, pk: int) -> HttpResponseBase:
    viewer, scene = fetch.scene(request.user, pk)
    chunks = _book(viewer, [scene], whole=False, story="story" in request.GET)
    return _download(request, viewer, _self_contained(viewer, chunks), str(scene), "html")


@require_safe
def campaign_book(request: HttpRequest, pk: int) -> HttpResponseBase:
    viewer = fetch.campaign(request.user, pk)
    scenes = visible_scenes(viewer).filter(status__in=(Scene.Status.OPEN, Scene.Status.CLOSED))
    in_order = list(scenes.order_by("investigation", "pk"))
    chunks = _book(viewer, in_order, whole=True, story="story" in request.GET)
    return _download(
        request, viewer, _self_contained(viewer, chunks), viewer.campaign.title, "html"
    )


@signed_in_get
def campaign_archive(request: Request, pk: int) -> HttpResponseBase:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    return _download(request, viewer, archive.campaign_json(viewer), viewer.campaign.title, "json")
