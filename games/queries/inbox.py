from collections.abc import Collection, Sequence
from typing import Any

from django.db import connection
from django.db.models import Case, Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from games.access.visibility import entries_open_to_player, scenes_open_to_player
from games.models import Entry, Membership, Mention, News, ReadMark, Scene, Wait
from games.queries.following import followed_by, played_by, subscribed_by
from games.rules.frame.narration import Narrate

MOST_UNREAD = 100
MOST_NEWS = 50
MOST_SCENES = 30
MOST_MENTIONS = 30

# The news list loads only these columns, as whole rows of four joined tables take twice as long.
_FOR_WORDING = (
    *("kind", "values", "reason", "created", "actor__username", "character__name"),
    *("campaign__title", "campaign__ruleset", "campaign__rule_settings", "campaign__state_tick"),
    *("entry__data", "entry__character"),
)


class _Count(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def _inbox_line(pk: int, kind: str, url: str) -> object:
    """A key that groups waits into inbox lines: a hero's owed narrations share one line."""
    return url if kind == Narrate.kind else pk


def waits(user: int) -> list[Wait]:
    rows = Wait.objects.filter(user=user).annotate(
        campaign_title=F("campaign__title"),
        ruleset=F("campaign__ruleset"),
        scene_title=F("scene__title"),
    )
    lines: dict[object, Wait] = {}
    for wait in rows.order_by(F("due").asc(nulls_last=True), "urgency", "since"):
        soonest = lines.setdefault(_inbox_line(wait.pk, wait.kind, wait.url), wait)
        if wait.about not in soonest.about:
            soonest.about = "; ".join(filter(None, (soonest.about, wait.about)))
    return list(lines.values())


def count(user: int) -> int:
    # Raw SQL: every request runs this, and the ORM takes ten times as long to build it as to run
    # it.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id, kind, url FROM games_wait WHERE user_id = %s UNION ALL "
            "SELECT -id, '', '' FROM games_news WHERE user_id = %s AND NOT read",
            [user, user],
        )
        return len({_inbox_line(*row) for row in cursor.fetchall()})


def news(user: int) -> list[News]:
    unread = News.objects.filter(user=user, read=False).order_by("-pk")
    joined = unread.select_related("campaign", "actor", "character", "entry").only(*_FOR_WORDING)
    return list(joined[:MOST_NEWS])


def memberships(user: int) -> list[Membership]:
    rows = Membership.objects.filter(user=user).annotate(campaign_title=F("campaign__title"))
    return list(rows.order_by("campaign_title"))


def _unread_posts(user: int, memberships: Sequence[Membership]) -> QuerySet[Entry]:
    """A subquery of a scene's unread posts. The outer query gives the last read tick as `read`."""
    running = [member.campaign_id for member in memberships if member.is_gm]
    return Entry.objects.filter(
        entries_open_to_player(user) | Q(scene__campaign__in=running),
        ~Q(author=user),
        scene=OuterRef("pk"),
        seq__gt=OuterRef("read"),
        kind=Entry.Kind.POST,
        hidden=False,
    )


def _with_newer_posts(user: int, scenes: QuerySet[Scene]) -> QuerySet[Scene]:
    marks = ReadMark.objects.filter(user=user, scene=OuterRef("pk")).values("seq")
    unmuted = scenes.exclude(subscribed_by(user, muted=True))
    return unmuted.alias(read=Coalesce(Subquery(marks), 0)).filter(last_post__gt=F("read"))


def _visible(user: int, memberships: Sequence[Membership]) -> QuerySet[Scene]:
    joined = [member.campaign_id for member in memberships]
    running = [member.campaign_id for member in memberships if member.is_gm]
    open_to_user = Q(campaign__in=running) | scenes_open_to_player(user)
    return Scene.objects.filter(open_to_user, campaign__in=joined)


def unread_counts(
    user: int, memberships: Sequence[Membership], scenes: Collection[int]
) -> dict[int, int]:
    """Unread posts by scene, omitting muted ones. The caller checks that the user sees `scenes`."""
    if not (memberships and scenes):
        return {}
    posts = _unread_posts(user, memberships).values("pk")[:MOST_UNREAD]
    counted = _with_newer_posts(user, Scene.objects.filter(pk__in=scenes))
    return dict(counted.annotate(unread=_Count(posts)).values_list("pk", "unread"))


def unfinished_scenes(user: int, memberships: Sequence[Membership]) -> list[Any]:
    """A user's scenes with unread posts: those they play in or follow first, closed ones last."""
    if not memberships:
        return []
    followed = followed_by(user, memberships)
    # A player's inbox lists unread posts in any open scene; a GM's, only in scenes they follow.
    playing = [member.campaign_id for member in memberships if not member.is_gm]
    unfinished = (
        _with_newer_posts(user, _visible(user, memberships))
        .filter(followed | Q(status=Scene.Status.OPEN, campaign__in=playing))
        .filter(Exists(_unread_posts(user, memberships)))
        .annotate(
            followed=Case(When(played_by(user), then=2), When(followed, then=1), default=0),
            campaign_title=F("campaign__title"),
        )
    )
    over = Case(When(status=Scene.Status.CLOSED, then=1), default=0)
    return list(unfinished.only("title").order_by(over, "-followed", "-last_public")[:MOST_SCENES])


def mentions(user: int, memberships: Sequence[Membership]) -> list[Mention]:
    """The user's unread @mentions, even in scenes that they muted.

    Private posts need no filter here, as a mention is stored only for those who may read the post.
    """
    if not memberships:
        return []
    read = ReadMark.objects.filter(
        user=user, scene=OuterRef("entry__scene"), seq__gte=OuterRef("entry__seq")
    )
    seen = _visible(user, memberships).filter(pk=OuterRef("entry__scene"))
    unread = Mention.objects.filter(
        ~Exists(read), Exists(seen), user=user, seen=False, entry__hidden=False
    )
    shown = unread.select_related("entry__scene", "entry__author").only(
        *("entry__seq", "entry__created", "entry__author__username"),
        *("entry__scene__title", "entry__scene__status"),
    )
    return list(shown.order_by("-pk")[:MOST_MENTIONS])
