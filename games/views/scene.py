"""A scene's page, and the small requests that keep it current."""

import re
from typing import Any

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import personal
from games.actions.versions import Stale
from games.forms import sent
from games.forms.fields import wording
from games.models import Scene
from games.queries import timeline
from games.rules.refusal import Refusal
from games.views.entries import entries_html
from games.views.panel import TypedForm, panel, typed_values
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
    context = {
        **panel(viewer, scene, request.GET.getlist("open"), typed_form),
        "window": window,
        "story": story,
        "first_unread": first_unread,
        "first": headers[0].seq if headers else 0,
        "after": headers[-1].seq + 1 if headers else 0,
        "cursor": max((header.changed for header in headers), default=0),
        "entries": entries_html(viewer, headers),
    }
    return render(
        request, "scene/page.html", context, status=422 if typed_form and typed_form.error else 200
    )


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


def show_refusal(
    request: HttpRequest, viewer: Viewer, scene: Scene, form: str, refusal: Refusal
) -> HttpResponse:
    """Without JavaScript, the scene comes back with the form as typed, if it is still open."""
    if request.headers.get("HX-Request") or refusal.code == "forbidden":
        raise refusal
    viewer, scene = fetch.scene(request.user, scene.pk)
    current = refusal.current if isinstance(refusal, Stale) else {}
    typed_form = TypedForm(form, {**typed_values(request.POST), **current}, wording(refusal))
    beside = panel(viewer, scene, typed_form=typed_form)
    if not (
        beside["composer"] if form == "post" else any(card.id == form for card in beside["cards"])
    ):
        raise refusal
    return show(request, viewer, scene, typed_form=typed_form)


@require_safe
def update(request: HttpRequest, pk: int) -> HttpResponse:
    """What changed since the page's cursor, and everything beside the timeline as it now is."""
    viewer, scene = fetch.scene(request.user, pk)
    since, first, after = (
        sent.optional_number(request.GET.get(name)) for name in ("since", "first", "after")
    )
    changes = timeline.changes(viewer, scene, since or 0, "story" in request.GET, first, after)
    context: dict[str, Any] = {
        **panel(viewer, scene, request.GET.getlist("open")),
        "entries": entries_html(viewer, sorted(changes, key=lambda header: header.seq)),
        "cursor": changes[-1].changed if changes else since or 0,
        "story": "story" in request.GET,
        "incomplete": len(changes) == timeline.MOST_CHANGES,
    }
    return render(request, "scene/update.html", context)


@require_safe
def earlier(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    story = "story" in request.GET
    window = timeline.ending(viewer, scene, sent.optional_number(request.GET.get("before")), story)
    context = {
        "scene": scene,
        "window": window,
        "story": story,
        "entries": entries_html(viewer, window.headers),
        "first": window.headers[0].seq if window.headers else 0,
    }
    return render(request, "scene/earlier_page.html", context)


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
