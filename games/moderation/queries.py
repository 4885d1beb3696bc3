from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from games.access.visibility import STORY_STATUSES
from games.models import (
    Campaign,
    Character,
    Entry,
    Episode,
    Membership,
    Presence,
    Role,
    Scene,
    SheetChange,
    Wait,
)
from games.models.campaigns import GM_ROLES, tick_at, time_of
from games.queries.following import run_by
from games.queries.memo import cached_until_change

WEEKS = 8
_WEEK = timedelta(weeks=1)


def campaigns_run_by(user: int) -> QuerySet[Campaign]:
    """The campaigns where the user is a GM. `last_public` is the newest public entry's tick."""
    mine = Membership.objects.filter(user=user, status=Membership.Status.ACTIVE, role__in=GM_ROLES)
    story = Scene.objects.filter(campaign=OuterRef("pk"), status__in=STORY_STATUSES)
    latest = story.order_by("-last_public").values("last_public")[:1]
    campaigns = Campaign.objects.filter(pk__in=mine.values("campaign")).order_by("pk")
    return campaigns.annotate(last_public=Subquery(latest))


def open_scenes(user: int, campaigns: Collection[int]) -> list[Scene]:
    """The open scenes that the user runs. A scene is `deserted` if all its players are away."""
    inside = Presence.objects.filter(scene=OuterRef("pk"), inside=True, character__is_npc=False)
    at_hand = Membership.objects.filter(
        campaign=OuterRef("character__campaign"), user=OuterRef("character__player"), away=False
    )
    scenes = Scene.objects.filter(run_by(user), campaign__in=campaigns, status=Scene.Status.OPEN)
    return list(
        scenes.only("campaign", "title", "private", "last_public", "last_post").annotate(
            deserted=Exists(inside) & ~Exists(inside.filter(Exists(at_hand)))
        )
    )


def waits_by_scene(campaigns: Collection[int]) -> dict[tuple[int, int], list[Wait]]:
    """Waits by (campaign id, open scene's id). Waits outside an open scene are under scene 0."""
    waits = Wait.objects.filter(campaign__in=campaigns).annotate(scene_status=F("scene__status"))
    found: dict[tuple[int, int], list[Wait]] = defaultdict(list)
    for wait in waits.select_related("user").order_by("since", "pk"):
        in_play = wait.scene_status == Scene.Status.OPEN
        found[wait.campaign_id, (in_play and wait.scene_id) or 0].append(wait)
    return found


def players(campaigns: Collection[int]) -> QuerySet[Membership]:
    members = Membership.objects.filter(campaign__in=campaigns, status=Membership.Status.ACTIVE)
    return members.exclude(role=Role.SPECTATOR).select_related("user").order_by("last_acted")


def heroes_without_a_scene(campaigns: Collection[int]) -> list[tuple[Character, datetime | None]]:
    """Heroes in no open scene, each with the time of their last scene or their approval."""
    there = Presence.objects.filter(character=OuterRef("pk"), inside=True)
    played = there.filter(scene__status=Scene.Status.CLOSED).order_by("-scene__last_public")
    entered = Episode.objects.filter(character=OuterRef("pk")).order_by("-pk")
    approved = SheetChange.objects.filter(character=OuterRef("pk"), field="status").order_by("-pk")
    heroes = (
        Character.objects.filter(campaign__in=campaigns, status=Character.Status.APPROVED)
        .filter(~Exists(there.filter(scene__status=Scene.Status.OPEN)), player__isnull=False)
        .only("campaign", "name")
        .annotate(
            closed=Subquery(played.values("scene__last_public")[:1]),
            entered=Subquery(entered.values("entry__seq")[:1]),
            approved=Subquery(approved.values("created")[:1]),
        )
    )
    ticks = ((hero, max(hero.closed or 0, hero.entered or 0)) for hero in heroes)
    return [(hero, time_of(tick) if tick else hero.approved) for hero, tick in ticks]


def posts_by_week(campaign: Campaign, now: datetime) -> tuple[int, ...]:
    """Counts story posts per week, oldest first, dating them by their indexed creation tick."""
    end = now.replace(minute=0, second=0, microsecond=0) + timedelta(hours=1)
    edges = [tick_at(end - _WEEK * weeks) for weeks in range(WEEKS, -1, -1)]

    def load() -> tuple[int, ...]:
        story = campaign.scenes.filter(status__in=STORY_STATUSES)
        recent = story.filter(last_post__gte=edges[0]).values("pk")
        posts = Entry.objects.filter(scene__in=recent, kind=Entry.Kind.POST, seq__gte=edges[0])
        weeks = {
            f"week{n}": Count("seq", filter=Q(seq__gte=edges[n], seq__lt=edges[n + 1]))
            for n in range(WEEKS)
        }
        return tuple(posts.aggregate(**weeks).values())

    return cached_until_change(campaign, ("posts by week", end), load)
