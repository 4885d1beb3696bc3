from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

# Paths that crawlers are asked to skip, as they are costly to serve or useless to a stranger.
_UNWANTED = ("/*/export.", "/*?q=", "/*&q=", "/accounts/", "/admin/", "/tv/")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse(
        "User-agent: *\n" + "".join(f"Disallow: {path}\n" for path in _UNWANTED),
        "text/plain; charset=utf-8",
        headers={"Cache-Control": "max-age=86400"},
    )
