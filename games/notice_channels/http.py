"""HTTP requests that never follow redirects, so a reply cannot send us to another host."""

import urllib.request
from http.client import HTTPResponse


class _AnyStatus(urllib.request.HTTPErrorProcessor):
    """Makes urllib return every response as it is, without following redirects or raising."""

    http_response = https_response = lambda self, request, response: response


def post(url: str, body: bytes, headers: dict[str, str], timeout: float) -> HTTPResponse:
    request = urllib.request.Request(url, body, headers)
    return urllib.request.build_opener(_AnyStatus).open(request, timeout=timeout)
