import logging
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from games.access.viewer import as_referee
from games.actions import deadlines, pictures
from games.actions.change import commit_action
from games.models import (
    Campaign,
    Draft,
    DutyState,
    GroupChat,
    Membership,
    News,
    Notice,
    Oversight,
    Receipt,
    Wait,
)

logger = logging.getLogger(__name__)
HEARTBEAT = timedelta(minutes=1)
# If the background task that checks deadlines has not run for this long, the site was down.
DOWNTIME = timedelta(minutes=10)
LEAST_GRACE = timedelta(hours=1)
RECEIPTS_LAST = READ_NEWS_LASTS = timedelta(days=90)


def ring_due() -> None:
    now = timezone.now()
    _record_heartbeat(now)
    with_alarms = Wait.objects.filter(alarm__lte=now).values("campaign")
    returning = Membership.objects.filter(away_until__lte=now).values("campaign")
    for campaign in Campaign.objects.filter(Q(pk__in=with_alarms) | Q(pk__in=returning)):
        try:
            commit_action(as_referee(campaign), deadlines.enforce)
        except Exception:
            logger.exception("The deadlines of campaign %s could not be enforced.", campaign.pk)


def _record_heartbeat(now: datetime) -> None:
    """Detects downtime, and extends every deadline by it, as nobody could move meanwhile."""
    last = DutyState.objects.get_or_create(name="heartbeat", defaults={"at": now})[0].at
    gap = now - last
    if -DOWNTIME < gap < HEARTBEAT:
        return
    with transaction.atomic():
        if not DutyState.objects.filter(name="heartbeat", at=last).update(at=now):
            return
        if gap > DOWNTIME:
            _move_deadlines(max(gap, LEAST_GRACE))
        elif gap < timedelta():
            # The system time was set back, so shift every stored deadline by the same amount.
            _move_deadlines(gap)
            Notice.objects.update(next_try=F("next_try") + gap)
            GroupChat.objects.update(rests_until=F("rests_until") + gap)
            DutyState.objects.exclude(name="heartbeat").update(at=F("at") + gap)
    if now.date() != last.date():
        _prune(now)


def _move_deadlines(by: timedelta) -> None:
    Wait.objects.exclude(alarm=None).update(alarm=F("alarm") + by, due=F("due") + by)
    # The deadlines have moved, so advance every campaign's tick to invalidate cached copies.
    Campaign.objects.update(last_tick=F("last_tick") + 1)


def _prune(now: datetime) -> None:
    Receipt.objects.filter(created__lt=now - RECEIPTS_LAST).delete()
    News.objects.filter(read=True, created__lt=now - READ_NEWS_LASTS).delete()
    Draft.objects.filter(saved__lt=now - timedelta(days=settings.DRAFT_DAYS)).delete()
    pictures.forget_unsent(now)
    Oversight.objects.filter(until__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
