from collections.abc import Callable

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from games.live.health import layer_works
from games.models import User


def without_session(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that drops a health check's cookie, as its session needs a working database."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path_info == "/healthz":
            request.COOKIES.pop(settings.SESSION_COOKIE_NAME, None)
        return get_response(request)

    return middleware


@require_safe
def check(request: HttpRequest) -> HttpResponse:
    try:
        database = User.objects.exists() is not None
    except DatabaseError:
        database = False
    checks = {"database": database, "channel_layer": layer_works()}
    return JsonResponse(
        {name: "ok" if good else "down" for name, good in checks.items()},
        status=200 if all(checks.values()) else 503,
    )
