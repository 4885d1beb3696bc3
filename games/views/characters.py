from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import characters, ready_heroes, tracks
from games.actions.versions import Stale, version_of
from games.forms import sent
from games.forms.characters import TracksForm
from games.forms.fields import wording
from games.models import Character
from games.presentation.biography import biography
from games.presentation.links import link_to
from games.presentation.resent import resent
from games.presentation.sheets import sheet_page
from games.queries import inbox
from games.rules.names import without_controls
from games.rules.refusal import Refusal
from games.views.respond import (
    Request,
    answer_form,
    confirm_action,
    signed_in_form,
    signed_in_post,
    submit_action,
    submit_and_answer,
)


@require_safe
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    return _show(request, *fetch.character(request.user, pk))


@require_safe
def story(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    shown = biography(viewer, character, request.GET.get("page"))
    context = {"viewer": viewer, "sheet": link_to(character), "biography": shown}
    return render(request, "characters/story.html", context)


def _tracks_form(viewer: Viewer, character: Character, data: Any = None) -> TracksForm:
    return TracksForm(data, map(character.track, tracks.tracks_open_to(viewer, character)))


def _show(
    request: HttpRequest,
    viewer: Viewer,
    character: Character,
    error: str = "",
    tracks_form: TracksForm | None = None,
    tracks_version: str | None = None,
) -> HttpResponse:
    if tracks_version is None:
        tracks_version = version_of(tracks.tracks_facts(character))
    context = {
        "viewer": viewer,
        "sheet": sheet_page(viewer, character),
        "tracks_form": tracks_form or _tracks_form(viewer, character),
        "tracks_version": tracks_version,
        "resent": resent(character) if viewer.is_gm else None,
        "error": error,
        "reason": request.POST.get("reason", ""),
    }
    status = 422 if error or tracks_form else 200
    return render(request, "characters/sheet.html", context, status=status)


@signed_in_post
def set_tracks(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.own_character(request.user, pk)
    form, version = _tracks_form(viewer, character, request.POST), request.POST.get("version", "")
    if not form.is_valid():
        return _show(request, viewer, character, "", form, version)
    try:
        url = submit_action(request, viewer, tracks.set_tracks, character, form.values())
    except Refusal as refusal:
        version = refusal.version if isinstance(refusal, Stale) else version
        return _show(request, *fetch.character(request.user, pk), wording(refusal), form, version)
    return HttpResponseRedirect(url)


@signed_in_form
def delete(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.own_character(request.user, pk)
    return confirm_action(
        request,
        viewer,
        characters.delete_character,
        character,
        facts=characters.sheet_facts(character),
        title=_("Delete “%(name)s”?") % {"name": character.name},
        cancel=character.get_absolute_url(),
        intro=_("This cannot be undone."),
        submit=_("Delete the character"),
    )


@signed_in_post
def create_npc(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    name, _comma, appearance = sent.text(request.POST, "text", required=True).partition(",")
    if not 0 < len(name := without_controls(name)) <= 80:
        raise Refusal("bad_name", gettext_noop("Begin with a name of up to 80 characters."))
    return submit_and_answer(
        request,
        viewer,
        characters.create_npc,
        name,
        appearance.strip(),
        sent.flag(request.POST, "hidden"),
    )


@signed_in_post
def pick(request: Request, pk: int) -> HttpResponse:
    viewer, ready = fetch.character(request.user, pk)
    try:
        return HttpResponseRedirect(submit_action(request, viewer, ready_heroes.pick, ready))
    except Refusal as refusal:
        if refusal.code not in ("taken", "has_hero"):
            raise
        messages.warning(request, wording(refusal))
        return HttpResponseRedirect(reverse("cast", args=[viewer.campaign.pk]))


@signed_in_post
def decide(request: Request, pk: int) -> HttpResponse:
    try:
        viewer, character = fetch.character(request.user, pk)
    except Http404:
        messages.warning(request, _("That sheet has been deleted or taken back meanwhile."))
        return answer_form(request, reverse("inbox"))
    try:
        url = submit_action(
            request, viewer, characters.decide_sheet, character, sent.decision(request.POST)
        )
    except Stale as refusal:
        return _show(request, *fetch.character(request.user, pk), wording(refusal))
    if sent.decision(request.POST):
        messages.success(request, _("%(name)s is approved.") % {"name": character.name})
    return answer_form(request, reverse("inbox") if inbox.count(request.user.pk) else url)
