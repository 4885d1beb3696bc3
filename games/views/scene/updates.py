"""Answers htmx with the entries and regions that an open scene page does not have yet."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from games.access import fetch
from games.access.viewer import Viewer
from games.actions.change import Action
from games.forms import sent
from games.models import Scene
from games.presentation.scene.onward import next_move
from games.presentation.scene.page import (
    shared_regions,
)
from games.presentation.scene.regions import for_reader
from games.presentation.scene.timeline import timeline_html
from games.presentation.scene.typed import drafts
from games.presentation.scene.update import Position, update_for
from games.queries import inbox, timeline
from games.views.respond import Call, Request, View, signed_in_post, submit_action


def _missing(request: HttpRequest, viewer: Viewer, scene: Scene, since: int = 0) -> HttpResponse:
    page, user = Position.of(request.GET, since), viewer.user_id
    if page.was_drawn_for_another(viewer):
        return HttpResponseClientRefresh()
    found = update_for(
        viewer,
        scene,
        page,
        shared=shared_regions(viewer.campaign, scene),
        waiting=inbox.counts_by_scene([user])[user] if user else Counter(),
        drafts=lambda: drafts(viewer, scene),
    )
    if found is None:
        return HttpResponse(status=204)
    leads_on = request.method == "POST" and found.waiting.keys() - {scene.pk}
    html = found.html(next_move(viewer, scene) if leads_on else None)
    return HttpResponse(for_reader(request, html))


@require_safe
def update(request: HttpRequest, pk: int) -> HttpResponse:
    return _missing(request, *fetch.scene(request.user, pk))


def submit_in_scene(
    request: Request, viewer: Viewer, scene: Scene, action: Action, *args: Any
) -> HttpResponse:
    """Runs the action for a form sent from a scene's page, and responds with the page's updates."""
    campaign = viewer.campaign
    before, state_before = campaign.last_tick, campaign.state_tick
    url = submit_action(request, viewer, action, scene, *args)
    if request.htmx and campaign.last_tick != before and campaign.state_tick == state_before:
        # Reuse the loaded viewer and scene if the request changed only entries and play state.
        return _missing(request, viewer, scene, before)
    return answer_in_scene(request, viewer, scene, url, before)


def scene_form(read: Callable[[Request, Viewer], Call]) -> View:

    @wraps(read)
    def view(request: Request, pk: int) -> HttpResponse:
        viewer, scene = fetch.scene(request.user, pk)
        return submit_in_scene(request, viewer, scene, *read(request, viewer))

    return signed_in_post(view)


def answer_in_scene(
    request: Request, viewer: Viewer, scene: Scene, url: str, since: int
) -> HttpResponse:
    if not request.htmx:
        # Scenes open at the first unread post, so add `?newest` to show the post just sent.
        home = scene.get_absolute_url()
        behind = timeline.first_by_others(viewer, scene, timeline.read_up_to(viewer, scene) or 0)
        return HttpResponseRedirect(url.replace(f"{home}#", f"{home}?newest#") if behind else url)
    try:
        viewer, scene = fetch.scene(request.user, scene.pk)
    except Http404:
        return HttpResponseClientRefresh()
    return _missing(request, viewer, scene, since)


@require_safe
def earlier(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    story = "story" in request.GET
    window = timeline.ending(viewer, scene, sent.optional_number(request.GET.get("before")), story)
    entries = timeline_html(
        viewer, scene, window.headers, story, timeline.read_up_to(viewer, scene)
    )
    context = {
        "scene_id": scene.pk,
        "first": window.first,
        "story": story,
        "entries": for_reader(request, entries),
    }
    return render(request, "scene/earlier_page.html", context)
