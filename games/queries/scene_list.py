"""Queries for lists of scenes. Each detail is fetched in one query for the whole list."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES, sees_character, visible_scenes
from games.models import Character, Entry, Presence, ReadMark, Scene, Wait
from games.queries.following import played_by, subscribed_by
from games.queries.roster import roster

Status = Scene.Status
CURRENT = (Status.OPEN, Status.APPLIED, Status.RETURNED)


def listed(viewer: Viewer, *statuses: str) -> QuerySet[Scene]:
    scenes = visible_scenes(viewer).filter(status__in=statuses).select_related("location")
    order = ("position", "pk") if statuses == (Status.DRAFT,) else ("-last_public", "-pk")
    unneeded = (
        "play",
        "narrowed_posts",
        "risk",
        "goal",
        "likely_conflicts",
        "location__description",
    )
    return scenes.defer(*unneeded).order_by(*order)


def story_scenes(viewer: Viewer) -> QuerySet[Scene]:
    """The scenes that have been played, in the order in which they are read."""
    return visible_scenes(viewer).filter(status__in=STORY_STATUSES).order_by("story_place", "pk")


def mine_and_others(viewer: Viewer, most: int) -> tuple[list[Scene], list[Scene]]:
    """Two lists of up to `most` current scenes: those that involve the viewer, and the rest."""
    current, me = listed(viewer, *CURRENT), viewer.user_id
    if not (viewer.member and me):
        return [], list(current[:most])
    awaited = Exists(Wait.objects.filter(user=me, scene=OuterRef("pk")))
    applied = Q(applicant=me) & ~Q(status=Status.OPEN)
    own = awaited | played_by(me) | subscribed_by(me, muted=False) | Q(gm=me) | applied
    mine = list(current.filter(own).order_by(awaited.desc(), "-last_public", "-pk")[:most])
    return mine, list(current.exclude(pk__in=[scene.pk for scene in mine])[:most])


def casts(viewer: Viewer, scenes: Collection[int]) -> dict[int, list[Character]]:
    characters, found = roster(viewer.campaign).characters, defaultdict(list)
    present = Presence.objects.filter(scene__in=scenes, inside=True)
    for scene, pk in present.values_list("scene", "character"):
        if (character := characters.get(pk)) and sees_character(viewer, character):
            found[scene].append(character)
    return found


def last_open_posts(scenes: Collection[int]) -> dict[int, Entry]:
    """Each scene's newest public post, without its text."""
    posts = Entry.objects.filter(
        scene=OuterRef("pk"), kind=Entry.Kind.POST, public=True, hidden=False
    )
    newest = Scene.objects.filter(pk__in=scenes).annotate(
        post=Subquery(posts.order_by("-seq").values("pk")[:1])
    )
    rows = Entry.objects.filter(pk__in=newest.values("post")).select_related("author")
    fields = ("scene", "character", "data", "created", "author__username")
    return {entry.scene_id: entry for entry in rows.only(*fields)}


def read_to_the_end(viewer: Viewer, scenes: Collection[int]) -> set[int]:
    """Those of these scenes in which the viewer has read all that others have put in the open."""
    if not (viewer.user_id and scenes):
        return set()
    marks = ReadMark.objects.filter(user=viewer.user_id, scene=OuterRef("pk")).values("seq")
    unread = Entry.objects.filter(scene=OuterRef("pk"), public=True, seq__gt=OuterRef("read"))
    rows = Scene.objects.filter(pk__in=scenes).alias(read=Coalesce(Subquery(marks), 0))
    finished = rows.exclude(Exists(unread.exclude(author=viewer.user_id)))
    return set(finished.values_list("pk", flat=True))


def known_waits(viewer: Viewer, scenes: Collection[int]) -> dict[int | None, list[Wait]]:
    """Each scene's public waits and the viewer's own, most urgent first."""
    rows = Wait.objects.filter(Q(shown=True) | Q(user=viewer.user_id or 0), scene__in=scenes)
    found = defaultdict(list)
    for wait in rows.only("scene", "user", "kind", "subject").order_by("urgency", "since", "pk"):
        found[wait.scene_id].append(wait)
    return found
