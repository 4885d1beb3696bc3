"""How many books an hour go to people outside their campaigns."""

import math
import time

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from games.views.errors import explain

BOOKS_PER_VISITOR = 20  # An account, or a guest's address.
BOOKS_FOR_GUESTS = 100  # All together, since crawlers come from many addresses.
_HOUR = 3600


def add_one(key: str, seconds: int = _HOUR) -> int:
    """To a count in the cache, which lasts that long."""
    try:
        return cache.incr(key)
    except ValueError:
        return 1 if cache.add(key, 1, seconds) else cache.incr(key)


def refuse_book(request: HttpRequest) -> HttpResponse | None:
    """Counts this book, and gives the answer if it is one too many."""
    hour, elapsed = divmod(int(time.time()), _HOUR)
    account = request.user.pk
    if add_one(f"books:{hour}:{account or request.META.get('REMOTE_ADDR')}") > BOOKS_PER_VISITOR:
        message = _("You have downloaded many books this hour. Try again in %(minutes)s min.")
    elif not account and add_one(f"books:{hour}:guests") > BOOKS_FOR_GUESTS:
        message = _(
            "Guests have downloaded many books this hour. Sign in, or try again in %(minutes)s min."
        )
    else:
        return None
    seconds = _HOUR - elapsed
    response = explain(request, message % {"minutes": math.ceil(seconds / 60)}, 429)
    response["Retry-After"] = seconds
    return response
