from dataclasses import dataclass
from datetime import datetime

from django.conf import settings

from games.access.viewer import Viewer
from games.models import Reference
from games.queries.paging import Pager, page_of
from games.queries.pictures import storage_used

PAGE_SIZE = 12


@dataclass(frozen=True)
class StoredPicture:
    key: str
    size: int
    uploader: str
    created: datetime
    is_shown: bool


@dataclass(frozen=True)
class Storage:
    used: int
    quota: int
    pictures: tuple[StoredPicture, ...]
    pager: Pager


def storage_page(viewer: Viewer, page: object) -> Storage:
    campaign = viewer.campaign
    sent = campaign.pictures.filter(sent=True).select_related("uploader").order_by("-size", "pk")
    rows, pager = page_of(sent, page, PAGE_SIZE)
    references = Reference.objects.filter(
        campaign=campaign, kind=Reference.Kind.PICTURE, target__in=[row.key for row in rows]
    )
    shown = set(references.values_list("target", flat=True)) | {campaign.cover_id}
    pictures = (
        StoredPicture(row.key, row.size, str(row.uploader or "—"), row.created, row.key in shown)
        for row in rows
    )
    return Storage(storage_used(campaign), settings.CAMPAIGN_STORAGE_BYTES, tuple(pictures), pager)
