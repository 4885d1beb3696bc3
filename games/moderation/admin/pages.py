from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions import copies, deadlines
from games.forms import sent
from games.forms.fields import wording
from games.moderation.actions import owners
from games.moderation.presentation.game_health import one_game
from games.moderation.presentation.site_state import site_state
from games.moderation.queries import campaigns_run_by
from games.notice_channels.registry import CHANNELS
from games.rules.refusal import Refusal
from games.views.respond import Request, next_page, submit_action


def game(request: Request, pk: int) -> dict[str, Any]:
    campaign = get_object_or_404(campaigns_run_by(request.user.pk), pk=pk)
    health, pager = one_game(request.user.pk, campaign, request.GET.get("page"))
    return {"title": _("The health of a game"), "game": health, "pager": pager}


def nudge(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    try:
        submit_action(request, fetch.as_gm(viewer), deadlines.remind, scene)
        messages.success(request, _("Those awaited in “%(scene)s” are nudged.") % {"scene": scene})
    except Refusal as refusal:
        messages.warning(request, wording(refusal))
    return redirect(next_page(request, reverse("admin:index")))


def _require_owner(request: Request) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied


def site(request: Request) -> dict[str, Any]:
    _require_owner(request)
    return {"title": _("Site"), "state": site_state(request.user, request.GET.get("page"))}


def send_test(request: Request) -> HttpResponse:
    _require_owner(request)
    if (channel := CHANNELS.get(request.POST.get("channel", ""))) is None:
        raise sent.malformed()
    try:
        owners.send_test(request.user, channel)
        messages.success(
            request, _("The test is in the queue. Reload this page to see how it went.")
        )
    except Refusal as refusal:
        messages.warning(request, wording(refusal))
    return redirect("admin:site")


def mark_real(request: Request) -> HttpResponse:
    _require_owner(request)
    if request.POST.get("real") != "yes":
        raise sent.malformed()
    copies.mark_real()
    messages.success(request, _("This is now the real site, and sends notices."))
    return redirect("admin:site")
