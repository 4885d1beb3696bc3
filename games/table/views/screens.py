from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions.versions import version_of
from games.forms import sent
from games.forms.fields import wording
from games.models import Screen
from games.rules.refusal import Refusal
from games.table.actions import pairing, screens
from games.table.actions.screens import evening_facts, exhibit_facts
from games.table.presentation.screens import exhibit_preview, pinnable_scenes, screens_page
from games.table.queries import exhibit_of
from games.views.respond import (
    Request,
    form_page,
    next_page,
    posted,
    signed_in_form,
    signed_in_get,
    signed_in_post,
    submit_action,
    submit_and_answer,
)


@signed_in_get
def page(request: Request, pk: int) -> HttpResponse:
    return _page(request, pk)


def _page(request: Request, pk: int, pairing_error: str = "") -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    context = {
        "viewer": viewer,
        "page": screens_page(viewer, request.GET.get("find", "")),
        "version": version_of(evening_facts(viewer.campaign)),
        "pairing_error": pairing_error,
    }
    return render(request, "table/screens.html", context, status=422 if pairing_error else 200)


@signed_in_post
def new_screen(request: Request, pk: int) -> HttpResponse:
    return submit_and_answer(request, fetch.campaign(request.user, pk), screens.create_screen)


@signed_in_post
def pair(request: Request, pk: int) -> HttpResponse:
    code = pairing.read_code(sent.text(request.POST, "text"))
    viewer = fetch.campaign(request.user, pk)
    try:
        response = submit_and_answer(request, viewer, screens.pair_screen, code)
    except Refusal as refusal:
        return _page(request, pk, wording(refusal))
    messages.success(request, _("The screen is connected."))
    return response


@signed_in_post
def evening(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    pinned = sent.number(request.POST.get("scene", ""))
    scene = get_object_or_404(pinnable_scenes(viewer), pk=pinned) if pinned else None
    in_person = sent.flag(request.POST, "in_person")
    return submit_and_answer(request, viewer, screens.arrange_evening, scene, in_person)


@signed_in_post
def revoke(request: Request, pk: int) -> HttpResponse:
    viewer, screen = fetch.in_campaign(request.user, Screen, pk)
    return submit_and_answer(request, viewer, screens.revoke_screen, screen)


@signed_in_form
def put_on_table(request: Request, pk: int) -> HttpResponse:
    viewer, key = fetch.as_gm(fetch.campaign(request.user, pk)), request.GET.get("what", "board")
    if (exhibit := exhibit_of(viewer.campaign, key)) is None:
        raise Http404

    return form_page(
        request,
        forms.Form(posted(request)),
        lambda: next_page(request, submit_action(request, viewer, screens.put_on_table, key)),
        "table/put_on.html",
        exhibit_facts(exhibit),
        viewer=viewer,
        preview=exhibit_preview(viewer, exhibit),
        title=_("Put it on the table"),
        submit=_("Show it"),
    )


@signed_in_post
def clear(request: Request, pk: int) -> HttpResponse:
    return submit_and_answer(request, fetch.campaign(request.user, pk), screens.clear_table)
