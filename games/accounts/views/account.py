from functools import partial

from allauth.account import views as allauth_views
from allauth.account.decorators import reauthentication_required
from django.conf import settings
from django.contrib import auth
from django.core import signing
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from games.accounts.actions import accounts
from games.accounts.actions.accounts import profile_facts
from games.accounts.forms import DeleteAccountForm, ProfileForm
from games.forms import sent
from games.models import User
from games.notice_channels.email import unsubscribe_signer
from games.notice_channels.registry import CHANNELS
from games.notice_channels.telegram import Telegram
from games.views.respond import (
    Request,
    form_page,
    next_page,
    posted,
    report_merge,
    signed_in_form,
    signed_in_post,
)


@signed_in_form
def profile(request: Request) -> HttpResponse:
    user = request.user
    form = ProfileForm(posted(request), user)

    def save() -> str:
        sent.idempotency_key(request.POST)
        version = sent.version(request.POST)
        accounts.edit_profile(user, form.cleaned_data, version)
        report_merge(request, version)
        return reverse("profile")

    parts = (channel.profile_part(user) for channel in CHANNELS.values())
    return form_page(
        request,
        form,
        save,
        "accounts/profile.html",
        facts=profile_facts(user),
        title=user.username,
        channel_parts=[part for part in parts if part],
    )


# An owner gives their password to change their address, as mail to it can reset that password.
@reauthentication_required(allow_get=True, enabled=lambda request: request.user.is_superuser)
def email(request: HttpRequest) -> HttpResponse:
    """allauth's page, which here can also return to the page that a form was sent from."""
    response: HttpResponse = allauth_views.email(request)
    is_done = response.get("Location") == request.path
    return redirect(next_page(request, request.path)) if is_done else response


@signed_in_post
def telegram(request: Request) -> HttpResponse:
    code = Telegram().fields_when_picked() if sent.decision(request.POST, "link") else {}
    accounts.save_profile(request.user, {"telegram_code": "", "telegram_chat": None} | code)
    return redirect(reverse("profile") + "#telegram")


@signed_in_form
def delete(request: Request) -> HttpResponse:
    form = DeleteAccountForm(posted(request))

    def save() -> str:
        accounts.delete_account(User.objects.get(pk=request.user.pk))
        auth.logout(request)
        return reverse("home")

    return form_page(
        request,
        form,
        save,
        title=_("Delete my account"),
        submit=_("Delete my account"),
        intro=_("Your posts stay in their stories, without your name. This cannot be undone."),
    )


@require_POST
def preferences(request: HttpRequest) -> HttpResponse:
    response = redirect(next_page(request, "/"))
    set_cookie = partial(response.set_cookie, max_age=settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    if (language := request.POST.get("language")) in dict(settings.LANGUAGES):
        set_cookie(settings.LANGUAGE_COOKIE_NAME, str(language))
        if isinstance(request.user, User):
            accounts.save_profile(request.user, {"language": language})
    if (theme := request.POST.get("theme")) in ("light", "dark", "auto"):
        set_cookie("theme", str(theme))
    return response


# Mail clients unsubscribe by a POST with no CSRF token (RFC 8058). The URL's signature suffices.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    try:
        user = User.objects.get(pk=unsubscribe_signer.unsign(token))
    except (signing.BadSignature, User.DoesNotExist):
        raise Http404 from None
    if request.method == "POST":
        accounts.save_profile(user, {"notify_by_email": False})
    context = {"name": user.username, "done": request.method == "POST"}
    return render(request, "accounts/unsubscribe.html", context)
