from copy import copy
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.signals import password_changed, password_reset, password_set
from allauth.account.views import SignupView
from allauth.core import context as allauth_context
from django.conf import settings
from django.core.exceptions import ValidationError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from games.access.viewer import viewer_for
from games.accounts.actions import accounts
from games.accounts.forms import vet_username
from games.actions import members
from games.actions.change import commit_action
from games.markup.words import fold
from games.models import Invite, User
from games.models.site import site
from games.notice_channels.email import queue_letter
from games.presentation.pitch import invitation
from games.views.errors import explain, suspension
from games.views.middleware import device_zone
from games.views.respond import submit_and_answer

_INVITE = "invite"


def _session_invite(request: HttpRequest) -> Invite | None:
    token = request.session.get(_INVITE, "")
    return Invite.objects.select_related("campaign").filter(token=token).first()


def _on_this_site(url: str) -> str:
    """Links in emails use SITE_URL, because the request's Host header can be forged."""
    return str(settings.SITE_URL) + urlsplit(url).path


class AccountAdapter(DefaultAccountAdapter):
    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        """allauth rate-limits failed sign-ins by host and username, so both are normalised."""
        canonical = copy(request)
        canonical.META = {**request.META, "HTTP_HOST": urlsplit(settings.SITE_URL).netloc}
        super().pre_authenticate(canonical, username=fold(credentials.get("username", "")))

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        return render(request, "error.html", {"message": suspension(user)}, status=403)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return _on_this_site(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return _on_this_site(super().get_email_confirmation_url(request, emailconfirmation))

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(site().open_signup or _session_invite(request))

    def clean_username(self, username: str, shallow: bool = False) -> str:
        if " " in username:
            raise ValidationError(_("Write it as one word, with no spaces."))
        return vet_username(super().clean_username(username, shallow=True))

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> Any:
        user.language, user.time_zone = get_language(), device_zone(request)
        return super().save_user(request, user, form, commit)

    def get_signup_redirect_url(self, request: HttpRequest) -> str:
        invite = _session_invite(request)
        request.session.pop(_INVITE, None)
        if invite is None:
            return reverse("new_campaign" if site().anyone_founds else "inbox")
        viewer = viewer_for(invite.campaign, request.user)
        return commit_action(viewer, members.accept_invite, invite)

    def logout(self, request: HttpRequest) -> None:
        user = request.user.pk
        super().logout(request)
        if user:
            accounts.end_sockets(user)

    def add_message(
        self, request: HttpRequest, level: int, template: str = "", *args: Any, **options: Any
    ) -> None:
        if not (template or "").endswith(("logged_in.txt", "logged_out.txt")):
            super().add_message(request, level, template, *args, **options)

    def should_send_confirmation_mail(self, *args: Any, **options: Any) -> bool:
        return bool(site().mail)

    def format_email_subject(self, subject: str) -> str:
        return f"{site().name}: {subject}"

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """allauth's emails are queued like ours, so that a dead mail server slows no page."""
        if site().mail:
            request = allauth_context.request
            current = {"name": site().name, "domain": urlsplit(settings.SITE_URL).netloc}
            defaults = {"request": request, "email": email, "current_site": current}
            mail = self.render_mail(template_prefix, email, defaults | context)
            queue_letter(context.get("user"), email, mail.subject, mail.body)


class InvitedSignupView(SignupView):
    def get_context_data(self, **context: Any) -> Any:
        invite = _session_invite(self.request)
        context["invitation"] = invitation(invite) if invite else None
        context["invite_url"] = invite.get_absolute_url() if invite else ""
        return super().get_context_data(**context)


@receiver([password_changed, password_reset, password_set])
def end_old_sessions_sockets(user: User, **signal: Any) -> None:
    """A new password ends the user's other sessions, so their WebSockets must close too."""
    accounts.end_sockets(user.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (invite := Invite.objects.select_related("campaign").filter(token=token).first()):
        message = _(
            "This link has been used or revoked. If you used it, the game is in your inbox."
        )
        return explain(request, message, 404)
    viewer = viewer_for(invite.campaign, request.user)
    if viewer.member and not invite.character_id:
        return redirect(invite.campaign)
    if request.method == "POST" and viewer.user:
        return submit_and_answer(request, viewer, members.accept_invite, invite)
    if not viewer.user:
        request.session[_INVITE] = token
    own = invite.campaign.memberships.filter(user=viewer.user_id or 0, status__in=members.MUST_ASK)
    context = {"invitation": invitation(invite), "must_ask": own.exists()}
    return render(request, "campaign/join.html", context)
