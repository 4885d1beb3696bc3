"""How the site's notice channels are faring. The inbox and scenes ask, so the query is prepared."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from games.models import ChannelState, Notice
from games.queries.prepared import prepared


@prepared
def channels_down() -> QuerySet[ChannelState]:
    """The channels whose last try failed, unless it only met one bad address."""
    failed_last = Q(last_failed__gte=F("last_sent")) | Q(last_sent=None, last_failed__isnull=False)
    retried = Notice.objects.filter(channel=OuterRef("key"), attempts__gt=0)
    return ChannelState.objects.filter(failed_last, Q(is_lasting=True) | Exists(retried))
