"""Compresses pages with ISA-L, which is several times faster than Django's gzip."""

import secrets
from io import BytesIO

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers

try:
    from isal.igzip import IGzipFile as GzipFile
except ImportError:  # Use standard gzip where isal has no build, as on Windows on ARM.
    from gzip import GzipFile  # type: ignore[assignment]

LEAST_BYTES = 200
MOST_PADDING = 100


class CompressionMiddleware(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.get("Content-Type", "").endswith("zip"):
            return response
        if not isinstance(response, HttpResponse):
            # Streamed downloads use Django's gzip, as it makes smaller files than our faster one.
            return super().process_response(request, response)
        content = response.content
        if (
            len(content) < LEAST_BYTES
            or response.has_header("Content-Encoding")
            or response.get("Content-Type", "").startswith("image/")
        ):
            return response
        patch_vary_headers(response, ["Accept-Encoding"])
        if "gzip" in request.META.get("HTTP_ACCEPT_ENCODING", ""):
            response.content = compressed = _gzip(content)
            response["Content-Encoding"] = "gzip"
            response["Content-Length"] = len(compressed)
        return response


def _gzip(content: bytes) -> bytes:
    # Against the BREACH attack, pad the gzip header with a random-length name, as Django does.
    padding = "-" * (1 + secrets.randbelow(MOST_PADDING))
    buffer = BytesIO()
    with GzipFile(padding, "wb", compresslevel=2, fileobj=buffer, mtime=0) as file:
        file.write(content)
    return buffer.getvalue()
