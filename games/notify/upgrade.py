"""Indexing the texts that an older release indexed less fully or not at all, as the site runs."""

import time
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from games.access.viewer import as_referee
from games.actions import indexing
from games.actions.change import Change, commit_action, keeps_state
from games.models import Campaign, Character, Entry, Reference, WorldText

# Each kind of text, and the way from it to its campaign.
_WAYS = {
    "world": "pk",
    **dict.fromkeys(("page", "place", "character", "map", "handout"), "campaign"),
    **dict.fromkeys(("clue", "prep"), "scene__campaign"),
    "note": "investigation__campaign",
    "pin": "map__campaign",
}


def _unindexed(kind: str) -> QuerySet[Any]:
    model: Any = WorldText._meta.get_field(kind).related_model
    indexed = WorldText.objects.filter(html__isnull=False, **{kind: OuterRef("pk")})
    rows: QuerySet[Any] = model.objects.exclude(Exists(indexed))
    return rows.exclude(status=Character.Status.DRAFT) if model is Character else rows


@keeps_state
def _name_links(change: Change, links: QuerySet[Reference]) -> str:
    entries = list(Entry.objects.filter(pk__in=list(links.values_list("entry", flat=True)[:50])))
    links.filter(entry__in=entries).delete()
    for entry in entries:
        indexing.note_references_of(change, entry, as_stored=True)
    return "more" if entries else ""


def index_old_texts() -> None:
    """It keeps no place of its own, so it can be stopped at any moment or run by two processes."""
    campaigns = Campaign.objects.filter(staged_by=None)
    for kind, way in _WAYS.items():
        rows = _unindexed(kind)
        for campaign in list(campaigns.filter(pk__in=rows.values(way))):
            indexing.index_stored(campaign, rows.filter(**{way: campaign.pk}))
    unnamed = Reference.objects.filter(kind=Reference.Kind.LINK, name="", entry__isnull=False)
    for campaign in list(campaigns.filter(pk__in=unnamed.values("campaign"))):
        while commit_action(as_referee(campaign), _name_links, unnamed.filter(campaign=campaign)):
            time.sleep(indexing.PAUSE)
