"""Files: pictures, and a campaign as a book or as JSON."""

import base64
import logging
from collections.abc import Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import scene_entries, visible_scenes
from games.models import Scene
from games.presentation.book import campaign_front, scene_front
from games.presentation.entries import render_entries
from games.queries import archive
from games.queries.timeline import STORY
from games.templatetags.times import in_readers_zone
from games.views.allowance import refuse_book
from games.views.respond import Request, signed_in_get

logger = logging.getLogger(__name__)
_BOOK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_TYPES = {"html": "text/html", "json": "application/json"}


class Download(StreamingHttpResponse):
    low_priority = False
    """The server makes such a file only when it has time left over."""


def _read(picture: FieldFile) -> bytes | None:
    """Empty if there is no such picture, and None if the storage failed."""
    if not picture:
        return b""
    try:
        with picture.storage.open(picture.name or "") as file:
            return bytes(file.read())
    except FileNotFoundError:
        return b""
    except Exception as error:  # Each backend has its own, and S3's are not OSErrors.
        logger.warning("The storage did not give the picture %s: %r", picture.name, error)
        return None


def picture_response(picture: FieldFile) -> HttpResponse:
    content = _read(picture)
    if content is None:
        return HttpResponse(status=503)
    if not content:
        raise Http404
    return HttpResponse(content, "image/webp", headers={"Cache-Control": "private, max-age=86400"})


@require_safe
def portrait(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.character(request.user, pk)[1].portrait)


@require_safe
def scene_picture(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.scene(request.user, pk)[1].picture)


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
    content = _read(picture)
    return f"data:image/webp;base64,{base64.b64encode(content).decode()}" if content else ""


def _book(viewer: Viewer, scenes: list[Scene], whole: bool, story: bool) -> Iterator[str]:
    styles = "".join(
        Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8")
        for name in ("base", "entries", "dice", "book")
    )
    front = campaign_front(viewer, scenes, _embedded) if whole else scene_front(viewer, scenes[0])
    yield render_to_string("book/front.html", {"front": front, "styles": styles, "story": story})
    for scene, chapter in zip(scenes, front.chapters, strict=True):
        yield render_to_string(
            "book/chapter.html", {"chapter": chapter, "picture": _embedded(scene.picture)}
        )
        entries = scene_entries(viewer, scene).select_related("author", "roll")
        for batch in archive.batches(entries.filter(STORY, hidden=False) if story else entries):
            rendered = render_entries(viewer, batch, in_book=True, story_only=story)
            yield in_readers_zone("".join(rendered))
        yield "</section>"
    yield "</main></body></html>"


@require_safe
def scene_book(request: HttpRequest, pk: int) -> HttpResponseBase:
    viewer, scene = fetch.scene(request.user, pk)
    chunks = _book(viewer, [scene], whole=False, story="story" in request.GET)
    return _download(request, viewer, chunks, str(scene), "html")


@require_safe
def campaign_book(request: HttpRequest, pk: int) -> HttpResponseBase:
    viewer = fetch.campaign(request.user, pk)
    scenes = visible_scenes(viewer).filter(status__in=(Scene.Status.OPEN, Scene.Status.CLOSED))
    in_order = list(scenes.order_by("investigation", "pk"))
    chunks = _book(viewer, in_order, whole=True, story="story" in request.GET)
    return _download(request, viewer, chunks, viewer.campaign.title, "html")


@signed_in_get
def campaign_archive(request: Request, pk: int) -> HttpResponseBase:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    return _download(request, viewer, archive.campaign_json(viewer), viewer.campaign.title, "json")
