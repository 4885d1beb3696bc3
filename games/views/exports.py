"""Files: pictures, and a campaign as a book or as JSON."""

import base64
from collections.abc import Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import scene_entries, visible_scenes
from games.models import Scene
from games.queries import archive
from games.queries.roster import roster
from games.queries.timeline import STORY
from games.views.entries import render_entries
from games.views.respond import Request, personal, reading

_BOOK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def _read(picture: FieldFile) -> bytes:
    try:
        with picture.storage.open(picture.name or "") as file:
            return bytes(file.read())
    except OSError:
        return b""


def picture_response(picture: FieldFile) -> HttpResponse:
    if not (content := picture and _read(picture)):
        raise Http404
    return HttpResponse(content, "image/webp", headers={"Cache-Control": "private, max-age=86400"})


@reading
def portrait(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.character(request.user, pk)[1].portrait)


@reading
def scene_picture(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.scene(request.user, pk)[1].picture)


def _download(
    chunks: Iterator[str], title: str, extension: str, content_type: str
) -> StreamingHttpResponse:
    name = f"{slugify(title, allow_unicode=True) or 'openphase'}.{extension}"
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Content-Security-Policy": _BOOK_POLICY,
    }
    return StreamingHttpResponse(
        _as_reader(chunks), f"{content_type}; charset=utf-8", headers=headers
    )


def _as_reader(chunks: Iterator[str]) -> Iterator[str]:
    """Chunks are made after the view has returned, on a thread that other readers share."""
    language, zone = translation.get_language(), timezone.get_current_timezone()

    def resume() -> str | None:
        with translation.override(language), timezone.override(zone):
            return next(chunks, None)

    return iter(resume, None)


def _embedded(picture: FieldFile) -> str:
    content = picture and _read(picture)
    return f"data:image/webp;base64,{base64.b64encode(content).decode()}" if content else ""


def _book(
    viewer: Viewer, title: str, scenes: list[Scene], whole: bool, story: bool
) -> Iterator[str]:
    styles = "".join(
        Path(str(finders.find(f"css/{name}.css"))).read_text("utf-8")
        for name in ("base", "entries", "book")
    )
    cast = [c for c in roster(viewer.campaign).seen_by(viewer) if whole and c.accepted]
    context = {
        "viewer": viewer,
        "title": title,
        "scenes": scenes,
        "styles": styles,
        "whole": whole,
        "story": story,
        "pages": viewer.campaign.pages.order_by("pk") if whole else [],
        "cast": [(c, _embedded(c.portrait)) for c in cast],
    }
    yield render_to_string("book/front.html", context)
    for scene in scenes:
        yield render_to_string(
            "book/chapter.html", {"scene": scene, "picture": _embedded(scene.picture)}
        )
        entries = scene_entries(viewer, scene).select_related("author", "roll")
        for batch in archive.batches(entries.filter(STORY) if story else entries):
            yield "".join(render_entries(viewer, batch, in_book=True))
        yield "</section>"
    yield "</main></body></html>"


@reading
def scene_book(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    return _download(
        _book(viewer, str(scene), [scene], whole=False, story="story" in request.GET),
        str(scene),
        "html",
        "text/html",
    )


@reading
def campaign_book(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    viewer = fetch.campaign(request.user, pk)
    scenes = visible_scenes(viewer).filter(status__in=(Scene.Status.OPEN, Scene.Status.CLOSED))
    title = viewer.campaign.title
    return _download(
        _book(
            viewer,
            title,
            list(scenes.order_by("investigation", "pk")),
            whole=True,
            story="story" in request.GET,
        ),
        title,
        "html",
        "text/html",
    )


@personal
def campaign_archive(request: Request, pk: int) -> StreamingHttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    return _download(
        archive.campaign_json(viewer), viewer.campaign.title, "json", "application/json"
    )
