from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import clues
from games.actions.change import already_decided, earlier_result
from games.actions.scene import spots
from games.forms import pickers, sent
from games.forms.scenes import ClueForm
from games.models import Clue, Scene
from games.presentation.clues import case_board, clue_grid
from games.templatetags.openphase import unmarked
from games.views.respond import (
    Call,
    Request,
    answer_form,
    confirm_action,
    posted,
    signed_in_form,
    signed_in_get,
    signed_in_post,
    submit_action,
)
from games.views.scene.life import named_character
from games.views.scene.updates import answer_in_scene, scene_form, submit_in_scene
from games.views.writing import draft_name, drafted_page


@require_safe
def board(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    query = request.GET
    arc = sent.optional_number(query.get("arc"))
    shown = case_board(viewer, arc, query.get("page"), query.get("notes_page"))
    return render(request, "clues/board.html", {"viewer": viewer, "board": shown})


@signed_in_get
def grid(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    query = request.GET
    arc = sent.optional_number(query.get("arc"))
    shown = clue_grid(viewer, arc, query.get("page"), query.get("find", ""))
    return render(request, "clues/grid.html", {"viewer": viewer, "grid": shown})


def _clue_form(
    request: Request, viewer: Viewer, clue: Clue, initial: dict[str, Any]
) -> HttpResponse:
    form = ClueForm(posted(request), initial=initial)
    scenes = viewer.campaign.scenes.exclude(status__in=(Scene.Status.TALK, Scene.Status.REJECTED))
    pickers.offer(form, "scene", scenes.defer("play").order_by("-pk"), "title")
    found_by, examples = form.fields["found_by"], ", ".join(viewer.campaign.knowledge_list)
    found_by.help_text = f"{found_by.help_text} {_('For example')}: {examples}"
    return drafted_page(
        request,
        fetch.as_gm(viewer),
        form,
        draft_name(request, "clue", clue),
        lambda: (clues.save_clue, clue, form.cleaned_data),
        clues.clue_facts(clue),
        "clues/edit.html",
        title=_("Edit the clue") if clue.text else _("Prepare a clue"),
        knowledge=viewer.campaign.knowledge_list,
        deletable_id=clue.pk if clue.text and not clue.found else None,
    )


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    return _clue_form(
        request, fetch.campaign(request.user, pk), Clue(), {"scene": request.GET.get("scene")}
    )


@signed_in_form
def edit(request: Request, pk: UUID) -> HttpResponse:
    viewer, clue = fetch.content(request.user, Clue, pk)
    return _clue_form(request, viewer, clue, forms.model_to_dict(clue))


@signed_in_form
def delete(request: Request, pk: UUID) -> HttpResponse:
    viewer, clue = fetch.content(request.user, Clue, pk)
    return confirm_action(
        request,
        fetch.as_gm(viewer),
        clues.delete_clue,
        clue,
        facts=clues.clue_facts(clue),
        title=_("Delete the clue"),
        intro=unmarked(clue.text),
        submit=_("Delete"),
    )


@signed_in_post
def share(request: Request, pk: UUID) -> HttpResponse:
    viewer, clue = fetch.content(request.user, Clue, pk)
    url = submit_action(request, viewer, clues.share_clue, clue)
    return answer_form(
        request, f"{clue.scene.get_absolute_url()}#now" if "in_scene" in request.POST else url
    )


@signed_in_post
def give(request: Request, pk: UUID) -> HttpResponse:
    viewer, clue = fetch.content(request.user, Clue, pk)
    if sent.flag(request.POST, "to_all"):
        submit_action(request, fetch.as_gm(viewer), clues.share_clue, clue)
    else:
        submit_action(request, viewer, clues.give_clue, clue, sent.numbers(request.POST, "heroes"))
    return answer_form(request, f"{clue.scene.get_absolute_url()}?newest#end")


@scene_form
def examine(request: Request, viewer: Viewer) -> Call:
    character = named_character(request, viewer)
    field, spot, text = (sent.text(request.POST, name) for name in ("field", "spot", "text"))
    return clues.examine, character, field, spot, text


@scene_form
def open_spot(request: Request, viewer: Viewer) -> Call:
    return spots.open_spot, sent.text(request.POST, "spot", required=True)


@scene_form
def change_spot(request: Request, viewer: Viewer) -> Call:
    spot = sent.text(request.POST, "spot", required=True)
    if sent.flag(request.POST, "close"):
        return spots.close_spot, spot
    return spots.rename_spot, spot, sent.text(request.POST, "name", required=True)


@signed_in_post
def answer(request: Request, pk: int, inquiry: UUID) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    fetch.as_gm(viewer)
    asked, data = scene.inquiries.filter(pk=inquiry).first(), request.POST
    if asked is None:
        if earlier := earlier_result(request.user, sent.idempotency_key(data)):
            return answer_in_scene(request, viewer, scene, earlier, viewer.campaign.last_tick)
        raise already_decided()
    text, as_clue, given = "", False, []
    if sent.decision(data):
        text = sent.text(data, "text", required="give" not in data)
        as_clue, given = sent.flag(data, "as_clue"), data.getlist("give")
    return submit_in_scene(
        request, viewer, scene, clues.answer_inquiry, asked, text, as_clue, given
    )
