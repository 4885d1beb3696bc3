"""Recognising a request that failed because its account was deleted meanwhile."""

from django.db import transaction

from games.models import User


def is_deadlock(error: Exception) -> bool:
    return getattr(error.__cause__, "sqlstate", None) == "40P01"


def is_deleted(user_id: int) -> bool:
    """Whether an account is gone. On PostgreSQL, first waits for any deletion that is under way."""
    with transaction.atomic():
        return not User.objects.select_for_update(no_key=True).filter(pk=user_id).exists()
