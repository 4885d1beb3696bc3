from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.forms import sent
from games.models import Handout
from games.views.respond import Call, Request, action_page, confirm_deletion, posted, signed_in_form
from games.views.writing import draft_name, drafted_page
from games.world.actions import handouts
from games.world.forms import GiveForm, HandoutForm
from games.world.presentation.handouts import handout_page


@require_safe
def page(request: HttpRequest, pk: UUID) -> HttpResponse:
    viewer, found = fetch.content(request.user, Handout, pk)
    context = {"viewer": viewer, "handout": handout_page(viewer, found)}
    return render(request, "world/handout.html", context)


def _handout_form(request: Request, viewer: Viewer, found: Handout, scene: Any) -> HttpResponse:
    initial = vars(found) | {"scene": scene}
    form = HandoutForm(posted(request), fetch.as_gm(viewer).campaign, initial=initial)
    return drafted_page(
        request,
        viewer,
        form,
        draft_name(request, "handout", found),
        lambda: (handouts.save_handout, found, form.cleaned_data),
        handouts.handout_facts(found),
        title=found.title or _("Prepare a handout"),
        intro=_("Those who have it will see the change, and be told.")
        if found.given
        else _("Players know nothing of it until you give it."),
    )


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    return _handout_form(request, viewer, Handout(), request.GET.get("scene"))


@signed_in_form
def edit(request: Request, pk: UUID) -> HttpResponse:
    viewer, found = fetch.content(request.user, Handout, pk)
    return _handout_form(request, viewer, found, found.scene_id)


@signed_in_form
def give(request: Request, pk: UUID) -> HttpResponse:
    viewer, found = fetch.content(request.user, Handout, pk)
    fetch.as_player(viewer)
    form = GiveForm(posted(request), viewer, found.scene_id)

    def save() -> Call:
        chosen = form.cleaned_data
        giving = handouts.Giving(frozenset(chosen["heroes"]), sent.flag(request.POST, "to_all"))
        return handouts.give_handout, found, chosen["scene"], giving

    return action_page(
        request,
        viewer,
        form,
        save,
        handouts.giving_facts(found),
        "world/give.html",
        title=found.title,
        intro=_("They keep it, and can pass it on. This cannot be undone."),
        submit=_("Give"),
        cancel=found.get_absolute_url(),
    )


@signed_in_form
def delete(request: Request, pk: UUID) -> HttpResponse:
    viewer, found = fetch.content(request.user, Handout, pk)
    intro = _("This cannot be undone.")
    return confirm_deletion(
        request, viewer, handouts.delete_handout, found, handouts.handout_facts(found), intro
    )
