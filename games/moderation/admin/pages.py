from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions import deadlines
from games.forms.fields import wording
from games.moderation.presentation.game_health import one_game
from games.moderation.queries import campaigns_run_by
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
