from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

# Public stories may be indexed. These are costly to make, or are of no use to a stranger.
_UNWANTED = ("/*/export.", "/*?q=", "/*&q=", "/accounts/", "/admin/", "/tv/")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        "User-agent: *\n" + "".join(f"Disallow: {path}\n" for path in _UNWANTED),
        "text/plain; charset=utf-8",
        headers={"Cache-Control": "max-age=86400"},
    )
