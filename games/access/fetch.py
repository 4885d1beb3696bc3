import re
from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import BigIntegerField, Model, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare

from games.access import visibility
from games.access.viewer import Viewer, Visitor, admit, viewer_for
from games.models import (
    Campaign,
    Character,
    Clue,
    Entry,
    Handout,
    Map,
    Membership,
    Note,
    Page,
    Picture,
    Pin,
    Scene,
    Screen,
)

Row = TypeVar("Row", bound=Model)


def campaign(visitor: Visitor, pk: int) -> Viewer:
    return admit(viewer_for(get_object_or_404(Campaign, pk=pk), visitor))


def game_on_offer(visitor: Visitor, pk: int) -> tuple[Viewer, str]:
    """A campaign whose pitch the visitor may read, and the status of their membership, if any."""
    viewer = viewer_for(get_object_or_404(Campaign, pk=pk), visitor)
    own = Membership.objects.filter(campaign=pk, user=viewer.user_id or 0)
    standing = own.values_list("status", flat=True).first() or ""
    if not (viewer.member or viewer.campaign.is_recruiting or standing == Membership.Status.ASKING):
        raise Http404
    return viewer, standing


def as_insider(viewer: Viewer) -> Viewer:
    if not viewer.is_insider:
        raise Http404
    return viewer


def as_gm(viewer: Viewer) -> Viewer:
    if not viewer.is_gm:
        raise Http404
    return viewer


def with_campaign(model: type[Row], pk: int) -> Any:
    """A row and its campaign as of one moment, so that the campaign's clock dates the row too.

    Nearly every request asks, and the ORM takes twice as long over one join as over these two.
    """
    joined = f"{model._meta.db_table} r JOIN games_campaign c ON c.id = r.campaign_id"
    if pk > BigIntegerField.MAX_BIGINT:
        raise Http404
    while True:
        rows = model._default_manager.raw(
            f"SELECT r.*, c.last_tick FROM {joined} WHERE r.id = %s", [pk]
        )
        campaigns = Campaign.objects.raw(f"SELECT c.* FROM {joined} WHERE r.id = %s", [pk])
        row: Any = next(iter(rows), None)
        if not (row and (found := next(iter(campaigns), None))):
            raise Http404
        if found.last_tick == row.last_tick:
            row.campaign = found
            return row


def in_campaign(visitor: Visitor, model: type[Row], pk: int) -> tuple[Viewer, Row]:
    row = with_campaign(model, pk)
    return admit(viewer_for(row.campaign, visitor)), row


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


def _filtered(
    visitor: Visitor,
    campaigns: QuerySet[Campaign],
    visible: Callable[[Viewer], QuerySet[Row]],
    pk: object,
) -> tuple[Viewer, Row]:
    """The row is read after its campaign, whose clock therefore dates it."""
    viewer = admit(viewer_for(get_object_or_404(campaigns), visitor))
    return viewer, get_object_or_404(visible(viewer), pk=pk)


def clue(visitor: Visitor, pk: UUID) -> tuple[Viewer, Clue]:
    home = Campaign.objects.filter(scenes__clues=pk)
    return _filtered(visitor, home, visibility.visible_clues, pk)


def page(visitor: Visitor, pk: int) -> tuple[Viewer, Page]:
    return _filtered(visitor, Campaign.objects.filter(pages__pk=pk), visibility.visible_pages, pk)


def world_map(visitor: Visitor, pk: int) -> tuple[Viewer, Map]:
    return _filtered(visitor, Campaign.objects.filter(maps__pk=pk), visibility.visible_maps, pk)


def pin(visitor: Visitor, pk: UUID) -> tuple[Viewer, Pin]:
    return _filtered(visitor, Campaign.objects.filter(maps__pins=pk), visibility.visible_pins, pk)


def handout(visitor: Visitor, pk: UUID) -> tuple[Viewer, Handout]:
    home = Campaign.objects.filter(handouts=pk)
    return _filtered(visitor, home, visibility.visible_handouts, pk)


def note(visitor: Visitor, pk: UUID) -> tuple[Viewer, Note]:
    home = Campaign.objects.filter(investigations__notes=pk)
    return _filtered(visitor, home, visibility.visible_notes, pk)


def picture(visitor: Visitor, key: str) -> tuple[Viewer, Picture]:
    found = get_object_or_404(Picture.objects.select_related("campaign"), key=key)
    viewer = admit(viewer_for(found.campaign, visitor))
    if not visibility.sees_picture(viewer, found):
        raise Http404
    return viewer, found


def table(token: str) -> Viewer:
    """The table is nobody, whoever is signed in on its browser."""
    screen = get_object_or_404(Screen.objects.select_related("campaign"), token=token)
    return Viewer(screen.campaign, is_table=True)


def screen(token: str) -> Screen:
    """By the token of its table or of its overlay."""
    numbered = re.match(r"[0-9]{1,18}(?=-)", token)
    candidates = Q(token=token) | Q(pk=numbered and numbered[0])
    for found in Screen.objects.filter(candidates).select_related("campaign"):
        if token == found.token or constant_time_compare(token, found.overlay_token):
            return found
    raise Http404


def overlay(of: Screen) -> Viewer:
    return Viewer(of.campaign, is_table=True, is_overlay=True)
