from collections.abc import Iterator
from typing import AnyStr

from django.http import HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils import timezone, translation
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from games.access.viewer import Viewer
from games.views.allowance import refuse_book

_BOOK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_TYPES = {
    "html": "text/html; charset=utf-8",
    "json": "application/json; charset=utf-8",
    "epub": "application/epub+zip",
    "zip": "application/zip",
}


class Download(StreamingHttpResponse):
    low_priority = False
    """The server generates a low-priority download only in its spare time."""


def download(
    request: HttpRequest, viewer: Viewer, chunks: Iterator[AnyStr], title: str, extension: str
) -> HttpResponseBase:
    if not viewer.is_insider and request.method == "GET" and (refusal := refuse_book(request)):
        return refusal
    name = f"{slugify(title, allow_unicode=True) or 'openphase'}.{extension}"
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Content-Security-Policy": _BOOK_POLICY,
        "X-Robots-Tag": "noindex, nofollow",
    }
    response = Download(_as_reader(chunks), _TYPES[extension], headers=headers)
    response.low_priority = not viewer.is_insider
    return response


def _as_reader(chunks: Iterator[AnyStr]) -> Iterator[AnyStr]:
    """Makes a download's chunks in the user's language and zone, whichever thread runs them."""
    language, zone = translation.get_language(), timezone.get_current_timezone()

    def resume() -> AnyStr | None:
        with translation.override(language), timezone.override(zone):
            return next(chunks, None)

    return iter(resume, None)
