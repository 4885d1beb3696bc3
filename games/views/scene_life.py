"""Applying for, editing, deciding on and closing scenes."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import deadlines, scenes
from games.forms import sent
from games.forms.campaigns import DeadlineForm
from games.forms.scenes import CloseForm, SceneForm
from games.models import Character
from games.queries.clues import unfound_key_clues
from games.queries.standing import standing
from games.views.respond import Request, act, button, editing, form_page, posted, run


def named_character(request: Request, viewer: Viewer) -> Character:
    visible = viewer.campaign.characters.filter(is_npc=False)
    return get_object_or_404(visible, pk=sent.number(request.POST.get("character", "")))


@editing
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    if not viewer.may_play:
        raise Http404
    form = SceneForm(posted(request), request.FILES or None, viewer)
    return form_page(
        request,
        form,
        lambda: run(
            request,
            viewer,
            scenes.create_scene,
            form.plan(),
            form.cleaned_data.get("as_draft", False),
        ),
        viewer=viewer,
        title=_("New scene") if viewer.is_gm else _("Apply for a scene"),
        submit=_("Create the scene") if viewer.is_gm else _("Send to the GM"),
        intro=""
        if viewer.is_gm
        else _("Say what you would like to play. You and the GM can discuss it before it begins."),
    )


@editing
def edit(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    if not scenes.may_edit(viewer, scene):
        raise Http404
    form = SceneForm(posted(request), request.FILES or None, viewer, scene)
    return form_page(
        request,
        form,
        lambda: run(request, viewer, scenes.edit_scene, scene, form.plan()),
        viewer=viewer,
        title=scene.title,
        submit=_("Save") if viewer.is_gm else _("Send to the GM"),
    )


@button
def decide(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    match request.POST.get("verdict"):
        case "open":
            return act(request, viewer, scenes.open_scene, scene)
        case "reopen":
            return act(request, viewer, scenes.reopen_scene, scene)
        case "return" | "reject" as verdict:
            return act(request, viewer, scenes.refuse_application, scene, verdict == "reject")
    raise sent.malformed()


@editing
def close(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    form, clues = CloseForm(posted(request)), unfound_key_clues(scene)
    if not clues:
        del form.fields["despite_clues"]
    now = standing(viewer.campaign, scene)
    if owing := dict.fromkeys(seat for debt in now.play.debts for seat in debt.seats):
        names = ", ".join(str(now.roster.characters.get(seat, _("The GM"))) for seat in owing)
        form.fields["waive"].help_text = _(
            "Yet to narrate: %(names)s. Wait for them, or tick this."
        ) % {"names": names}
    else:
        del form.fields["waive"]
    return form_page(
        request,
        form,
        lambda: run(
            request,
            viewer,
            scenes.close_scene,
            scene,
            form.cleaned_data.get("waive"),
            form.cleaned_data.get("despite_clues"),
        ),
        "scene/close.html",
        viewer=fetch.as_gm(viewer),
        clues=clues,
        title=_("Close “%(title)s”") % {"title": scene},
        submit=_("Close the scene"),
        intro=_("Wounds that are due to heal will heal, and those out of action recover.")
        if viewer.campaign.rules.sheet.has_wounds
        else "",
    )


@button
def ask_to_move(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    return act(request, viewer, scenes.ask_to_move, scene, named_character(request, viewer))


@button
def answer_move(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    return act(
        request,
        viewer,
        scenes.answer_move,
        scene,
        named_character(request, viewer),
        sent.decision(request.POST),
    )


@button
def remind(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    return act(request, viewer, deadlines.remind, scene)


@editing
def extend(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    form = DeadlineForm(posted(request))
    return form_page(
        request,
        form,
        lambda: run(request, viewer, deadlines.extend, scene, form.cleaned_data["until"]),
        viewer=fetch.as_gm(viewer),
        title=_("Extend the deadline"),
        intro=_("It applies to everyone who is awaited in this scene."),
    )
