"""A restored site counts as a copy, and reaches nobody, until its owner says it is the real one."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.models import DutyState, Notice

_COPY = "copy"
NOTICES_KEEP = timedelta(days=1)


def is_copy() -> bool:
    return DutyState.objects.filter(name=_COPY).exists()


def mark_copy(alias: str) -> None:
    DutyState(_COPY, timezone.now()).save(using=alias)


@transaction.atomic
def mark_real() -> None:
    """Old notices are dropped, except those of a move: each is sent only if it is still owed."""
    if DutyState.objects.filter(name=_COPY).delete()[0]:
        Notice.objects.filter(wait_id=None, next_try__lt=timezone.now() - NOTICES_KEEP).delete()
