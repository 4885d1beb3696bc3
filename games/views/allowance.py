"""The hourly limit on e-books that people download from campaigns they are not members of."""

import math
import time

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from games.views.errors import explain

# The most e-books that one account, or one guest's IP address, may download in an hour.
BOOKS_PER_VISITOR = 20
# The hourly limit on e-book downloads for all guests together, as crawlers use many addresses.
BOOKS_FOR_GUESTS = 100
_HOUR = 3600


def add_one(key: str, seconds: int = _HOUR) -> int:
    try:
        return cache.incr(key)
    except ValueError:
        return 1 if cache.add(key, 1, seconds) else cache.incr(key)


def refuse_book(request: HttpRequest) -> HttpResponse | None:
    """Counts a download of a book, and returns a 429 response if it is over the limit."""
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
