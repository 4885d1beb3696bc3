"""A site restored from a backup sends no notices until its owner marks it as the real site."""

from django.db.models import QuerySet
from django.utils import timezone

from games.models import DutyState
from games.queries.prepared import prepared_values

_COPY = "copy"


@prepared_values
def _mark() -> QuerySet[DutyState, tuple[str]]:
    return DutyState.objects.filter(name=_COPY).values_list("name")


def is_copy() -> bool:
    return bool(_mark())


def mark_copy(alias: str) -> None:
    DutyState(_COPY, timezone.now()).save(using=alias)


def mark_real() -> None:
    DutyState.objects.filter(name=_COPY).delete()
