"""Pages of a scene's timeline. They are found by sequence number, so length costs nothing."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Coalesce

from games.access.viewer import Viewer
from games.access.visibility import Rank, entries_of, rank, scene_entries
from games.models import Entry, ReadMark, Scene
from games.models.prepared import prepared

PAGE_SIZE = 50
MOST_CHANGES = 200
STORY = Q(kind=Entry.Kind.POST) & ~Q(body="")
_END = 2**62


class EntryHeader(NamedTuple):
    """Enough of an entry to find its rendered HTML."""

    id: int
    seq: int
    changed: int
    author_id: int | None
    kind: str


@dataclass(frozen=True)
class Window:
    headers: list[EntryHeader]
    has_earlier: bool
    has_later: bool


def headers(entries: QuerySet[Entry], count: int) -> list[EntryHeader]:
    return [EntryHeader(*row) for row in entries.values_list(*EntryHeader._fields)[:count]]


def _entries(scene: int, user: int, rank: Rank, story: bool) -> QuerySet[Entry, Any]:
    # A change to a post's note is no change at all to those who may not read the note.
    openly = Case(When(author=user, then="changed"), default=Coalesce("changed_openly", "changed"))
    dated = entries_of(scene, user, rank).annotate(seen=F("changed") if rank == "gm" else openly)
    entries = dated.values_list("id", "seq", "seen", "author_id", "kind")
    return entries.filter(STORY) if story else entries


@prepared
def _before(scene: int, user: int, seq: int, /, *, most: int, **view: Any) -> QuerySet[Entry, Any]:
    return _entries(scene, user, **view).filter(seq__lt=seq).order_by("-seq")[:most]


@prepared
def _from(scene: int, user: int, seq: int, /, **view: Any) -> QuerySet[Entry, Any]:
    return _entries(scene, user, **view).filter(seq__gte=seq).order_by("seq")[: PAGE_SIZE + 1]


@prepared
def _changed(
    scene: int, user: int, since: int, first: int, last: int, /, **view: Any
) -> QuerySet[Entry, Any]:
    # "+ 0" keeps the database on the index of changes, which is the short way.
    entries = _entries(scene, user, **view).alias(place=F("seq") + 0)
    within = entries.filter(Q(seen__gt=since), changed__gt=since, place__range=(first, last))
    return within.order_by("seen")[:MOST_CHANGES]


def _ask(query: Any, viewer: Viewer, scene: Scene, *bounds: int, **shape: Any) -> list[EntryHeader]:
    rows = query(scene.pk, viewer.user_id or 0, *bounds, rank=rank(viewer), **shape)
    return [EntryHeader(*row) for row in rows]


def ending(
    viewer: Viewer, scene: Scene, before: int | None = None, story_only: bool = False
) -> Window:
    bound = _END if before is None else before
    found = _ask(_before, viewer, scene, bound, most=PAGE_SIZE + 1, story=story_only)
    return Window(found[:PAGE_SIZE][::-1], len(found) > PAGE_SIZE, before is not None)


def starting(viewer: Viewer, scene: Scene, seq: int, story_only: bool = False) -> Window:
    """The page that begins at `seq`, or the newest page if that holds it."""
    found = _ask(_from, viewer, scene, seq, story=story_only)
    if len(found) <= PAGE_SIZE:
        return ending(viewer, scene, story_only=story_only)
    earlier = _ask(_before, viewer, scene, seq, most=1, story=story_only)
    return Window(found[:PAGE_SIZE], bool(earlier), True)


def changes(
    viewer: Viewer, scene: Scene, since: int, story_only: bool, first: int | None, after: int | None
) -> list[EntryHeader]:
    """New, edited and removed entries within a page's bounds, in the order that they changed."""
    return _ask(_changed, viewer, scene, since, first or 0, (after or _END) - 1, story=story_only)


def first_by_others(viewer: Viewer, scene: Scene, after: int) -> list[EntryHeader]:
    others = scene_entries(viewer, scene).filter(seq__gt=after).exclude(author=viewer.user)
    return headers(others.order_by("seq"), 1)


@prepared
def _read_marks(scene: int, user: int, /) -> QuerySet[ReadMark, int]:
    return ReadMark.objects.filter(user=user, scene=scene).values_list("seq", flat=True)


def read_up_to(viewer: Viewer, scene: Scene) -> int | None:
    return next(iter(_read_marks(scene.pk, viewer.member.user_id)), None) if viewer.member else None
