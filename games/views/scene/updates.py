"""Answers htmx with the entries and regions that an open scene page does not have yet."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import reader_tag
from games.actions.change import Action
from games.forms import sent
from games.models import Scene
from games.presentation.scene.onward import next_move
from games.presentation.scene.page import (
    for_story_alone,
    moves_as_left,
    own_regions,
    panel_ids,
    shared_regions,
)
from games.presentation.scene.regions import count_digest, for_reader
from games.presentation.scene.timeline import timeline_html
from games.presentation.scene.typed import drafts
from games.queries import inbox, timeline
from games.views.respond import Call, Request, View, signed_in_post, submit_action


@dataclass(frozen=True)
class Position:
    """What an open scene page already shows, as it reports in the query string of every request."""

    since: int
    reader: str  # Identifies the user and role that the open page was rendered for.
    first: int | None
    after: int | None
    story: bool
    held: set[str]  # Hashes of the regions that the open page already shows.
    opened: list[str]  # The ids of the cards open on the page, the visible one first.
    wants_cards: bool

    @classmethod
    def of(cls, request: HttpRequest, since: int = 0) -> "Position":
        query = request.GET
        cursor = sent.optional_number(query.get("since"))
        return cls(
            since=since if cursor is None else cursor,
            reader=query.get("reader", ""),
            first=sent.optional_number(query.get("first")),
            after=sent.optional_number(query.get("after")),
            story="story" in query,
            held=set(query.getlist("held")),
            opened=[card for card in query.getlist("open") if card not in query.getlist("close")],
            wants_cards="open" in query or "close" in query,
        )


def _missing(request: HttpRequest, viewer: Viewer, scene: Scene, page: Position) -> HttpResponse:
    if page.reader and page.reader != reader_tag(viewer):
        # The reader's role has changed, and with it what they may see, so the page must reload.
        return HttpResponseClientRefresh()
    # The cursor is read before the entries, so it may repeat an entry but never skip one.
    cursor, last_tick = max(page.since, scene.last_public), viewer.campaign.last_tick
    changes = timeline.changes(viewer, scene, page.since, page.story, page.first, page.after)
    incomplete = len(changes) >= timeline.MOST_CHANGES
    if changes:
        cursor = changes[-1].changed if incomplete else max(cursor, changes[-1].changed)
        cursor = max(page.since, min(cursor, last_tick))
    regions = shared_regions(viewer.campaign, scene) | own_regions(viewer, scene)
    if page.story:
        regions = for_story_alone(regions)
    stale = {name: region for name, region in regions.items() if region.digest not in page.held}
    if page.wants_cards or "moves" in stale:
        saved = drafts(viewer, scene)
        stale["moves"] = moves_as_left(viewer, scene, regions["moves"], page.opened, saved)
    count = inbox.count(viewer.user_id) if viewer.user_id else 0
    holds_count = viewer.user_id is None or count_digest(count) in page.held
    if holds_count and not (changes or stale):
        return HttpResponse(status=204)
    panel, has_acted = panel_ids(), request.method == "POST"
    in_order = sorted(changes, key=lambda header: header.seq)
    context = {
        "entries": timeline_html(viewer, scene, in_order, page.story),
        "has_new_count": not holds_count,
        "next_move": next_move(viewer, scene) if count and has_acted else None,
        "cursor": cursor,
        "incomplete": incomplete,
        "count": count,
        "in_panel": [stale[name].element for name in panel if name in stale],
        "elsewhere": [region.element for name, region in stale.items() if name not in panel],
    }
    return HttpResponse(for_reader(request, render_to_string("scene/update.html", context)))


@require_safe
def update(request: HttpRequest, pk: int) -> HttpResponse:
    return _missing(request, *fetch.scene(request.user, pk), Position.of(request))


def submit_in_scene(
    request: Request, viewer: Viewer, scene: Scene, action: Action, *args: Any
) -> HttpResponse:
    """Runs the action for a form sent from a scene's page, and responds with the page's updates."""
    campaign = viewer.campaign
    before, state_before = campaign.last_tick, campaign.state_tick
    url = submit_action(request, viewer, action, scene, *args)
    if request.htmx and campaign.last_tick != before and campaign.state_tick == state_before:
        # Reuse the loaded viewer and scene if the request changed only entries and play state.
        return _missing(request, viewer, scene, Position.of(request, before))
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
    return _missing(request, viewer, scene, Position.of(request, since))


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
