"""A player's answer to how they want to hear of their turn, and the page that follows it."""

from urllib.parse import urlencode

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.accounts.actions import accounts
from games.forms import sent
from games.notice_channels.registry import CHANNELS
from games.rules.refusal import Refusal
from games.views.respond import Request, next_page, signed_in_get, signed_in_post

NOT_AT_ALL = "none"


@signed_in_post
def choose(request: Request) -> HttpResponse:
    key, back = request.POST.get("channel", ""), next_page(request, reverse("inbox"))
    if key == NOT_AT_ALL:
        accounts.save_profile(request.user, {"chose_a_channel": True})
        return redirect(back)
    if key not in CHANNELS:
        raise sent.malformed()
    if not CHANNELS[key].is_on():
        raise Refusal("channel_off", gettext_noop("The site's owner has turned this way off."))
    fields = CHANNELS[key].fields_when_picked()
    accounts.save_profile(request.user, fields | {"chose_a_channel": True})
    return redirect(f"{reverse('turn_on_channel', args=[key])}?{urlencode({'next': back})}")


@signed_in_get
def turn_on(request: Request, channel: str) -> HttpResponse:
    chosen = CHANNELS.get(channel)
    if not (chosen and chosen.is_on() and (part := chosen.part_when_picked(request.user))):
        raise Http404
    back = next_page(request, reverse("inbox"))
    context = {"title": _("Hear of your turn"), "part": part, "back": back}
    return render(request, "accounts/turn_on.html", context)
