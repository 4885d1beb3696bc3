from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count, islice

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet

from games.models import Campaign, Scene
from games.queries.prepared import prepared

MOST_LISTED = 20
AT_A_TIME = 100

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


def _a_few_of_each_founder(campaigns: Iterable[Campaign]) -> Iterator[Campaign]:
    founded: Counter[int | None] = Counter()
    for campaign in campaigns:
        founded[campaign.founder_id] += 1
        if founded[campaign.founder_id] <= settings.LISTED_PER_USER:
            yield campaign


@prepared
def _readable_from(start: int) -> QuerySet[Campaign]:
    return _READABLE.only("title", "ruleset", "founder", "cover")[start : start + AT_A_TIME]


def _readable() -> Iterator[Campaign]:
    for start in count(step=AT_A_TIME):
        yield from (campaigns := _readable_from(start))
        if len(campaigns) < AT_A_TIME:
            return


def listed_campaigns() -> list[Campaign]:
    return list(islice(_a_few_of_each_founder(_readable()), MOST_LISTED))


def recruiting_campaigns(ruleset: str = "", language: str = "", pace: str = "") -> list[Campaign]:
    wanted = {"ruleset": ruleset, "language": language}
    campaigns = Campaign.objects.filter(PACES.get(pace, Q()), free_seats__gt=0, listed=True)
    campaigns = campaigns.filter(**{name: value for name, value in wanted.items() if value})
    return list(_a_few_of_each_founder(campaigns.order_by("-pk").iterator(AT_A_TIME)))
