"""What awaits one person, across their campaigns."""

from django.db.models import Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from games.access.visibility import entries_open_to_player, scenes_open_to_player
from games.models import Entry, Membership, Mention, ReadMark, Scene, User, Wait
from games.models.campaigns import GM_ROLES

MOST_UNREAD = 100


class _Count(Subquery):
    template = "(SELECT count(*) FROM (%(subquery)s) AS counted)"
    output_field = IntegerField()


def waits(user: User) -> list[Wait]:
    rows = Wait.objects.filter(user=user).annotate(
        campaign_title=F("campaign__title"),
        ruleset=F("campaign__ruleset"),
        scene_title=F("scene__title"),
    )
    return list(rows.order_by(F("due").asc(nulls_last=True), "urgency", "since"))


def count(user: User) -> int:
    return Wait.objects.filter(user=user).count()


def memberships(user: User) -> list[Membership]:
    rows = Membership.objects.filter(user=user).annotate(campaign_title=F("campaign__title"))
    return list(rows.order_by("campaign_title"))


def _campaigns(user: User) -> tuple[QuerySet[Membership, int], QuerySet[Membership, int]]:
    mine = Membership.objects.filter(user=user, status=Membership.Status.ACTIVE)
    return mine.values_list("campaign", flat=True), mine.filter(role__in=GM_ROLES).values_list(
        "campaign", flat=True
    )


def readable_scenes(user: User) -> QuerySet[Scene]:
    joined, running = _campaigns(user)
    return Scene.objects.filter(
        Q(campaign__in=running) | scenes_open_to_player(user.pk), campaign__in=joined
    )


def unread_counts(user: User, scenes: QuerySet[Scene]) -> list[Scene]:
    """Those of the scenes that have posts for the user to read, each with `unread`."""
    _, running = _campaigns(user)
    marks = ReadMark.objects.filter(user=user, scene=OuterRef("pk")).values("seq")
    fresh = Entry.objects.filter(
        entries_open_to_player(user.pk) | Q(scene__campaign__in=running),
        ~Q(author=user),
        scene=OuterRef("pk"),
        seq__gt=OuterRef("read"),
        kind=Entry.Kind.POST,
        hidden=False,
    )
    counted = (
        scenes.annotate(read=Coalesce(Subquery(marks), 0))
        .filter(last_post__gt=F("read"))
        .annotate(
            unread=_Count(fresh.values("pk")[:MOST_UNREAD]), campaign_title=F("campaign__title")
        )
    )
    return [
        scene for scene in counted.only("title", "status").order_by("-last_public") if scene.unread
    ]


def mentions(user: User) -> list[Mention]:
    """A mention is made only for one who may see the post; the scene is checked again here."""
    read = ReadMark.objects.filter(
        user=user, scene=OuterRef("entry__scene"), seq__gte=OuterRef("entry__seq")
    )
    unread = Mention.objects.filter(~Exists(read), user=user, entry__hidden=False)
    found = list(unread.select_related("entry__scene", "entry__author").order_by("-pk")[:30])
    if not found:
        return []
    readable = set(readable_scenes(user).values_list("pk", flat=True))
    return [mention for mention in found if mention.entry.scene_id in readable]
