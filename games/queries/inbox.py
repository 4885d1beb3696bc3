"""What awaits one person, across their campaigns."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from games.access.visibility import entries_open_to_player, scenes_open_to_player
from games.models import Entry, Membership, Mention, News, ReadMark, Scene, Wait
from games.rules.frame.narration import Narrate

MOST_UNREAD = 100
MOST_NEWS = 50
MOST_MENTIONS = 30

# Building whole rows of the four joined tables takes twice as long.
_FOR_WORDING = (
    *("kind", "values", "reason", "created", "actor__username", "character__name"),
    *("campaign__title", "campaign__ruleset", "campaign__rule_settings", "campaign__state_clock"),
    *("entry__data", "entry__character"),
)


class _Count(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def _waits(user: int) -> QuerySet[Wait]:
    rows = Wait.objects.filter(user=user).annotate(
        campaign_title=F("campaign__title"),
        ruleset=F("campaign__ruleset"),
        scene_title=F("scene__title"),
    )
    return rows.order_by(F("due").asc(nulls_last=True), "urgency", "since")


def _line(pk: int, kind: str, url: str) -> object:
    """A seat's narrations each have a clock, but one form pays them all."""
    return url if kind == Narrate.kind else pk


def waits(user: int) -> list[Wait]:
    lines: dict[object, Wait] = {}
    for wait in _waits(user):
        soonest = lines.setdefault(_line(wait.pk, wait.kind, wait.url), wait)
        if wait.about not in soonest.about:
            soonest.about = "; ".join(filter(None, (soonest.about, wait.about)))
    return list(lines.values())


def count(user: int) -> int:
    # Every page and every poll asks, and the ORM takes ten times as long to word it as to run it.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id, kind, url FROM games_wait WHERE user_id = %s UNION ALL "
            "SELECT -id, '', '' FROM games_news WHERE user_id = %s AND NOT read",
            [user, user],
        )
        return len({_line(*row) for row in cursor.fetchall()})


def news(user: int) -> list[News]:
    unread = News.objects.filter(user=user, read=False).order_by("-pk")
    joined = unread.select_related("campaign", "actor", "character", "entry").only(*_FOR_WORDING)
    return list(joined[:MOST_NEWS])


def memberships(user: int) -> list[Membership]:
    rows = Membership.objects.filter(user=user).annotate(campaign_title=F("campaign__title"))
    return list(rows.order_by("campaign_title"))


def unfinished_scenes(user: int, memberships: Sequence[Membership]) -> list[Any]:
    """In the campaigns of these active memberships, the scenes with a post past the read mark.

    Each has `unread`, the number of those that are for the user to read, which may be none.
    """
    if not memberships:
        return []
    joined = [member.campaign_id for member in memberships]
    running = [member.campaign_id for member in memberships if member.is_gm]
    marks = ReadMark.objects.filter(user=user, scene=OuterRef("pk")).values("seq")
    fresh = Entry.objects.filter(
        entries_open_to_player(user) | Q(scene__campaign__in=running),
        ~Q(author=user),
        scene=OuterRef("pk"),
        seq__gt=OuterRef("read"),
        kind=Entry.Kind.POST,
        hidden=False,
    )
    counted = (
        Scene.objects.filter(
            Q(campaign__in=running) | scenes_open_to_player(user), campaign__in=joined
        )
        .alias(read=Coalesce(Subquery(marks), 0))
        .filter(last_post__gt=F("read"))
        .annotate(
            unread=_Count(fresh.values("pk")[:MOST_UNREAD]), campaign_title=F("campaign__title")
        )
    )
    return list(counted.only("title", "status").order_by("-last_public"))


def mentions(user: int, scenes: Sequence[Scene]) -> list[Mention]:
    """The unread ones in `unfinished_scenes`. A mention is made only for one who may see it."""
    if not scenes:
        return []
    read = ReadMark.objects.filter(
        user=user, scene=OuterRef("entry__scene"), seq__gte=OuterRef("entry__seq")
    )
    unread = Mention.objects.filter(
        ~Exists(read), user=user, entry__hidden=False, entry__scene__in=[s.pk for s in scenes]
    )
    shown = unread.select_related("entry__scene", "entry__author").only(
        *("entry__seq", "entry__created", "entry__author__username"),
        *("entry__scene__title", "entry__scene__status"),
    )
    return list(shown.order_by("-pk")[:MOST_MENTIONS])
