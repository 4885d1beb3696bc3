"""The public campaigns that the front page offers."""

from collections import Counter

from django.conf import settings
from django.db.models import Exists, OuterRef

from games.models import Campaign, Scene

MOST_LISTED = 20

_STORY = Scene.objects.filter(
    campaign=OuterRef("pk"),
    status__in=(Scene.Status.OPEN, Scene.Status.CLOSED),
    private=False,
    last_post__gt=0,
)
_READABLE = Campaign.objects.filter(Exists(_STORY), public=True, listed=True).order_by("-pk")


def listed_campaigns() -> list[Campaign]:
    """The newest that have something to read, and only a few of any one founder's."""
    listed: list[Campaign] = []
    founded: Counter[int | None] = Counter()
    for campaign in _READABLE.only("title", "ruleset", "founder").iterator(chunk_size=100):
        founded[campaign.founder_id] += 1
        if founded[campaign.founder_id] <= settings.LISTED_PER_USER:
            listed.append(campaign)
        if len(listed) == MOST_LISTED:
            break
    return listed
