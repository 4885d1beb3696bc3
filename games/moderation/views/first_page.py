"""A new site's first page, behind a one-time link: it makes the owner, or restores a backup."""

from django.conf import settings
from django.contrib import auth
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_http_methods

from games.accounts.forms import OwnerForm
from games.forms import sent
from games.forms.fields import wording
from games.forms.pictures import piece_bytes
from games.models import User
from games.moderation.actions import restoring
from games.rules.refusal import Refusal
from games.views.middleware import device_zone
from games.views.respond import form_page, posted


def _token() -> str:
    return salted_hmac("openphase.owner", "", algorithm="sha256").hexdigest()[:32]


def owner_link() -> str | None:
    if settings.DEMO or User.objects.filter(is_superuser=True).exists():
        return None
    return settings.SITE_URL + reverse("setup", args=[_token()])


def _opens(token: str) -> bool:
    return bool(owner_link()) and constant_time_compare(token, _token())


@require_http_methods(["GET", "HEAD", "POST"])
def create_owner(request: HttpRequest, token: str) -> HttpResponse:
    if not _opens(token):
        raise Http404
    if restoring.is_under_way():
        return redirect(reverse("restore", args=[token]) + "?sent")
    blank = User(is_superuser=True, is_staff=True, time_zone=device_zone(request))
    form = OwnerForm(posted(request), instance=blank)

    def save() -> str:
        owner = form.save(commit=False)
        with transaction.atomic():
            if not owner_link():
                raise Http404
            owner.save()
        auth.login(request, owner)
        return reverse("admin:options") + "?wizard"

    context = _restore_form(token) if restoring.site_is_empty() else {}
    return form_page(
        request,
        form,
        save,
        "moderation/first_page/owner.html",
        None,
        title=_("Create the owner's account"),
        submit=_("Create the account"),
        intro=_("The owner manages the site's accounts. This link stops working once it is used."),
        **context,
    )


def _restore_form(token: str) -> dict[str, object]:
    return {
        "restore_url": reverse("restore", args=[token]),
        "piece_bytes": piece_bytes(),
        "most_bytes": restoring.most_bytes(),
        "too_large": wording(restoring.too_large()),
    }


@require_http_methods(["GET", "HEAD", "POST"])
def restore(request: HttpRequest, token: str) -> HttpResponse:
    """With `?sent` this is the page that waits. A restore changes the token, and ends the link."""
    is_waiting = "sent" in request.GET and request.method != "POST"
    if is_waiting and restoring.is_under_way() and constant_time_compare(token, _token()):
        return render(request, "moderation/first_page/restoring.html")
    if not (_opens(token) and restoring.site_is_empty()):
        if is_waiting:
            return redirect("admin:site")
        raise Http404
    fault, detail = restoring.fault() or ("", "")
    fault = fault and _(fault)
    if request.method == "POST":
        try:
            return _receive(request)
        except Refusal as refusal:
            fault, detail = wording(refusal), ""
        if "in_pieces" in request.POST:
            return JsonResponse({"fault": fault}, status=422)
    context = _restore_form(token) | {"token": token, "fault": fault, "detail": detail}
    status = 422 if request.method == "POST" else 200
    return render(request, "moderation/first_page/restore.html", context, status=status)


def _receive(request: HttpRequest) -> HttpResponse:
    """With JavaScript the file comes in pieces, and a request with none says that it is whole."""
    piece, in_pieces = request.FILES.get("files"), "in_pieces" in request.POST
    if piece:
        _store(piece, sent.optional_number(request.POST.get("offset")) or 0)
    if not (piece and in_pieces) and not restoring.is_under_way():
        restoring.begin()
    return JsonResponse({}) if in_pieces else redirect(f"{request.path}?sent")


def _store(piece: UploadedFile, offset: int) -> None:
    if restoring.is_under_way():
        raise Refusal("busy", gettext_noop("Another backup is being restored."))
    if (piece.size or 0) > settings.UPLOAD_BYTES:  # The server has cut it short.
        message = gettext_noop("A backup of over %(most)s MB can be sent only with JavaScript.")
        raise Refusal("too_large", message, most=settings.UPLOAD_BYTES // 2**20)
    restoring.receive(piece, offset)
