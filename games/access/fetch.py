import re
from typing import Any, TypeVar

from django.db.models import BigIntegerField, Model, Q
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare

from games import kinds
from games.access import visibility
from games.access.viewer import Viewer, Visitor, admit, viewer_for
from games.models import Campaign, Character, Entry, Membership, Picture, Scene, Screen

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


def as_player(viewer: Viewer) -> Viewer:
    if not viewer.may_play:
        raise Http404
    return viewer


def with_campaign(model: type[Row], pk: int) -> Any:
    """Fetches a row and its campaign, retrying if the campaign changes between the two reads.

    Cache keys use the campaign's ticks, so a mismatched pair would cache stale data.
    Nearly every request does this, and one join in the ORM takes twice as long as two raw queries.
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


def own_character(visitor: Visitor, pk: int) -> tuple[Viewer, Character]:
    viewer, found = character(visitor, pk)
    if not viewer.shares_secrets_of(found.player_id):
        raise Http404
    return viewer, found


def entry(viewer: Viewer, scene: Scene, seq: int) -> Entry:
    return get_object_or_404(visibility.scene_entries(viewer, scene), seq=seq)


def passage(visitor: Visitor, scene_pk: int, seq: int) -> tuple[Viewer, Entry]:
    """Fetches a post, or the prose that someone wrote in a move."""
    viewer, home = scene(visitor, scene_pk)
    found = entry(viewer, home, seq)
    is_prose = found.kind == Entry.Kind.POST or found.is_told_in_a_move
    if not (is_prose and visibility.sees_text(viewer, found)):
        raise Http404
    found.scene = home
    return viewer, found


def post(visitor: Visitor, scene_pk: int, seq: int) -> tuple[Viewer, Entry]:
    viewer, found = passage(visitor, scene_pk, seq)
    if found.kind != Entry.Kind.POST:
        raise Http404
    return viewer, found


def content(visitor: Visitor, model: type[Row], pk: object) -> tuple[Viewer, Row]:
    """Fetches an item that the visitor may see, or raises 404.

    The campaign is read first, as actions detect a stale item by a change in its campaign's tick.
    """
    kind = kinds.by_model()[model]
    home = model._default_manager.filter(pk=pk).values(kind.to_campaign)
    viewer = admit(viewer_for(get_object_or_404(Campaign, pk__in=home), visitor))
    return viewer, get_object_or_404(kind.visible(viewer), pk=pk)


def picture(visitor: Visitor, key: str) -> tuple[Viewer, Picture]:
    found = get_object_or_404(Picture.objects.select_related("campaign"), key=key)
    viewer = admit(viewer_for(found.campaign, visitor))
    if not visibility.sees_picture(viewer, found):
        raise Http404
    return viewer, found


def table(token: str) -> Viewer:
    """The shared screen gets no user's rights, whoever is signed in on its browser."""
    screen = get_object_or_404(Screen.objects.select_related("campaign"), token=token)
    return Viewer(screen.campaign, is_table=True)


def screen(token: str) -> Screen:
    numbered = re.match(r"[0-9]{1,18}(?=-)", token)
    candidates = Q(token=token) | Q(pk=numbered and numbered[0])
    for found in Screen.objects.filter(candidates).select_related("campaign"):
        if token == found.token or constant_time_compare(token, found.overlay_token):
            return found
    raise Http404


def overlay(of: Screen) -> Viewer:
    return Viewer(of.campaign, is_table=True, is_overlay=True)
