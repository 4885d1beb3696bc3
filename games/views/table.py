"""The table on a shared screen, and the GM's page for setting it up."""

from functools import lru_cache
from typing import Any

import segno
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone, translation
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.visibility import sees_character, visible_scenes
from games.actions import campaigns, facts, pairing
from games.actions.versions import version_of
from games.forms import sent
from games.forms.fields import wording
from games.models import Pairing, Screen
from games.presentation.regions import fields_of
from games.presentation.screens import pinnable_scenes, screens_page
from games.presentation.table import board
from games.rules.refusal import Refusal
from games.templatetags.openphase import absolute
from games.views.pictures import picture_response
from games.views.respond import Request, signed_in_get, signed_in_post, submit_and_answer


@lru_cache(maxsize=64)
def _qr_code(address: str) -> str:
    if address.split("/")[2].startswith(("localhost", "127.", "[::1]")):
        return ""  # No phone could follow it.
    return mark_safe(segno.make(address).svg_inline(omitsize=True, light="#fff", border=2))


def _table(request: HttpRequest, token: str, template: str) -> HttpResponse:
    viewer = fetch.table(token)
    scenes = visible_scenes(viewer).select_related("campaign", "location")
    scene = (
        scenes.filter(pk=viewer.campaign.pinned_scene_id or 0).first()
        or scenes.order_by("-status", "-last_public").first()
    )
    language = request.GET.get("language")
    with translation.override(language if language in ("en", "ru") else viewer.campaign.language):
        context: dict[str, Any] = {"campaign_title": viewer.campaign.title, "table_token": token}
        if scene:
            shown = board(viewer, scene, token)
            context |= {"board": shown, **fields_of(shown.situation)}
            context["qr"] = _qr_code(absolute(request, scene.get_absolute_url()))
        return render(request, template, context)


@require_safe
def page(request: HttpRequest, token: str) -> HttpResponse:
    return _table(request, token, "table/page.html")


@require_safe
def update(request: HttpRequest, token: str) -> HttpResponse:
    return _table(request, token, "table/board.html")


@require_safe
def portrait(request: HttpRequest, token: str, pk: int) -> HttpResponse:
    viewer = fetch.table(token)
    character = get_object_or_404(viewer.campaign.characters, pk=pk)
    if not sees_character(viewer, character):
        raise Http404
    return picture_response(character.portrait)


@require_safe
def show_code(request: HttpRequest) -> HttpResponse:
    current = Pairing.objects.filter(
        secret=request.COOKIES.get("pairing", "").replace("\0", ""), expires__gt=timezone.now()
    ).first()
    if current and current.screen:
        current.delete()
        return redirect(current.screen)
    current = current or pairing.new_pairing()
    response = render(
        request, "table/code.html", {"code": f"{current.code[:3]} {current.code[3:]}"}
    )
    response.set_cookie(
        "pairing", current.secret, httponly=True, samesite="Lax", secure=request.is_secure()
    )
    response["Refresh"] = "3"
    return response


@signed_in_get
def screens(request: Request, pk: int) -> HttpResponse:
    return _screens(request, pk)


def _screens(request: Request, pk: int, pairing_error: str = "") -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    context = {
        "viewer": viewer,
        "page": screens_page(viewer, request.GET.get("find", "")),
        "version": version_of(facts.of_evening(viewer.campaign)),
        "pairing_error": pairing_error,
    }
    return render(request, "table/screens.html", context, status=422 if pairing_error else 200)


@signed_in_post
def new_screen(request: Request, pk: int) -> HttpResponse:
    return submit_and_answer(request, fetch.campaign(request.user, pk), campaigns.create_screen)


@signed_in_post
def pair(request: Request, pk: int) -> HttpResponse:
    code = pairing.read_code(sent.text(request.POST, "text"))
    try:
        response = submit_and_answer(
            request, fetch.campaign(request.user, pk), campaigns.pair_screen, code
        )
    except Refusal as refusal:
        return _screens(request, pk, wording(refusal))
    messages.success(request, translation.gettext("The screen is connected."))
    return response


@signed_in_post
def evening(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    pinned = sent.number(request.POST.get("scene", ""))
    scene = get_object_or_404(pinnable_scenes(viewer), pk=pinned) if pinned else None
    in_person = sent.flag(request.POST, "in_person")
    return submit_and_answer(request, viewer, campaigns.arrange_evening, scene, in_person)


@signed_in_post
def revoke(request: Request, pk: int) -> HttpResponse:
    viewer, screen = fetch.in_campaign(request.user, Screen, pk)
    return submit_and_answer(request, viewer, campaigns.revoke_screen, screen)
