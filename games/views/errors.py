"""Error pages. One that answers a form gives back what was typed in it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from django.contrib.auth import SESSION_KEY
from django.core.exceptions import BadRequest, DisallowedHost, SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from games.forms.sent import PLUMBING
from games.models import Draft, Membership, User

TEXT_FIELDS = {
    *Draft.WORDS,
    "message",
    "pitch",
    "description",
    "appearance",
    "biography",
    "gear",
    "secret",
    "risk",
    "likely_conflicts",
}


def by_htmx(request: HttpRequest) -> bool:
    """Detects an htmx request, even one that failed before middleware set `request.htmx`."""
    return bool(HtmxDetails(request))


def _sent(request: HttpRequest) -> list[tuple[str, str]]:
    with suppress(SuspiciousOperation, BadRequest, MultiPartParserError, OSError):
        return [
            (name.replace("\0", ""), value.replace("\0", ""))
            for name, values in request.POST.lists()
            for value in values
            if name not in PLUMBING or name == "draft_revisions"
        ]
    return []


def explain(
    request: HttpRequest,
    message: str,
    status: int,
    *,
    resend: bool = False,
    fresh_key: bool = False,
    version: str = "",
) -> HttpResponse:
    """Renders an error page, which can offer a button that sends the failed form again."""
    if by_htmx(request):
        # An htmx request leaves its form on the page, so the error is sent as plain text.
        headers = {"X-Refusal": "spent" if fresh_key else "refused", "X-Version": version}
        return HttpResponse(
            message, status=status, content_type="text/plain; charset=utf-8", headers=headers
        )
    sent = _sent(request)
    context = {
        "message": message,
        "status": status,
        "back": "" if status == 404 else _way_back(request.path),
        "version": version or (request.POST.get("version", "") if sent else ""),
        "texts": [(name, value) for name, value in sent if name in TEXT_FIELDS and value],
        "others": [(name, value) for name, value in sent if not (name in TEXT_FIELDS and value)],
        "resend": resend and bool(sent) and not any("password" in name for name, _value in sent),
        "key": "" if fresh_key or not sent else request.POST.get("key", ""),
    }
    return render(request, "error.html", context, status=status)


def _way_back(path: str) -> str:
    """Guesses, from a form's action, the address of the page that held the form."""
    if scene := re.match(r"/s/\d+/", path):
        return f"{scene[0]}#now"
    home = re.match(r"/(?:c|characters|pages|maps)/\d+/|/admin/", path)
    return home[0] if home else ""


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    get_token(request)
    # After a CSRF failure, only a form from this site is offered for resending with one click.
    ours = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
    return explain(
        request, _("This page had expired, so nothing was sent. Send it again."), 403, resend=ours
    )


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    said = _("There is no such page, or it is not open to you.")
    if request.method == "POST":
        said = _("Nothing was done: this has been deleted, or is no longer open to you.")
    return explain(request, "\n".join([*_closed_doors(request), said]), 404)


def suspension(user: User) -> str:
    said = _("The site's owner has suspended this account.")
    return f"{said} {_('Reason')}: {user.suspended_for}" if user.suspended_for else said


def _closed_doors(request: HttpRequest) -> Iterator[str]:
    """Lines for the 404 page that tell a user of their suspension or removal from a campaign.

    They appear on every 404, so they do not reveal whether the requested page exists.
    """
    if not request.user.is_authenticated:
        if (pk := request.session.get(SESSION_KEY)) is not None:
            yield from map(suspension, User.objects.filter(pk=pk, is_active=False))
        return
    shut_out = Membership.objects.filter(user=request.user, status__in=("removed", "banned"))
    for member in shut_out.select_related("campaign").order_by("-pk")[:3]:
        said = _("A GM has removed you from “%(title)s”.") % {"title": member.campaign.title}
        yield f"{said} {_('Reason')}: {member.verdict}" if member.verdict else said


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(request, _("You are not allowed to do that."), 403)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = (
        _("This site does not answer to this name. Its owner can set OPENPHASE_PUBLIC_URL.")
        if isinstance(exception, DisallowedHost)
        else _("That request could not be understood.")
    )
    return HttpResponse(render_to_string("failure.html", {"message": message}), status=400)


def server_error(request: HttpRequest) -> HttpResponse:
    """The 500 page makes no query, as the database may be what failed."""
    texts = [(name, value) for name, value in _sent(request) if name in TEXT_FIELDS and value]
    context = {
        "message": _("Something went wrong on the server. Try again in a moment."),
        "texts": texts,
    }
    return HttpResponse(render_to_string("failure.html", context), status=500)
