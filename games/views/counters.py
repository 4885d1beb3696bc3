"""The party's shared sheet, and taps on counters in a scene."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access import fetch
from games.actions import tracks
from games.actions.versions import Stale
from games.forms import sent
from games.forms.fields import wording
from games.models.routes import path_to
from games.presentation import counters
from games.rules.sheet import SheetSpec
from games.rules.state import PARTY
from games.views.respond import Request, signed_in_post, submit_action
from games.views.scene.updates import submit_in_scene


def _tapped(data: QueryDict, sheet: SheetSpec | None) -> dict[str, int]:
    keys = [spec.key for spec in sheet.tracks if spec.key in data] if sheet else []
    if not keys:
        raise sent.malformed()
    return {key: sent.number(str(data[key])) for key in keys}


@require_safe
def shared_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    if not (sheet := counters.of_party(viewer, path_to("set_shared", pk), with_stats=True)):
        raise Http404
    return render(request, "characters/shared.html", {"viewer": viewer, "sheet": sheet})


@signed_in_post
def set_shared(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_player(fetch.campaign(request.user, pk))
    values = _tapped(request.POST, viewer.campaign.sheet.shared)
    try:
        submit_action(request, viewer, tracks.set_shared, values)
    except Stale as refusal:
        messages.warning(request, wording(refusal))
    return HttpResponseRedirect(path_to("shared_sheet", pk))


@signed_in_post
def set_in_scene(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    sheet, whose = (
        fetch.as_player(viewer).campaign.sheet,
        sent.number(request.POST.get("whose", "")),
    )
    character = None if whose == PARTY else fetch.own_character(request.user, whose)[1]
    if character and character.campaign_id != scene.campaign_id:
        raise Http404
    values = _tapped(request.POST, sheet if character else sheet.shared)
    return submit_in_scene(request, viewer, scene, tracks.tap_in_scene, character, values)
