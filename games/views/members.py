from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions import members
from games.forms import sent
from games.forms.campaigns import AwayForm, JoinForm, RoleForm
from games.models import Invite, Membership, Role
from games.presentation.members import member_list
from games.views.respond import (
    Request,
    action_page,
    confirm_action,
    posted,
    signed_in_form,
    signed_in_get,
    signed_in_post,
    submit_and_answer,
)


@signed_in_get
def listing(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    shown = member_list(viewer, request.GET.get("page"), request.GET.get("find", ""))
    return render(request, "campaign/members.html", {"viewer": viewer, "members": shown})


@signed_in_post
def new_invite(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    if request.POST.get("role") not in Role.values:
        raise sent.malformed()
    return submit_and_answer(request, viewer, members.create_invite, request.POST["role"])


@signed_in_post
def revoke_invite(request: Request, pk: int) -> HttpResponse:
    viewer, invite = fetch.in_campaign(request.user, Invite, pk)
    return submit_and_answer(request, viewer, members.revoke_invite, invite)


@signed_in_form
def ask_to_join(request: Request, pk: int) -> HttpResponse:
    viewer, form = fetch.campaign(request.user, pk), JoinForm(posted(request))
    return action_page(
        request,
        viewer,
        form,
        lambda: (members.ask_to_join, form.cleaned_data["message"]),
        title=_("Ask to join"),
        submit=_("Send to the GM"),
    )


@signed_in_post
def decide(request: Request, pk: int) -> HttpResponse:
    viewer, member = fetch.in_campaign(request.user, Membership, pk)
    return submit_and_answer(
        request, viewer, members.decide_request, member, sent.decision(request.POST)
    )


@signed_in_form
def set_role(request: Request, pk: int) -> HttpResponse:
    viewer, member = fetch.in_campaign(request.user, Membership, pk)
    form = RoleForm(posted(request), initial={"role": member.role})
    return action_page(
        request,
        fetch.as_gm(viewer),
        form,
        lambda: (members.set_role, member, form.cleaned_data["role"]),
        members.member_facts(member),
        title=str(member),
        intro=_(
            "Making someone the GM hands them the campaign, and you stay on as a co-GM. A "
            "spectator gives up their characters."
        ),
    )


@signed_in_form
def away(request: Request, pk: int) -> HttpResponse:
    viewer, form = fetch.as_insider(fetch.campaign(request.user, pk)), AwayForm(posted(request))
    return action_page(
        request,
        viewer,
        form,
        lambda: (members.set_away, form.cleaned_data["until"]),
        title=_("I will be away"),
        intro=_(
            "Nobody will wait for you, and your characters come to no harm that you did not order."
        ),
    )


@signed_in_post
def back(request: Request, pk: int) -> HttpResponse:
    return submit_and_answer(request, fetch.campaign(request.user, pk), members.set_away, None)


@signed_in_form
def leave(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    return confirm_action(
        request,
        viewer,
        members.leave,
        title=_("Leave the campaign"),
        submit=_("Leave the campaign"),
        intro=_(
            "Your posts stay. Your characters leave their scenes, and the GM may hand them to "
            "someone else."
        ),
    )
