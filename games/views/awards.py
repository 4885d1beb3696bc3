from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import advances, awards, conditions
from games.actions.change import already_decided
from games.forms import sent
from games.forms.awards import AdvanceForm, GrantForm
from games.forms.campaigns import HandOverForm
from games.models import Advance, Character, Stake
from games.views.respond import (
    Call,
    Request,
    action_page,
    posted,
    signed_in_form,
    signed_in_post,
    submit_and_answer,
)


def _names(viewer: Viewer, character: Character) -> list[str]:
    held = (character.skills, character.knowledge, character.talents, character.possessions)
    names = [row.name for rows in held for row in rows.all()]
    return list(
        dict.fromkeys([*names, *viewer.campaign.skill_list, *viewer.campaign.knowledge_list])
    )


def _hero_for_gm(request: Request, pk: int) -> tuple[Viewer, Character]:
    viewer, character = fetch.character(request.user, pk)
    if character.is_npc:
        raise Http404
    return fetch.as_gm(viewer), character


@signed_in_form
def grant(request: Request, pk: int) -> HttpResponse:
    viewer, character = _hero_for_gm(request, pk)
    form = GrantForm(posted(request), campaign=viewer.campaign)
    return action_page(
        request,
        viewer,
        form,
        lambda: (awards.grant, character, form.award(Stake)),
        awards.holdings_facts(character),
        "characters/award.html",
        names=_names(viewer, character),
        title=character.name,
        intro=_("Grant something, or take it back. It goes on the sheet's record."),
        submit=_("Change the sheet"),
        cancel=character.get_absolute_url(),
    )


@signed_in_form
def ask_for_advance(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    if not viewer.owns(character.player_id):
        raise Http404
    form = AdvanceForm(posted(request), viewer, character)

    def ask() -> Call:
        advance = form.award(Advance, message=form.cleaned_data["message"])
        return advances.ask_for_advance, character, advance, form.cleaned_data["scenes"]

    return action_page(
        request,
        viewer,
        form,
        ask,
        template="characters/award.html",
        names=_names(viewer, character),
        title=_("Ask for an advance"),
        intro=_("Say what %(name)s has learned or won, and where. The GM decides.")
        % {"name": character.name},
        submit=_("Send to the GM"),
        cancel=character.get_absolute_url(),
    )


@signed_in_post
def answer_advance(request: Request, pk: int, advance_id: int) -> HttpResponse:
    viewer, character = fetch.own_character(request.user, pk)
    advance = character.advances.filter(pk=advance_id).first()
    if advance is None:
        raise already_decided()
    if "withdraw" in request.POST:
        return submit_and_answer(request, viewer, advances.withdraw_advance, advance)
    agree = sent.decision(request.POST)
    return submit_and_answer(request, viewer, advances.decide_advance, advance, agree)


@signed_in_post
def cure(request: Request, pk: int) -> HttpResponse:
    viewer, character = _hero_for_gm(request, pk)
    key = request.POST.get("condition", "")
    return submit_and_answer(request, viewer, conditions.cure_by_key, character, key)


@signed_in_form
def hand_over(request: Request, pk: int) -> HttpResponse:
    viewer, character = _hero_for_gm(request, pk)
    form = HandOverForm(posted(request), character)
    return action_page(
        request,
        viewer,
        form,
        lambda: (
            conditions.hand_over,
            character,
            form.cleaned_data["player"],
            form.cleaned_data.get("with_past", False),
        ),
        conditions.condition_facts(character),
        title=character.name,
        intro=_("The new player gets the sheet with its secrets, and its place in every scene."),
        submit=_("Hand to another player"),
        cancel=character.get_absolute_url(),
    )
