from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access import fetch
from games.actions.scene import moves
from games.forms import sent
from games.presentation.scene.regions import fields_of
from games.rules import engine
from games.table.presentation.remote import remote
from games.views.respond import Request, signed_in_get, signed_in_post, submit_and_answer


@signed_in_get
def page(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    shown = remote(fetch.as_gm(viewer), scene)
    context = {"viewer": viewer, "remote": shown, **fields_of(shown.situation)}
    template = "table/remote/panel.html" if request.htmx else "table/remote/page.html"
    return render(request, template, context)


@signed_in_post
def tap(request: Request, pk: int, kind: str) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    if (move_type := engine.move_types(viewer.campaign.ruleset).get(kind)) is None:
        raise Http404
    move = sent.move(move_type, request.POST)
    extras = moves.Extras(scene_goal=sent.text(request.POST, "scene_goal"))
    return submit_and_answer(request, viewer, moves.tap, scene, move, extras)
