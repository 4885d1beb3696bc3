"""Indexes the texts that an older release stored, once, in the background while the site runs."""

import time

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games import kinds
from games.access.viewer import as_referee
from games.actions import indexing
from games.actions.change import Change, commit_action, keeps_state
from games.models import Campaign, Character, DutyState, Entry, Reference, WorldText

# The name of the row that marks the search index as complete. Migrations delete it to reindex.
DONE = "texts indexed"


@keeps_state
def _name_links(change: Change, links: QuerySet[Reference]) -> str:
    entries = list(Entry.objects.filter(pk__in=list(links.values_list("entry", flat=True)[:50])))
    links.filter(entry__in=entries).delete()
    for entry in entries:
        indexing.note_references_of(change, entry, as_stored=True)
    return "more" if entries else ""


def index_old_texts() -> None:
    """Skips texts that are indexed already, so it is safe to interrupt or to run twice at once."""
    if DutyState.objects.filter(name=DONE).exists():
        return
    campaigns = Campaign.objects.filter(staged_by=None)
    for kind in kinds.searched():
        indexed = WorldText.objects.filter(html__isnull=False, **{kind.name: OuterRef("pk")})
        rows = kind.model.objects.exclude(Exists(indexed))
        if kind.model is Character:
            rows = rows.exclude(status=Character.Status.DRAFT)
        for campaign in list(campaigns.filter(pk__in=rows.values(kind.to_campaign))):
            indexing.index_stored(campaign, rows.filter(**{kind.to_campaign: campaign.pk}))
    unnamed = Reference.objects.filter(kind=Reference.Kind.LINK, name="", entry__isnull=False)
    for campaign in list(campaigns.filter(pk__in=unnamed.values("campaign"))):
        while commit_action(as_referee(campaign), _name_links, unnamed.filter(campaign=campaign)):
            time.sleep(indexing.PAUSE)
    DutyState.objects.get_or_create(name=DONE, defaults={"at": timezone.now()})
