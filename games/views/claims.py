from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import claims
from games.models import Claim
from games.views.respond import (
    Request,
    confirm_action,
    signed_in_form,
    signed_in_post,
    submit_and_answer,
)


def _claim(request: Request, pk: int) -> tuple[Viewer, Claim]:
    viewer, character = fetch.character(request.user, pk)
    return fetch.as_gm(viewer), get_object_or_404(Claim, character=character)


@signed_in_form
def undo(request: Request, pk: int) -> HttpResponse:
    viewer, held = _claim(request, pk)
    hero = held.character
    if hero.player_id in (None, held.player_id):
        intro = _(
            "%(holder)s loses the character, with its imported posts, notes and whispers, and "
            "stays a member. You get a new link to send."
        )
    else:
        intro = _("Its imported posts, notes and whispers pass from %(holder)s to %(player)s.")
    return confirm_action(
        request,
        viewer,
        claims.undo_claim,
        hero,
        facts=claims.claim_facts(held),
        template="transfer/imports/confirm.html",
        title=_("Undo the claim to %(hero)s") % {"hero": hero},
        intro=intro % {"holder": held.player or "—", "player": hero.player},
        submit=_("Undo the claim"),
        cancel=claims.links_page(hero),
    )


@signed_in_post
def new_link(request: Request, pk: int) -> HttpResponse:
    viewer, held = _claim(request, pk)
    return submit_and_answer(request, viewer, claims.offer_again, held.character)
