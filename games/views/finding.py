from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from games.access import fetch
from games.actions import members
from games.forms.campaigns import JoinForm
from games.presentation import finding
from games.views.errors import explain
from games.views.respond import form_page, offer_resend_after_sign_in, posted, submit_action


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    return render(request, "finding/games.html", {"found": finding.games(request.GET.dict())})


@require_http_methods(["GET", "HEAD", "POST"])
def game(request: HttpRequest, pk: int) -> HttpResponse:
    try:
        viewer, standing = fetch.game_on_offer(request.user, pk)
    except Http404:
        # A private campaign and one that does not exist get the same answer.
        return explain(request, _("This game has no free seats now."), 404)
    if viewer.member and not viewer.campaign.is_recruiting:
        return redirect(viewer.campaign)
    if request.method == "POST" and not viewer.user:
        return offer_resend_after_sign_in(request)
    form = JoinForm(posted(request))
    return form_page(
        request,
        form,
        lambda: submit_action(request, viewer, members.ask_to_join, form.cleaned_data["message"]),
        "finding/game.html",
        game=finding.game(viewer.campaign),
        standing=standing,
    )
