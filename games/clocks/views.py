from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import visible_clocks
from games.clocks import actions
from games.clocks.forms import ClockForm
from games.forms import sent
from games.models import ProgressClock, Scene
from games.views.respond import (
    Call,
    Request,
    action_page,
    confirm_action,
    posted,
    signed_in_form,
    signed_in_post,
    submit_and_answer,
)
from games.views.scene.updates import submit_in_scene


def _fetch(request: Request, pk: int, clock_id: UUID) -> tuple[Viewer, Scene, ProgressClock]:
    viewer, scene = fetch.scene(request.user, pk)
    return viewer, scene, get_object_or_404(visible_clocks(fetch.as_gm(viewer), scene), pk=clock_id)


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    fetch.as_gm(viewer)
    form = ClockForm(posted(request), scene)

    def start() -> Call:
        everywhere = form.cleaned_data.pop("everywhere", False)
        return actions.start_clock, scene, form.cleaned_data, everywhere

    return action_page(
        request,
        viewer,
        form,
        start,
        title=_("Set a clock"),
        intro=_("A danger or a goal that draws nearer, a segment at a time."),
        cancel=scene.get_absolute_url(),
    )


@signed_in_post
def tick(request: Request, pk: int, clock_id: UUID) -> HttpResponse:
    viewer, scene, clock = _fetch(request, pk, clock_id)
    args = (clock, sent.decision(request.POST, "forward"))
    if "next" not in request.POST:
        return submit_in_scene(request, viewer, scene, actions.tick_clock, *args)
    return submit_and_answer(request, viewer, actions.tick_clock, scene, *args)


@signed_in_form
def edit(request: Request, pk: int, clock_id: UUID) -> HttpResponse:
    viewer, scene, clock = _fetch(request, pk, clock_id)
    form = ClockForm(posted(request), scene, clock)
    return action_page(
        request,
        viewer,
        form,
        lambda: (actions.edit_clock, scene, clock, form.cleaned_data),
        actions.clock_facts(clock),
        "clocks/edit.html",
        title=clock.name,
        cancel=scene.get_absolute_url(),
        remove_url=reverse("remove_clock", args=[pk, clock_id]),
    )


@signed_in_form
def remove(request: Request, pk: int, clock_id: UUID) -> HttpResponse:
    viewer, scene, clock = _fetch(request, pk, clock_id)
    return confirm_action(
        request,
        viewer,
        actions.remove_clock,
        scene,
        clock,
        facts=actions.clock_facts(clock),
        title=_("Put “%(name)s” away?") % {"name": clock.name},
        intro=_("Its ticks stay in the story."),
        submit=_("Put the clock away"),
        cancel=scene.get_absolute_url(),
    )
