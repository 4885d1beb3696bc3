"""Pages of a scene's timeline. Paging by sequence number keeps long scenes fast."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from games.access.viewer import Viewer
from games.access.visibility import is_among_readers, rank, scene_entries
from games.models import Campaign, Entry, ReadMark, Scene
from games.queries.memo import cached_until_change
from games.queries.prepared import prepared_values
from games.queries.story import only_story
from games.rules.frame.steps import DECLARATIONS

PAGE_SIZE = 50
MOST_CHANGES = 200
LATEST_KEPT = 16
GONE = "gone"  # The kind of a header that tells an open page to drop an entry.
_END = 2**62


class EntryHeader(NamedTuple):
    id: int
    seq: int
    changed: int
    author_id: int | None
    kind: str
    shown_under: int
    answers: int | None


@dataclass(frozen=True)
class Window:
    headers: tuple[EntryHeader, ...]
    has_earlier: bool
    has_later: bool

    @property
    def first(self) -> int | None:
        return self.headers[0].seq if self.has_earlier else None

    @property
    def after(self) -> int | None:
        if not self.has_later:
            return None
        return self.headers[-1].seq + 1 if self.headers else 1


@prepared_values
def _on_blocks(scene: int, step_ids: tuple[int, ...], *fields: str) -> QuerySet[Entry, Any]:
    # The redundant "greater than 0" condition lets the database use a partial index.
    entries = Entry.objects.filter(scene=scene, shown_under__in=step_ids, shown_under__gt=0)
    return entries.values_list(*fields)


def on_blocks(scene: Scene, step_ids: Iterable[int]) -> tuple[EntryHeader, ...]:
    """The entries in the blocks of these steps and checks. All such entries are public."""
    rows = _on_blocks(scene.pk, tuple(step_ids), *EntryHeader._fields)
    return tuple(sorted(map(EntryHeader._make, rows), key=lambda header: header.seq))


def facts_on_blocks(scene: Scene, step_ids: Iterable[int]) -> dict[int, tuple[Any, ...]]:
    """By entry: its character, its data, whether it is struck, and its roll's words."""
    of_rolls = ("roll__label", "roll__verdict", "roll__outcome", "roll__occasion")
    rows = _on_blocks(scene.pk, tuple(step_ids), "pk", "character", "data", "struck", *of_rolls)
    return {
        pk: (hero, json.loads(data), bool(struck), *words)
        for pk, hero, data, struck, *words in rows
    }


def _headers_for(viewer: Viewer, scene: Scene, story_only: bool) -> QuerySet[Entry, Any]:
    # Hide edits to a post's private note to the GM from readers who cannot see that note.
    seen: Combinable = F("changed")
    if not viewer.is_gm:
        seen = Coalesce("changed_openly", "changed")
        if viewer.member:
            seen = Case(When(author=viewer.user_id, then="changed"), default=seen)
    entries = scene_entries(viewer, scene)
    entries = only_story(entries) if story_only else entries
    columns = ("seen" if name == "changed" else name for name in EntryHeader._fields)
    return entries.annotate(seen=seen).values_list(*columns)


def ending(
    viewer: Viewer, scene: Scene, before: int | None = None, story_only: bool = False
) -> Window:
    def load() -> Window:
        rows = _headers_for(viewer, scene, story_only).order_by("-seq")
        found = (rows if before is None else rows.filter(seq__lt=before))[: PAGE_SIZE + 1]
        page = tuple(map(EntryHeader._make, found))
        return Window(page[:PAGE_SIZE][::-1], len(page) > PAGE_SIZE, before is not None)

    key = ("ending", scene.pk, (rank(viewer), viewer.user_id), before, story_only)
    return cached_until_change(viewer.campaign, key, load)


def starting(viewer: Viewer, scene: Scene, seq: int, story_only: bool = False) -> Window:
    rows = _headers_for(viewer, scene, story_only)
    onwards = rows.filter(seq__gte=seq).order_by("seq")
    found = tuple(map(EntryHeader._make, onwards[: PAGE_SIZE + 1]))
    if not found:
        return ending(viewer, scene, story_only=story_only)
    return Window(found[:PAGE_SIZE], rows.filter(seq__lt=seq).exists(), len(found) > PAGE_SIZE)


def beginning(viewer: Viewer, scene: Scene, story_only: bool = False) -> Window:
    key = ("beginning", scene.pk, (rank(viewer), viewer.user_id), story_only)
    return cached_until_change(viewer.campaign, key, lambda: starting(viewer, scene, 0, story_only))


