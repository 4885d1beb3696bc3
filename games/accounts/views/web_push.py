from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from games.forms import sent
from games.notice_channels.web_push import devices
from games.notice_channels.web_push.channel import WebPush
from games.views.errors import explain
from games.views.respond import Request, answer_form, signed_in_post


@signed_in_post
def subscribe(request: Request) -> HttpResponse:
    if not WebPush().is_on():
        return explain(request, _("Push is off on this site."), 422)
    endpoint, public_key, auth_secret = (
        sent.text(request.POST, name) for name in ("endpoint", "p256dh", "auth")
    )
    if not (endpoint and public_key and auth_secret):
        raise sent.malformed()
    session, browser = request.session.session_key or "", request.headers.get("User-Agent", "")
    devices.subscribe(request.user, session, endpoint, public_key, auth_secret, user_agent=browser)
    return answer_form(request, reverse("profile") + "#push")


@signed_in_post
def unsubscribe(request: Request) -> HttpResponse:
    devices.unsubscribe(request.user, sent.number(request.POST.get("device", "")))
    return answer_form(request, reverse("profile") + "#push")
