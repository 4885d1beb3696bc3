from functools import lru_cache
from typing import Any

import segno
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import sees_character, sees_picture, visible_scenes
from games.forms import sent
from games.models import Pairing
from games.presentation.pitch import landscape
from games.presentation.scene.regions import fields_of
from games.table.actions import pairing
from games.table.presentation.exhibits import exhibit_view
from games.table.presentation.table import board, scene_on_table
from games.table.queries import current_exhibit
from games.templatetags.openphase import absolute
from games.views.pictures import picture_response, revalidated


@lru_cache(maxsize=64)
def _qr_code(address: str) -> str:
    if address.split("/")[2].startswith(("localhost", "127.", "[::1]")):
        return ""  # No QR code for a loopback address, which a phone could not open.
    return mark_safe(segno.make(address).svg_inline(omitsize=True, light="#fff", border=4))


def _show(request: HttpRequest, viewer: Viewer, token: str, template: str) -> HttpResponse:
    campaign, language = viewer.campaign, request.GET.get("language")
    with translation.override(language if language in ("en", "ru") else campaign.language):
        context: dict[str, Any] = {
            "campaign_title": campaign.title,
            "cover": landscape(campaign.pk),
            "table_token": token,
        }
        if not viewer.is_overlay and (exhibit := current_exhibit(campaign)):
            context["exhibit"] = exhibit_view(viewer, exhibit, reverse("table", args=[token]))
        if scene := scene_on_table(viewer):
            shown = board(viewer, scene, token, sent.optional_number(request.GET.get("since")))
            context |= {"board": shown, **fields_of(shown.situation)}
            context["qr"] = _qr_code(absolute(request, scene.get_absolute_url()))
        return render(request, template, context)


@require_safe
def page(request: HttpRequest, token: str, is_update: bool = False) -> HttpResponse:
    template = "table/board.html" if is_update else "table/page.html"
    return _show(request, fetch.table(token), token, template)


@require_safe
def overlay(request: HttpRequest, token: str, is_update: bool = False) -> HttpResponse:
    template = "table/overlay.html" if is_update else "table/overlay_page.html"
    screen = fetch.screen(token)
    return _show(request, fetch.overlay(screen), screen.overlay_token, template)


@require_safe
def portrait(request: HttpRequest, token: str, pk: int) -> HttpResponse:
    screen = fetch.screen(token)
    viewer, characters = fetch.overlay(screen), screen.campaign.characters.all()
    if token != screen.token:
        characters = characters.filter(presences__scene=scene_on_table(viewer) or 0)
    character = get_object_or_404(characters, pk=pk)
    if not sees_character(viewer, character):
        raise Http404
    return picture_response(character.portrait)


@require_safe
def backdrop(request: HttpRequest, token: str, scene_id: int) -> HttpResponse:
    scene = get_object_or_404(visible_scenes(fetch.table(token)), pk=scene_id)
    return picture_response(scene.picture)


@require_safe
def picture(request: HttpRequest, token: str, picture_key: str) -> HttpResponseBase:
    viewer = fetch.table(token)
    found = get_object_or_404(viewer.campaign.pictures, key=picture_key)
    if not sees_picture(viewer, found):
        raise Http404
    return revalidated(request, found.whole or found.file)


@require_safe
def show_code(request: HttpRequest) -> HttpResponse:
    secret = request.COOKIES.get("pairing", "").replace("\0", "")
    current = Pairing.objects.filter(secret=secret, expires__gt=timezone.now()).first()
    if current and current.screen:
        current.delete()
        return redirect(current.screen)
    current = current or pairing.new_pairing()
    code = f"{current.code[:3]} {current.code[3:]}"
    response = render(request, "table/code.html", {"code": code})
    response.set_cookie(
        "pairing", current.secret, httponly=True, samesite="Lax", secure=request.is_secure()
    )
    return response
