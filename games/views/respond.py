from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from django_htmx.middleware import HtmxDetails

from games.access import fetch
from games.access.viewer import Viewer
from games.actions.change import Action, commit_action
from games.actions.versions import Facts, MustConfirm, Stale, Version, version_of
from games.forms import sent
from games.forms.fields import wording
from games.forms.pickers import FIND
from games.models import User
from games.rules.refusal import Refusal
from games.views.errors import by_htmx, explain

View = Callable[..., HttpResponseBase]
Call = tuple[Action, *tuple[Any, ...]]


class Request(HttpRequest):
    user: User
    htmx: HtmxDetails


def offer_resend_after_sign_in(request: HttpRequest) -> HttpResponse:
    message = _("You are signed out. Sign in in another tab, then send this again.")
    return explain(request, message, 401, resend=True)


def signed_in(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: Request, **route: Any) -> HttpResponseBase:
            if request.user.is_authenticated:
                return view(request, **route)
            if request.method == "POST":
                return offer_resend_after_sign_in(request)
            if request.htmx:
                return explain(request, _("You are signed out. Reload the page to sign in."), 401)
            return redirect_to_login(request.get_full_path())

        return require_http_methods(list(methods))(checked)

    return decorate


signed_in_get = signed_in("GET", "HEAD")
signed_in_post = signed_in("POST")
signed_in_form = signed_in("GET", "HEAD", "POST")


def submit_action(request: HttpRequest, viewer: Viewer, action: Action, *args: Any) -> str:
    version = sent.version(request.POST)
    url = commit_action(
        viewer,
        action,
        *args,
        idempotency_key=sent.idempotency_key(request.POST),
        reason=sent.text(request.POST, "reason"),
        version=version,
    )
    report_merge(request, version)
    return url


def report_merge(request: HttpRequest, version: Version) -> None:
    if version.kept:
        said = _("Your changes are saved. These were made meanwhile, and stay too:")
        messages.info(request, f"{said}\n{version.kept}")


def next_page(request: HttpRequest, default: str) -> str:
    """The address in the form's `next` field if it is on this site, and otherwise `default`."""
    wanted = (request.POST if request.method == "POST" else request.GET).get("next", "")
    ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
    return wanted if ours else default


def answer_form(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponse(status=204) if by_htmx(request) else HttpResponseRedirect(url)


def submit_and_answer(
    request: HttpRequest, viewer: Viewer, action: Action, *args: Any
) -> HttpResponse:
    return answer_form(request, next_page(request, submit_action(request, viewer, action, *args)))


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def version_to_show(request: HttpRequest, facts: Facts) -> str:
    return request.POST.get("version", "") if request.method == "POST" else version_of(facts)


def form_page(
    request: HttpRequest,
    form: Any,
    save: Callable[[], str],
    template: str = "form.html",
    facts: Facts | None = None,
    **context: Any,
) -> HttpResponse:
    """Shows a form until it is saved. A hash of `facts`, its data, detects concurrent edits."""
    version = version_to_show(request, facts or {})
    if FIND in request.POST and hasattr(form, "finder"):
        # The form was sent only to search a field's choices, so show no validation errors.
        form.errors.clear()
        return render(request, template, context | {"form": form, "version": version})
    if form.is_bound and form.is_valid():
        try:
            return HttpResponseRedirect(save())
        except MustConfirm as question:
            context |= {"form": form, "version": version, **caution_context(question)}
            return render(request, template, context)
        except Refusal as refusal:
            form.add_error(None, wording(refusal))
            if isinstance(refusal, Stale):
                version = refusal.version
                if refusal.joined:
                    form.data = form.data.copy()
                    form.data.update(refusal.joined)
    context |= {"form": form, "version": version}
    return render(request, template, context, status=422 if form.is_bound else 200)


def action_page(
    request: HttpRequest,
    viewer: Viewer,
    form: Any,
    call: Callable[[], Call],
    facts: Facts | None = None,
    template: str = "form.html",
    **context: Any,
) -> HttpResponse:

    def save() -> str:
        return submit_action(request, viewer, *call())

    return form_page(request, form, save, template, facts, viewer=viewer, **context)


def confirm_action(
    request: HttpRequest, viewer: Viewer, action: Action, *args: Any, **context: Any
) -> HttpResponse:
    form = forms.Form(posted(request))
    return action_page(request, viewer, form, lambda: (action, *args), **context)


def confirm_deletion(
    request: HttpRequest, viewer: Viewer, action: Action, row: Any, facts: Facts, intro: str
) -> HttpResponse:
    return confirm_action(
        request,
        fetch.as_gm(viewer),
        action,
        row,
        facts=facts,
        title=_("Delete “%(name)s”?") % {"name": row},
        intro=intro,
        submit=_("Delete"),
        cancel=row.get_absolute_url(),
    )


def caution_context(question: MustConfirm) -> dict[str, str]:
    return {"caution": wording(question), "verb": _(question.verb)}
