from dataclasses import replace

from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access import fetch
from games.actions.drafts import card_id
from games.actions.scene import moves
from games.forms import sent
from games.presentation.scene.cards import filled, move_card
from games.presentation.scene.situation import named_in_play, public_conflict
from games.presentation.scene.typed import typed_values
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.frame.conflict import Start
from games.rules.frame.open_phase import Declare, SetTerms
from games.rules.refusal import Refusal
from games.rules.state import GM
from games.views.respond import Request, signed_in_get, signed_in_post
from games.views.scene.page import show_refusal
from games.views.scene.updates import submit_in_scene


@signed_in_post
def make(request: Request, pk: int, kind: str) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    move_types = engine.move_types(viewer.campaign.ruleset)
    if kind not in move_types:
        raise Http404
    data = request.POST.copy()
    if own_word := data.get("own_action", "").strip():
        data["action"] = own_word
    try:
        move = sent.move(move_types[kind], data)
        extras = moves.Extras(data.get("body", ""), sent.text(data, "scene_goal"))
        with_terms = "need" in data and viewer.campaign.rules.has_conflicts
        if kind == "start" and move.seat == GM and with_terms:
            terms = replace(sent.move(move_types[SetTerms.kind], data), moment="")
            return submit_in_scene(
                request, viewer, scene, moves.start_with_terms, move, terms, extras
            )
        narrates = move.takes_narration and extras.body.strip()
        action = moves.narrate_and_move if narrates else moves.make_move
        return submit_in_scene(request, viewer, scene, action, move, extras)
    except Refusal as refusal:
        return show_refusal(
            request, viewer, scene, card_id(kind, data.get("seat"), data.get("target_id")), refusal
        )


@signed_in_get
def plan_odds(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    snapshot, query = scene_snapshot(viewer.campaign, scene), request.GET
    seat, target_id = (sent.optional_number(query.get(name)) for name in ("seat", "target_id"))
    wanted = (seat, query.get("kind", Declare.kind), target_id or 0)
    option = next((o for o in snapshot.options if (o.seat, o.kind, o.target_id) == wanted), None)
    if option is None or not (viewer.is_gm or moves.holds_seat(viewer, snapshot, option.seat)):
        raise Http404
    card = filled(move_card(scene, snapshot, option), snapshot, typed_values(query), whole=True)
    context = {
        "card": card,
        "rules": viewer.campaign.rules,
        "conflict": public_conflict(snapshot),
        "characters": named_in_play(snapshot),
        "rules_url": viewer.campaign.rules_url,
    }
    rules = viewer.campaign.rules
    if option.kind == Start.kind and rules.has_conflicts:
        context |= {"values": card.values, "details": card.details}
        return render(request, rules.templates["terms_fields"], context)
    return render(request, rules.plan_templates, context)
