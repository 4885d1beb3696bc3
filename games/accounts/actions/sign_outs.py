"""Without Redis a command cannot close a user's WebSockets, so it asks the server to do so."""

import time

from django.db.models import QuerySet
from django.utils import timezone

from games.accounts.actions.accounts import end_sockets
from games.models import DutyState

_PREFIX = "signout "
# The `changepassword` command asks the server, through a database row, to close a user's
# WebSockets. In seconds: how often the server looks for such rows, and how long the command waits.
INTERVAL, LONGEST_WAIT = 1, 3


def _requests() -> QuerySet[DutyState]:
    return DutyState.objects.filter(name__startswith=_PREFIX)


def ask_server(user_id: int) -> None:
    DutyState(f"{_PREFIX}{user_id}", timezone.now(), cursor=user_id).save()
    deadline = time.monotonic() + LONGEST_WAIT
    while _requests().filter(cursor=user_id).exists() and time.monotonic() < deadline:
        time.sleep(0.05)


def carry_out() -> None:
    for request in _requests():
        end_sockets(request.cursor)
        _requests().filter(pk=request.pk, at=request.at).delete()
