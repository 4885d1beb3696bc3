"""A site restored from a backup sends no notices until its owner marks it as the real site."""

from django.utils import timezone

from games.models import DutyState

_COPY = "copy"


def is_copy() -> bool:
    return DutyState.objects.filter(name=_COPY).exists()


def mark_copy(alias: str) -> None:
    DutyState(_COPY, timezone.now()).save(using=alias)


def mark_real() -> None:
    DutyState.objects.filter(name=_COPY).delete()
