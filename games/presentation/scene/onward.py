"""Where a scene's page leads: the table talk, the next scene and the reader's next move."""

from dataclasses import dataclass

from django.db.models import Count, Q, Sum
from django.db.models.functions import Length
from django.urls import reverse

from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES, scene_entries
from games.models import Entry, ReadMark, Scene
from games.presentation.inbox import AwaitedMove, awaited_move
from games.presentation.links import Link
from games.presentation.scene.recap import reading_minutes
from games.presentation.scene.situation import scene_waits
from games.queries import inbox
from games.queries.memo import cached_until_change
from games.queries.scene_list import story_scenes
from games.queries.snapshot import scene_snapshot

MOST_TIMED = 500  # A scene with more posts than this gets no estimate of its reading time.
MOST_THREADS = 20


@dataclass(frozen=True)
class Talk:
    url: str
    unread: int


def table_talk(viewer: Viewer) -> Talk | None:
    """The thread to open from a scene: the latest that has unread posts, or else the latest."""
    if not (member := viewer.member):
        return None

    def load() -> tuple[tuple[int, int], ...]:
        threads = viewer.campaign.scenes.filter(status=Scene.Status.TALK)
        return tuple(
            threads.order_by("-last_post", "pk").values_list("pk", "last_post")[:MOST_THREADS]
        )

    threads = dict(cached_until_change(viewer.campaign, "threads", load))
    unread: dict[int, int] = {}
    if any(threads.values()):
        marks = ReadMark.objects.filter(user=member.user_id, scene__in=list(threads))
        read = dict(marks.values_list("scene", "seq"))
        stirred = [pk for pk, last_post in threads.items() if last_post > read.get(pk, 0)]
        unread = inbox.unread_for(viewer, stirred)
    wanted = min(threads, key=lambda pk: not unread.get(pk))
    return Talk(reverse("scene", args=[wanted]), sum(unread.values()))


@dataclass(frozen=True)
class Sequel:
    link: Link
    number: int
    total: int
    minutes: int


def sequel(viewer: Viewer, scene: Scene) -> Sequel | None:
    """The story's next scene, for a reader who has no more part in this one."""
    cast = scene_snapshot(viewer.campaign, scene).cast
    plays_here = viewer.is_gm or any(viewer.owns(character.player_id) for character in cast)
    if scene.status not in STORY_STATUSES or (scene.is_open and plays_here):
        return None
    story, place = story_scenes(viewer), scene.story_place
    later = Q(story_place__gt=place) | Q(story_place=place, pk__gt=scene.pk)
    if not (following := story.filter(later).only("title").first()):
        return None
    counts = story.aggregate(total=Count("pk"), later=Count("pk", filter=later))
    posts = scene_entries(viewer, following).filter(kind=Entry.Kind.POST, hidden=False)
    lengths = posts.annotate(length=Length("body")).values("length")[: MOST_TIMED + 1]
    size = lengths.aggregate(count=Count("length"), characters=Sum("length", default=0))
    return Sequel(
        Link(following.title, f"{following.get_absolute_url()}?from=1"),
        counts["total"] - counts["later"] + 1,
        counts["total"],
        reading_minutes(size["characters"]) if 0 < size["count"] <= MOST_TIMED else 0,
    )


def next_move(viewer: Viewer, scene: Scene) -> AwaitedMove | None:
    """The most urgent thing that awaits the reader elsewhere, once nothing does here."""
    here = scene_waits(viewer.campaign, scene)
    if not viewer.user_id or any(wait.user_id == viewer.user_id for wait in here):
        return None
    return next(map(awaited_move, inbox.waits(viewer.user_id)), None)
