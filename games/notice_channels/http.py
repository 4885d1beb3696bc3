"""HTTP requests that never follow redirects, so a reply cannot send us to another host."""

import urllib.request
from typing import Any


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *details: Any) -> None:
        return None


def open_without_redirects(request: urllib.request.Request, timeout: float) -> Any:
    return urllib.request.build_opener(_NoRedirects).open(request, timeout=timeout)
