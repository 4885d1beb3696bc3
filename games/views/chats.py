from django.http import HttpResponse
from django.shortcuts import render

from games.access import fetch
from games.actions import chats
from games.forms import sent
from games.forms.fields import wording
from games.models import GroupChat
from games.notice_channels.registry import chat_services_on
from games.presentation.chats import chat_parts
from games.rules.refusal import Refusal
from games.views.respond import Request, signed_in_form, signed_in_post, submit_and_answer


@signed_in_form
def page(request: Request, pk: int) -> HttpResponse:
    viewer, error = fetch.as_gm(fetch.campaign(request.user, pk)), ""
    if request.method == "POST":
        services = {service.key: service for service in chat_services_on()}
        if (service := services.get(request.POST.get("service", ""))) is None:
            raise sent.malformed()
        try:
            address = sent.text(request.POST, "address")
            return submit_and_answer(request, viewer, chats.connect_chat, service, address)
        except Refusal as refusal:
            error = wording(refusal)
    context = {"viewer": viewer, "parts": chat_parts(viewer.campaign), "error": error}
    return render(request, "chats/page.html", context, status=422 if error else 200)


@signed_in_post
def greet(request: Request, pk: int) -> HttpResponse:
    viewer, chat = fetch.in_campaign(request.user, GroupChat, pk)
    return submit_and_answer(request, viewer, chats.greet_chat, chat)


@signed_in_post
def disconnect(request: Request, pk: int) -> HttpResponse:
    viewer, chat = fetch.in_campaign(request.user, GroupChat, pk)
    return submit_and_answer(request, viewer, chats.disconnect_chat, chat)
