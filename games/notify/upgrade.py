"""Indexing the texts that were stored before there was an index of them, while the site runs."""

import time
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from games.access.viewer import as_referee
from games.actions.change import Change, commit_action, keeps_state
from games.actions.indexing import index_text
from games.models import Campaign, Character, Clue, Page, Place, WorldText

BATCH = 20
PAUSE = 0.05  # Seconds, in which others can take the lock.


def _unindexed() -> list[tuple[QuerySet[Any], str]]:
    """Each kind's rows, and the way from them to their campaign."""
    kinds: dict[str, tuple[QuerySet[Any], str]] = {
        "world": (Campaign.objects.all(), "pk"),
        "page": (Page.objects.all(), "campaign"),
        "place": (Place.objects.all(), "campaign"),
        "character": (Character.objects.exclude(status=Character.Status.DRAFT), "campaign"),
        "clue": (Clue.objects.all(), "scene__campaign"),
    }
    return [
        (rows.exclude(Exists(WorldText.objects.filter(**{kind: OuterRef("pk")}))), way)
        for kind, (rows, way) in kinds.items()
    ]


@keeps_state
def _index_batch(change: Change, rows: QuerySet[Any]) -> str:
    batch = list(rows[:BATCH])
    for row in batch:
        index_text(change, row, as_stored=True)
    return "more" if len(batch) == BATCH else ""


def index_old_texts() -> None:
    """It keeps no place of its own, so it can be stopped at any moment or run by two processes."""
    for rows, way in _unindexed():
        for campaign in list(Campaign.objects.filter(pk__in=rows.values(way), staged_by=None)):
            while commit_action(
                as_referee(campaign), _index_batch, rows.filter(**{way: campaign.pk})
            ):
                time.sleep(PAUSE)
            time.sleep(PAUSE)
