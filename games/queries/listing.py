from collections import Counter
from collections.abc import Iterator
from itertools import islice

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Campaign, Scene

MOST_LISTED = 20

_STORY = Scene.objects.filter(
    campaign=OuterRef("pk"),
    status__in=(Scene.Status.OPEN, Scene.Status.CLOSED),
    private=False,
    last_post__gt=0,
)
_READABLE = Campaign.objects.filter(Exists(_STORY), public=True, listed=True).order_by("-pk")


PACES = {
    "daily": Q(pace_hours__lte=24),
    "days": Q(pace_hours__gt=24, pace_hours__lt=24 * 7),
    "slow": Q(pace_hours__gte=24 * 7) | Q(pace_hours=None),
}


def _a_few_of_each_founder(campaigns: QuerySet[Campaign]) -> Iterator[Campaign]:
    founded: Counter[int | None] = Counter()
    for campaign in campaigns.iterator(chunk_size=100):
        founded[campaign.founder_id] += 1
        if founded[campaign.founder_id] <= settings.LISTED_PER_USER:
            yield campaign


def listed_campaigns() -> list[Campaign]:
    readable = _READABLE.only("title", "ruleset", "founder")
    return list(islice(_a_few_of_each_founder(readable), MOST_LISTED))


def recruiting_campaigns(ruleset: str = "", language: str = "", pace: str = "") -> list[Campaign]:
    wanted = {"ruleset": ruleset, "language": language}
    campaigns = Campaign.objects.filter(PACES.get(pace, Q()), free_seats__gt=0, listed=True)
    campaigns = campaigns.filter(**{name: value for name, value in wanted.items() if value})
    return list(_a_few_of_each_founder(campaigns.order_by("-pk")))
