from collections.abc import Callable

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.live.health import layer_works
from games.models import User


def answer_health_checks(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """A middleware and not a route, as the middleware after it needs a working database."""
    return lambda request: (_check if request.path_info == "/healthz" else get_response)(request)


@never_cache
@require_safe
def _check(request: HttpRequest) -> HttpResponse:
    try:
        database = User.objects.exists() is not None
    except DatabaseError:
        database = False
    checks = {"database": database, "channel_layer": layer_works()}
    return JsonResponse(
        {name: "ok" if good else "down" for name, good in checks.items()},
        status=200 if all(checks.values()) else 503,
    )
