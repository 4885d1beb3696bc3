from typing import Any, TypeVar

from django.db.models import Model
from django.http import Http404
from django.shortcuts import get_object_or_404

from games.access import visibility
from games.access.viewer import Viewer, Visitor, admit, viewer_for
from games.models import Campaign, Character, Clue, Entry, Scene, Screen

Row = TypeVar("Row", bound=Model)


def campaign(visitor: Visitor, pk: int) -> Viewer:
    return admit(viewer_for(get_object_or_404(Campaign, pk=pk), visitor))


def as_insider(viewer: Viewer) -> Viewer:
    if not viewer.is_insider:
        raise Http404
    return viewer


def as_gm(viewer: Viewer) -> Viewer:
    if not viewer.is_gm:
        raise Http404
    return viewer


def in_campaign(visitor: Visitor, model: type[Row], pk: int) -> tuple[Viewer, Row]:
    """One query brings the row and its campaign, so the campaign's clock dates the row too."""
    rows: Any = model._default_manager.select_related("campaign")
    for row in rows.filter(pk=pk).order_by():
        return admit(viewer_for(row.campaign, visitor)), row
    raise Http404


def scene(visitor: Visitor, pk: int) -> tuple[Viewer, Scene]:
    viewer, found = in_campaign(visitor, Scene, pk)
    if not visibility.sees_scene(viewer, found):
        raise Http404
    return viewer, found


def character(visitor: Visitor, pk: int) -> tuple[Viewer, Character]:
    viewer, found = in_campaign(visitor, Character, pk)
    if not visibility.sees_character(viewer, found):
        raise Http404
    return viewer, found


def entry(viewer: Viewer, scene: Scene, seq: int) -> Entry:
    return get_object_or_404(visibility.scene_entries(viewer, scene), seq=seq)


def post(visitor: Visitor, scene_pk: int, seq: int) -> tuple[Viewer, Entry]:
    """A post whose text the visitor may read."""
    viewer, home = scene(visitor, scene_pk)
    found = entry(viewer, home, seq)
    if found.kind != Entry.Kind.POST or not visibility.sees_text(viewer, found):
        raise Http404
    found.scene = home
    return viewer, found


def clue(visitor: Visitor, pk: object) -> tuple[Viewer, Clue]:
    found = get_object_or_404(Clue.objects.select_related("scene__campaign"), pk=pk)
    viewer = admit(viewer_for(found.scene.campaign, visitor))
    if not visibility.visible_clues(viewer).filter(pk=found.pk).exists():
        raise Http404
    return viewer, found


def table(token: str) -> Viewer:
    """The table is nobody, whoever is signed in on its browser."""
    screen = get_object_or_404(Screen.objects.select_related("campaign"), token=token)
    return Viewer(screen.campaign, is_table=True)
