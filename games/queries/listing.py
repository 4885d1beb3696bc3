"""The public campaigns that the front page offers."""

from django.conf import settings
from django.db.models import Exists, OuterRef, Window
from django.db.models.functions import RowNumber

from games.models import Campaign, Scene

MOST_LISTED = 20


def listed_campaigns() -> list[Campaign]:
    """The newest that have something to read, and only a few of any one founder's."""
    story = Scene.objects.filter(
        campaign=OuterRef("pk"),
        status__in=(Scene.Status.OPEN, Scene.Status.CLOSED),
        private=False,
        last_post__gt=0,
    )
    readable = Campaign.objects.filter(Exists(story), public=True, listed=True)
    ranked = readable.annotate(place=Window(RowNumber(), partition_by="founder", order_by="-pk"))
    few = ranked.filter(place__lte=settings.LISTED_PER_USER)
    return list(few.only("title", "ruleset").order_by("-pk")[:MOST_LISTED])