def holding(viewer: Viewer, scene: Scene, seq: int, story_only: bool = False) -> Window:
    newest = ending(viewer, scene, story_only=story_only)
    return starting(viewer, scene, seq, story_only) if seq < (newest.first or 0) else newest


def changes(
    viewer: Viewer,
    scene: Scene,
    since: int,
    story_only: bool = False,
    first: int | None = None,
    after: int | None = None,
) -> list[EntryHeader]:
    """New, edited and removed entries within a page's bounds, in the order that they changed."""
    bounds = range(first or 0, after or _END)
    if (found := _changes_for_all(viewer.campaign, scene, since)) is None:
        found = _changes_for_one(viewer, scene, since, bounds)
    found = [header for header in found if header.seq in bounds]
    return _as_story(viewer, scene, found) if story_only and found else found


def _gone(seq: int, tick: int) -> EntryHeader:
    return EntryHeader(-seq, seq, tick, None, GONE, 0, None)


def _changes_for_one(viewer: Viewer, scene: Scene, since: int, bounds: range) -> list[EntryHeader]:
    rows = _headers_for(viewer, scene, False).filter(Q(seen__gt=since), changed__gt=since)
    if bounds != range(_END):
        # Adding 0 stops the database using this column's index, so it picks a faster one.
        rows = rows.alias(place=F("seq") + 0).filter(place__gte=bounds.start, place__lt=bounds.stop)
    narrowed = {
        seq: _gone(seq, tick)
        for seq, tick, former in scene.narrowed_posts
        if tick > since and seq in bounds and is_among_readers(viewer, former)
    }
    still_seen = {row[1]: EntryHeader(*row) for row in rows.order_by("seen")[:MOST_CHANGES]}
    return sorted((narrowed | still_seen).values(), key=lambda h: h.changed)[:MOST_CHANGES]


def _as_story(viewer: Viewer, scene: Scene, changed: list[EntryHeader]) -> list[EntryHeader]:
    """Drops from a page of the story alone whatever these changes have taken out of the story."""
    steps = {header.shown_under: header.changed for header in changed if header.shown_under}
    declared = Q(shown_under__in=steps, shown_under__gt=0, data__event__in=DECLARATIONS)
    entries = scene_entries(viewer, scene)
    concerned = entries.filter(declared | Q(pk__in=[header.id for header in changed]))
    told = set(only_story(concerned).values_list("seq", flat=True))
    rows = entries.filter(declared).values_list("seq", "shown_under")
    headers = {seq: _gone(seq, steps[step]) for seq, step in rows if seq not in told}
    for header in changed:
        headers.setdefault(header.seq, header if header.seq in told else _gone(*header[1:3]))
    return sorted(headers.values(), key=lambda header: header.changed)


@prepared_values
def _latest_changed(scene: int) -> QuerySet[Entry, Any]:
    rows = Entry.objects.filter(scene=scene).order_by("-changed")
    return rows.values_list(*EntryHeader._fields, "public", "changed_openly")[:LATEST_KEPT]


def _changes_for_all(campaign: Campaign, scene: Scene, since: int) -> list[EntryHeader] | None:
    """A scene's recent changes, from a shared cache. None if too many, or if any is private."""

    def load() -> tuple[tuple[EntryHeader, bool], ...]:
        rows = _latest_changed(scene.pk)
        return tuple((EntryHeader(*row), bool(public and not only)) for *row, public, only in rows)

    latest = cached_until_change(campaign, ("latest", scene.pk), load)
    newer = {header: for_all for header, for_all in latest if header.changed > since}
    return list(reversed(newer)) if len(newer) < LATEST_KEPT and all(newer.values()) else None


def first_by_others(viewer: Viewer, scene: Scene, after: int) -> int | None:
    others = scene_entries(viewer, scene).filter(seq__gt=after).exclude(author=viewer.user)
    return others.order_by("seq").values_list("seq", flat=True).first()


def unread_posts(viewer: Viewer, scene: Scene, read: int | None = None) -> QuerySet[Entry]:
    read = (read_up_to(viewer, scene) or 0) if read is None else read
    posts = scene_entries(viewer, scene).filter(kind=Entry.Kind.POST, hidden=False, seq__gt=read)
    return posts.exclude(author=viewer.user)


@prepared_values
def read_marks(scene: int, users: tuple[int, ...]) -> QuerySet[ReadMark, Any]:
    return ReadMark.objects.filter(scene=scene, user__in=users).values_list("user", "seq")


def read_up_to(viewer: Viewer, scene: Scene) -> int | None:
    marks = read_marks(scene.pk, (viewer.user_id,)) if viewer.user_id else ()
    return next((seq for _user, seq in marks), None)
