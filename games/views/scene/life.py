from django.db.models import Min
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import deadlines
from games.actions.scene import casting, closing, scenes
from games.forms import sent
from games.forms.campaigns import DeadlineForm
from games.forms.fields import unticked
from games.forms.scenes import SceneForm
from games.models import Character, Scene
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
from games.views.scene.updates import scene_form
from games.views.writing import draft_name, drafted_page


def named_character(request: Request, viewer: Viewer) -> Character:
    visible = viewer.campaign.characters.filter(is_npc=False)
    return get_object_or_404(visible, pk=sent.number(request.POST.get("character", "")))


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_player(fetch.campaign(request.user, pk))
    mine = list(viewer.campaign.characters.filter(player=request.user))
    if request.method != "POST" and not (viewer.is_gm or any(c.in_play for c in mine)):
        waiting = [character for character in mine if not character.accepted]
        return render(request, "scene/too_early.html", {"viewer": viewer, "sheets": waiting})
    form = SceneForm(posted(request), request.FILES or None, viewer)
    return drafted_page(
        request,
        viewer,
        form,
        draft_name(request, "scene"),
        lambda: (scenes.create_scene, form.plan(), form.cleaned_data.get("as_draft", False)),
        template="scene/edit.html",
        title=_("New scene") if viewer.is_gm else _("Apply for a scene"),
        submit=_("Create the scene") if viewer.is_gm else _("Send to the GM"),
        intro=""
        if viewer.is_gm
        else _("Say what you would like to play. You and the GM can discuss it before it begins."),
    )


@signed_in_form
def edit(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    # A player may submit edits to a scene they proposed just after the GM ruled on it. Let that
    # through to be refused with a reason, as a 404 would lose what they typed.
    late = request.method == "POST" and viewer.owns(scene.applicant_id)
    if not (scenes.may_edit(viewer, scene) or late):
        raise Http404
    form = SceneForm(posted(request), request.FILES or None, viewer, scene)
    return drafted_page(
        request,
        viewer,
        form,
        draft_name(request, "scene", scene),
        lambda: (scenes.edit_scene, scene, form.plan()),
        scenes.scene_form_facts(scene),
        "scene/edit.html",
        title=scene.title,
        submit=_("Save") if viewer.is_gm else _("Send to the GM"),
        verdict=_reason_for_returning(scene),
    )


def _reason_for_returning(scene: Scene) -> str:
    if scene.status != Scene.Status.RETURNED:
        return ""
    returned = scene.entries.filter(data__event="returned").order_by("seq").last()
    return returned.data["text"] if returned else ""


@signed_in_form
def withdraw(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    if not viewer.owns(scene.applicant_id):
        raise Http404
    return confirm_action(
        request,
        viewer,
        scenes.withdraw_application,
        scene,
        title=_("Withdraw the application “%(title)s”?") % {"title": scene.title},
        cancel=scene.get_absolute_url(),
        intro=_("Its discussion stays, but takes no more posts. You can apply anew."),
        submit=_("Withdraw the application"),
    )


@scene_form
def decide(request: Request, viewer: Viewer) -> Call:
    match request.POST.get("verdict"):
        case "open":
            return (scenes.open_scene,)
        case "reopen":
            return (closing.reopen_scene,)
        case "claim" | "unclaim" as verdict:
            return scenes.claim, verdict == "claim"
        case "return" | "reject" as verdict:
            return scenes.refuse_application, verdict == "reject"
    raise sent.malformed()


@signed_in_post
def move_draft(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    up = sent.decision(request.POST, "up")
    return submit_and_answer(request, viewer, scenes.move_draft, scene, up)


@signed_in_post
def move_in_story(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    up = sent.decision(request.POST, "up")
    return submit_and_answer(request, viewer, scenes.move_in_story, scene, up)


@scene_form
def ask_to_move(request: Request, viewer: Viewer) -> Call:
    return casting.ask_to_move, named_character(request, viewer)


@scene_form
def answer_move(request: Request, viewer: Viewer) -> Call:
    return casting.answer_move, named_character(request, viewer), sent.decision(request.POST)


@scene_form
def remind(request: Request, viewer: Viewer) -> Call:
    return (deadlines.remind,)


@signed_in_form
def extend(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    form = DeadlineForm(posted(request), deadlines.absentees(fetch.as_gm(viewer).campaign, scene))

    due = scene.waits.aggregate(due=Min("due"))["due"]
    if due:
        form.fields["until"].help_text = _(
            "In your own time zone. The nearest deadline is now %(time)s."
        ) % {"time": date_format(timezone.localtime(due), "j E, H:i")}

    def save() -> Call:
        until, recall = form.cleaned_data["until"], form.cleaned_data.get("recall", ())
        return deadlines.extend, scene, until, recall, unticked(form, "recall")

    return action_page(
        request,
        viewer,
        form,
        save,
        title=_("Extend the deadline"),
        intro=_("Nobody in this scene will be late before then."),
    )
