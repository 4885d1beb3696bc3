"""Pages of a scene's timeline. They are found by sequence number, so length costs nothing."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, QuerySet

from games.access.viewer import Viewer
from games.access.visibility import scene_entries
from games.models import Entry, ReadMark, Scene

PAGE_SIZE = 50
MOST_CHANGES = 200


class Stub(NamedTuple):
    """Enough of an entry to find its rendered HTML."""

    id: int
    seq: int
    changed: int
    author_id: int | None


@dataclass(frozen=True)
class Window:
    stubs: list[Stub]
    has_earlier: bool
    has_later: bool


def stubs(entries: QuerySet[Entry], count: int) -> list[Stub]:
    return [Stub(*row) for row in entries.values_list(*Stub._fields)[:count]]


def _entries(viewer: Viewer, scene: Scene, story_only: bool) -> QuerySet[Entry]:
    entries = scene_entries(viewer, scene)
    return entries.filter(kind=Entry.Kind.POST).exclude(body="") if story_only else entries


def ending(
    viewer: Viewer, scene: Scene, before: int | None = None, story_only: bool = False
) -> Window:
    entries = _entries(viewer, scene, story_only).order_by("-seq")
    found = stubs(entries if before is None else entries.filter(seq__lt=before), PAGE_SIZE + 1)
    return Window(found[:PAGE_SIZE][::-1], len(found) > PAGE_SIZE, before is not None)


def starting(viewer: Viewer, scene: Scene, seq: int, story_only: bool = False) -> Window:
    """The page that begins at `seq`, or the newest page if that holds it."""
    entries = _entries(viewer, scene, story_only)
    found = stubs(entries.filter(seq__gte=seq).order_by("seq"), PAGE_SIZE + 1)
    if len(found) <= PAGE_SIZE:
        return ending(viewer, scene, story_only=story_only)
    return Window(found[:PAGE_SIZE], entries.filter(seq__lt=seq).exists(), True)


def changes(
    viewer: Viewer, scene: Scene, since: int, story_only: bool, first: int | None, after: int | None
) -> list[Stub]:
    """New, edited and removed entries within a page's bounds, in the order that they changed."""
    entries = _entries(viewer, scene, story_only).filter(changed__gt=since)
    if first or after:
        # "+ 0" keeps the database on the index of changes, which is the short way.
        entries = entries.alias(place=F("seq") + 0).filter(
            place__range=(first or 0, (after or 2**62) - 1)
        )
    return stubs(entries.order_by("changed"), MOST_CHANGES)


def read_up_to(viewer: Viewer, scene: Scene) -> int | None:
    if viewer.member is None:
        return None
    marks = ReadMark.objects.filter(user=viewer.user_id, scene=scene)
    return next(iter(marks.values_list("seq", flat=True)), None)
