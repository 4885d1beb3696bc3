"""A scene's page, and the read marks and drafts that it saves."""

import re

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import personal
from games.actions.posts import may_post
from games.actions.versions import Stale
from games.forms import sent
from games.forms.fields import wording
from games.models import Scene
from games.presentation.entries import entries_html
from games.presentation.moves import moves
from games.presentation.regions import for_reader
from games.presentation.scene import scene_page
from games.presentation.typed import TypedForm, typed_values
from games.queries import timeline
from games.queries.snapshot import scene_snapshot
from games.rules.refusal import Refusal
from games.views.respond import Request, signed_in_post


@require_safe
def page(request: HttpRequest, pk: int, seq: int | None = None) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    if seq is not None:
        fetch.entry(viewer, scene, seq)
    return show(request, viewer, scene, start=seq or sent.optional_number(request.GET.get("from")))


def show(
    request: HttpRequest,
    viewer: Viewer,
    scene: Scene,
    start: int | None = None,
    typed_form: TypedForm | None = None,
) -> HttpResponse:
    story, before = "story" in request.GET, sent.optional_number(request.GET.get("before"))
    read = timeline.read_up_to(viewer, scene)
    window = (
        timeline.starting(viewer, scene, start, story)
        if start
        else timeline.ending(viewer, scene, before, story)
    )
    first_unread = None
    if read and window.headers and not (start or before or typed_form or "newest" in request.GET):
        window, first_unread = _from_first_unread(viewer, scene, window, read, story)
    headers = window.headers
    if viewer.member and headers and headers[-1].seq > (read or 0) and request.method == "GET":
        personal.try_to_mark_read(viewer, scene, headers[-1].seq)
    page = scene_page(
        viewer, scene, window, story, first_unread, request.GET.getlist("open"), typed_form
    )
    context = {
        "viewer": viewer,
        "page": page,
        "entries": for_reader(request, entries_html(viewer, headers)),
        "regions": {name: for_reader(request, r.element) for name, r in page.regions.items()},
    }
    refused = typed_form and typed_form.error
    return render(request, "scene/page.html", context, status=422 if refused else 200)


def _from_first_unread(
    viewer: Viewer, scene: Scene, window: timeline.Window, read: int, story: bool
) -> tuple[timeline.Window, int | None]:
    unread = window.headers
    if window.has_earlier and read < window.headers[0].seq:
        unread = timeline.first_by_others(viewer, scene, read)
    first = next((s.seq for s in unread if s.seq > read and s.author_id != viewer.user_id), None)
    if first and first < window.headers[0].seq:
        window = timeline.starting(viewer, scene, first, story)
    return window, first


def _has_form(viewer: Viewer, scene: Scene, form: str) -> bool:
    if form == "post":
        return may_post(viewer, scene)
    cards = moves(viewer, scene, scene_snapshot(viewer.campaign, scene), [form]).cards
    return any(card.id == form for card in cards)


def show_refusal(
    request: Request, viewer: Viewer, scene: Scene, form: str, refusal: Refusal
) -> HttpResponse:
    """Without JavaScript, the scene comes back with the form as typed, if it is still open."""
    if request.htmx or refusal.code == "forbidden":
        raise refusal
    viewer, scene = fetch.scene(request.user, scene.pk)
    current = refusal.current if isinstance(refusal, Stale) else {}
    typed_form = TypedForm(form, {**typed_values(request.POST), **current}, wording(refusal))
    if not _has_form(viewer, scene, form):
        raise refusal
    return show(request, viewer, scene, typed_form=typed_form)


@signed_in_post
def mark_read(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    entry = fetch.entry(
        fetch.as_insider(viewer), scene, sent.optional_number(request.POST.get("seq")) or 0
    )
    personal.try_to_mark_read(viewer, scene, entry.seq)
    return HttpResponse(status=204)


@signed_in_post
def save_draft(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    fetch.as_insider(viewer)
    form = request.POST.get("draft", "")
    if not re.fullmatch(r"post|[a-z_]{1,20}-[0-9a-f-]{1,36}", form):
        raise sent.malformed()
    fields = {
        name: values
        for name, values in request.POST.lists()
        if name not in (*sent.PLUMBING, "draft")
    }
    try:
        saved = personal.save_draft(
            viewer, scene, form, sent.idempotency_key(request.POST).key, fields
        )
    except OperationalError:
        return HttpResponse(status=503)  # The draft stays on its device.
    return HttpResponse(status=204 if saved else 410)
