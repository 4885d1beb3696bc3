from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from games import kinds
from games.models import Campaign, Exhibit


def current_exhibit(campaign: Campaign) -> Exhibit | None:
    return Exhibit.objects.filter(campaign=campaign).select_related(*Exhibit.KINDS).first()


def things(campaign: Campaign) -> dict[str, QuerySet[Any]]:
    """The content that a GM could show on the shared screen, by kind, newest first."""
    shown = (kinds.KINDS[name] for name in Exhibit.KINDS)
    return {kind.name: kind.rows(campaign).order_by(f"-{kind.order}") for kind in shown}


def exhibit_of(campaign: Campaign, key: str) -> Exhibit | None:
    if key == "board":
        return Exhibit(campaign=campaign)
    kind, _dash, pk = key.partition("-")
    with suppress(KeyError, ValueError, ValidationError):
        if thing := things(campaign)[kind].filter(pk=pk).first():
            return Exhibit(campaign=campaign, **{kind: thing})
    return None
