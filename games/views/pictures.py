"""Serving pictures, each to those who may see it."""

from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.access import fetch
from games.queries.pictures import read_picture


def picture_response(picture: FieldFile) -> HttpResponse:
    content = read_picture(picture)
    if content is None:
        return HttpResponse(status=503)
    if not content:
        raise Http404
    # On a shared device, the next to sign in must not be answered from the cache.
    headers = {"Cache-Control": "private, max-age=86400", "Vary": "Cookie"}
    return HttpResponse(content, "image/webp", headers=headers)


@require_safe
def portrait(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.character(request.user, pk)[1].portrait)


@require_safe
def scene_picture(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.scene(request.user, pk)[1].picture)


@require_safe
def shown(request: HttpRequest, picture_key: str) -> HttpResponse:
    return picture_response(fetch.picture(request.user, picture_key)[1].file)


@require_safe
def whole(request: HttpRequest, picture_key: str) -> HttpResponse:
    picture = fetch.picture(request.user, picture_key)[1]
    return picture_response(picture.whole or picture.file)
