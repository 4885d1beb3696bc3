"""What awaits one person, across their campaigns."""

from typing import Any

from django.db import connection
from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from games.access.visibility import entries_open_to_player, scenes_open_to_player
from games.models import Entry, Membership, Mention, News, ReadMark, Scene, Wait
from games.models.campaigns import GM_ROLES
from games.rules.frame.narration import Narrate

MOST_UNREAD = 100
MOST_NEWS = 50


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
    return list(unread.select_related("campaign", "actor", "character", "entry")[:MOST_NEWS])


def memberships(user: int) -> list[Membership]:
    rows = Membership.objects.filter(user=user).annotate(campaign_title=F("campaign__title"))
    return list(rows.order_by("campaign_title"))


def _campaigns(user: int) -> tuple[QuerySet[Membership, int], QuerySet[Membership, int]]:
    mine = Membership.objects.filter(user=user, status=Membership.Status.ACTIVE)
    joined = mine.values_list("campaign", flat=True)
    return joined, joined.filter(role__in=GM_ROLES)


def _readable_scenes(user: int) -> QuerySet[Scene]:
    joined, running = _campaigns(user)
    return Scene.objects.filter(
        Q(campaign__in=running) | scenes_open_to_player(user), campaign__in=joined
    )


def _scenes_with_news(user: int) -> QuerySet[Any]:
    _, running = _campaigns(user)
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
        _readable_scenes(user)
        .annotate(read=Coalesce(Subquery(marks), 0))
        .filter(last_post__gt=F("read"))
        .annotate(
            unread=_Count(fresh.values("pk")[:MOST_UNREAD]), campaign_title=F("campaign__title")
        )
    )
    return counted.only("title", "status").order_by("-last_public")


def unread_scenes(user: int) -> list[Any]:
    """The scenes that have posts for the user to read, each with their number as `unread`."""
    return [scene for scene in _scenes_with_news(user) if scene.unread]


def mentions(user: int) -> list[Mention]:
    """A mention is made only for one who may see the post; the scene is checked again here."""
    read = ReadMark.objects.filter(
        user=user, scene=OuterRef("entry__scene"), seq__gte=OuterRef("entry__seq")
    )
    unread = Mention.objects.filter(
        ~Exists(read), user=user, entry__hidden=False, entry__scene__in=_readable_scenes(user)
    )
    return list(unread.select_related("entry__scene", "entry__author").order_by("-pk")[:30])
