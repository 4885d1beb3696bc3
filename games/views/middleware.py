import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from games.access.deleted_accounts import is_deadlock, is_deleted
from games.actions.personal import note_device
from games.actions.versions import Stale
from games.forms.fields import wording
from games.live import publish
from games.models import User
from games.models.site import catch_up, site
from games.queries.disk import is_disk_full
from games.rules.refusal import Refusal
from games.views.allowance import add_one
from games.views.errors import explain

logger = logging.getLogger(__name__)
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_BACKGROUND_POSTS = (
    "save_draft",
    "save_own_draft",
    "mark_read",
    "preview",
    "preview_rules",
    "import_piece",
    "restore",
)
_BACKGROUND_POSTS_PER_WRITE = 10


def device_zone(request: HttpRequest) -> str:
    with suppress(ValueError, KeyError, OSError):
        return ZoneInfo(request.COOKIES.get("zone", "")).key
    return ""


def _device_language(request: HttpRequest) -> str:
    """Django's choice, unless that is only its default, as the browser asked for none of ours."""
    language = translation.get_language_from_request(request)
    asked = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
    asked += request.headers.get("Accept-Language", "")
    return language if language in asked.lower() else site().language


def _from_a_person(request: HttpRequest) -> bool:
    # An htmx or service worker request may be automatic, so it is no sign that a person is there.
    unattended = "HTTP_HX_REQUEST" in request.META or "HTTP_SERVICE_WORKER" in request.META
    return "HTTP_ACCEPT_LANGUAGE" in request.META and not unattended


class Middleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response


class AnswerFirstMiddleware(Middleware):
    """Delays live updates to other readers until the request that caused them has its response."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with publish.held_back():
            return self.get_response(request)


class ReaderMiddleware(Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        catch_up()
        language = getattr(request.user, "language", "") or _device_language(request)
        translation.activate(language)
        request.LANGUAGE_CODE = language
        timezone.activate(
            getattr(request.user, "time_zone", "") or device_zone(request) or site().time_zone
        )
        # Background requests from an open tab must not change the language and zone of notices.
        if isinstance(request.user, User) and _from_a_person(request):
            note_device(request.user, language, device_zone(request))
        response = self.get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "private, no-cache")
        response.headers["Content-Language"] = language
        return response


class GuardMiddleware(Middleware):
    """Rejects NUL characters and floods of POSTs, and turns known failures into clear pages."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code == 405:
            explained = explain(request, _("This address cannot be opened that way."), 405)
            explained["Allow"] = response.get("Allow", "")
            return explained
        return response

    def process_view(self, request: HttpRequest, *view: object) -> HttpResponse | None:
        if _holds_a_nul(request):
            message = _("The text held a character that cannot be stored. It has been taken out.")
            return explain(request, message, 400, resend=True)
        if request.method == "POST" and (seconds := _seconds_to_wait(request)):
            message = _("That is too many actions at once. Wait %(seconds)s s and send it again.")
            response = explain(request, message % {"seconds": seconds}, 429, resend=True)
            response["Retry-After"] = seconds
            return response
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if _lost_its_account(request, error):
            return explain(request, _("This account has been deleted, so nothing was saved."), 401)
        if isinstance(error, Refusal):
            status = 403 if error.code == "forbidden" else 422
            return explain(
                request,
                wording(error),
                status,
                resend=status == 422 and error.code != "gone",
                fresh_key=error.code == "key_spent",
                version=error.version if isinstance(error, Stale) else "",
            )
        if is_disk_full(error):
            logger.error("Nothing can be saved: %s. Free some disk space.", error)
            message = _(
                "The server's disk is full, so nothing was saved. Tell its owner, and send "
                "this again later."
            )
            return explain(request, message, 507, resend=True)
        return None


def _lost_its_account(request: HttpRequest, error: Exception) -> bool:
    """Whether the request failed because its user's account was deleted while it ran."""
    missing_row = isinstance(error, IntegrityError | ObjectDoesNotExist) or is_deadlock(error)
    return bool(missing_row and request.user.pk and is_deleted(request.user.pk))


def _holds_a_nul(request: HttpRequest) -> bool:
    fields = (*request.GET.lists(), *request.POST.lists())
    return "\0" in request.path or any(
        "\0" in value for _name, values in fields for value in values
    )


def _seconds_to_wait(request: HttpRequest) -> int:
    background = bool(
        request.resolver_match and request.resolver_match.url_name in _BACKGROUND_POSTS
    )
    allowed = settings.WRITES_PER_MINUTE * (_BACKGROUND_POSTS_PER_WRITE if background else 1)
    minute, elapsed = divmod(time.time(), 60)
    sender = request.user.pk or request.META.get("REMOTE_ADDR")
    count = add_one(f"writes:{background}:{sender}:{int(minute)}", 120)
    return math.ceil(60 - elapsed) if count > allowed else 0
