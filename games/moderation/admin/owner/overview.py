from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games.actions import copies
from games.forms import sent
from games.forms.fields import wording
from games.models import User
from games.moderation.actions import owners
from games.moderation.presentation.attention import attention, unreached_players
from games.moderation.presentation.site_state import site_state
from games.notice_channels.registry import CHANNELS
from games.rules.refusal import Refusal
from games.views.respond import Request


@require_safe
def page(request: Request) -> HttpResponse:
    context = {
        "title": _("Site"),
        "attention": attention(request.user),
        "state": site_state(request.user, request.GET.get("page")),
    }
    return render(request, "moderation/site.html", context)


@require_POST
def send_test(request: Request) -> HttpResponse:
    if (channel := CHANNELS.get(request.POST.get("channel", ""))) is None:
        raise sent.malformed()
    try:
        owners.send_test(request.user, channel)
        messages.success(
            request, _("The test is in the queue. Reload this page to see how it went.")
        )
    except Refusal as refusal:
        messages.warning(request, wording(refusal))
    return redirect("admin:site")


def _require_yes(request: Request, name: str) -> None:
    if request.POST.get(name) != "yes":
        raise sent.malformed()


@require_POST
def mark_real(request: Request) -> HttpResponse:
    _require_yes(request, "real")
    copies.mark_real()
    messages.success(request, _("This is now the real site, and sends notices."))
    return redirect("admin:site")


@require_POST
def ask_again(request: Request) -> HttpResponse:
    _require_yes(request, "ask")
    owners.ask_again([user.pk for user in unreached_players()])
    messages.success(request, _("They will be asked the next time that a game waits for them."))
    return redirect("admin:site")


@require_POST
def reset_link(request: Request) -> HttpResponse:
    user = get_object_or_404(User, pk=sent.number(request.POST.get("account", "")))
    context = {
        "title": _("A link for %(name)s") % {"name": user.username},
        "link": owners.make_reset_link(request.user, user),
        "account": user,
    }
    return render(request, "moderation/reset_link.html", context)
