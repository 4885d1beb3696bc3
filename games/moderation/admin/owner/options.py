"""The site's options. With `?wizard` these pages follow one another, as on the first visit."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from django.utils.translation import get_language, gettext_noop
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from games.forms import sent
from games.models import SiteOption, User
from games.models.site import MailServer, site
from games.moderation.actions import options
from games.moderation.forms import BasicsForm, MailForm, OwnPasswordForm, TelegramForm, why_fixed
from games.notice_channels.base import TrialFailed
from games.notice_channels.telegram import bot_name
from games.rules.refusal import Refusal
from games.views.middleware import device_zone
from games.views.respond import Request, form_page, posted, report_merge

STEPS = ("admin:options", "admin:mail", "admin:telegram")
form_view = require_http_methods(["GET", "HEAD", "POST"])


def _page(
    request: Request, form: forms.Form, save: Callable[[], None], template: str, **context: Any
) -> HttpResponse:
    after = request.path
    if "wizard" in request.GET:
        assert request.resolver_match
        done = STEPS.index(request.resolver_match.view_name) + 1
        after = f"{reverse(STEPS[done])}?wizard" if STEPS[done:] else reverse("new_campaign")
        context["wizard"] = {"step": done, "steps": len(STEPS), "skip": after}

    def save_and_go_on() -> str:
        try:
            save()
        except TrialFailed as failed:
            said = f"{_(failed.cause)}\n{failed.detail[:300]}".strip()
            message = gettext_noop("Nothing was saved. %(said)s")
            raise Refusal("trial_failed", message, said=said) from None
        return after

    page = form_page(request, form, save_and_go_on, f"moderation/options/{template}", **context)
    # A script cannot read where a redirect leads without following it, and using up its message.
    by_script = request.headers.get("Accept") == "application/json"
    return JsonResponse({"url": after}) if by_script and page.status_code == 302 else page


@form_view
def basics(request: Request) -> HttpResponse:
    suggested = {}
    if "wizard" in request.GET and not SiteOption.objects.exists():
        suggested = {"language": get_language(), "time_zone": device_zone(request) or "UTC"}
    form = BasicsForm(posted(request), suggested)
    facts = form.facts()

    def save() -> None:
        version = sent.version(request.POST)
        if edits := version.merge(facts, {name: form.cleaned_data[name] for name in facts}):
            options.save(request.user, edits.get("name", site().name), **edits)
        report_merge(request, version)
        if "wizard" not in request.GET:
            messages.success(request, _("Saved."))

    words = {"title": _("Name and access"), "submit": _("Save"), "form_name": "signup"}
    return _page(request, form, save, "page.html", facts=facts, **words)


def _channel_page(
    request: Request,
    option: str,
    form_class: Callable[[Any], forms.Form],
    set_up: Callable[[dict[str, Any]], str],
    turn_off: Callable[[User], None],
    name: str,
    **context: Any,
) -> HttpResponse:
    """The page that sets a channel up or, with `?off`, turns it off."""
    fixed, is_turned_off = why_fixed(option), "off" in request.GET
    form = (OwnPasswordForm if is_turned_off else form_class)(posted(request))

    def save() -> None:
        if fixed:
            raise Refusal("fixed", "%(said)s", said=fixed)
        if is_turned_off:
            turn_off(request.user)
        said = _("It is turned off.") if is_turned_off else set_up(form.cleaned_data)
        messages.success(request, said)

    context |= {"fixed": fixed, "is_on": bool(getattr(site(), option))}
    name, submit = ("off", _("Turn off")) if is_turned_off else (name, _("Test and save"))
    return _page(request, form, save, f"{name}.html", form_name=name, submit=submit, **context)


@form_view
def mail(request: Request) -> HttpResponse:
    def set_up(typed: dict[str, Any]) -> str:
        server = MailServer(typed["host"], typed["port"], "", typed["user"], typed["password"])
        to = typed["test_to"] or typed["mail_from"]
        options.set_up_mail(request.user, server, typed["mail_from"], to)
        return _("Mail works. A test letter has gone to %(address)s.") % {"address": to}

    turn_off = options.turn_off_mail
    return _channel_page(request, "mail", MailForm, set_up, turn_off, "mail", title=_("Email"))


@form_view
def telegram(request: Request) -> HttpResponse:
    def set_up(typed: dict[str, Any]) -> str:
        name = options.set_up_telegram(
            request.user, typed["token"], may_unlink=typed.get("unlink", False)
        )
        return _("Telegram works. The site's bot is @%(name)s.") % {"name": name}

    return _channel_page(
        request,
        "telegram_token",
        TelegramForm,
        set_up,
        options.turn_off_telegram,
        "telegram",
        title="Telegram",
        bot=bot_name(),
    )
