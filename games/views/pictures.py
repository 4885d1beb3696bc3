"""Serving pictures, adding one to a text, and a campaign's store of them."""

import logging

from django.db.models.fields.files import FieldFile
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.actions import pictures
from games.forms.fields import wording
from games.forms.world import UploadForm
from games.presentation.storage import storage_page
from games.rules.refusal import Refusal
from games.views.errors import explain
from games.views.respond import Request, confirm_action, posted, signed_in_form, signed_in_get

logger = logging.getLogger(__name__)


def read_picture(picture: FieldFile) -> bytes | None:
    """Empty if there is no such picture, and None if the storage failed."""
    if not picture:
        return b""
    try:
        with picture.storage.open(picture.name or "") as file:
            return bytes(file.read())
    except FileNotFoundError:
        return b""
    except Exception as error:  # Each backend has its own, and S3's are not OSErrors.
        logger.warning("The storage did not give the picture %s: %r", picture.name, error)
        return None


def picture_response(picture: FieldFile) -> HttpResponse:
    content = read_picture(picture)
    if content is None:
        return HttpResponse(status=503)
    if not content:
        raise Http404
    # On a shared device, the next to sign in must not be answered from the cache.
    headers = {"Cache-Control": "private, max-age=86400", "Vary": "Cookie"}
    return HttpResponse(content, "image/webp", headers=headers)


@require_safe
def portrait(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.character(request.user, pk)[1].portrait)


@require_safe
def scene_picture(request: HttpRequest, pk: int) -> HttpResponse:
    return picture_response(fetch.scene(request.user, pk)[1].picture)


@require_safe
def shown(request: HttpRequest, picture_key: str) -> HttpResponse:
    return picture_response(fetch.picture(request.user, picture_key)[1].file)


@require_safe
def whole(request: HttpRequest, picture_key: str) -> HttpResponse:
    picture = fetch.picture(request.user, picture_key)[1]
    return picture_response(picture.whole or picture.file)


@signed_in_form
def upload(request: Request, pk: int) -> HttpResponse:
    """Answers with the markup that shows it: to a script as it is, and otherwise to be copied."""
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    if viewer.member and viewer.member.muted:
        return explain(request, _("A GM has muted you in this campaign, so you cannot write."), 403)
    form, markup = UploadForm(posted(request), request.FILES or None), ""
    if form.is_valid():
        try:
            picture = pictures.add_picture(viewer, form.cleaned_data["upload"])
        except Refusal as refusal:
            form.add_error("upload", wording(refusal))
        else:
            description = form.cleaned_data["description"].replace("[", "(").replace("]", ")")
            markup = f"![{description}]({picture.get_absolute_url()})"
    status = 422 if form.errors else 200
    if request.htmx and form.is_bound:
        errors = " ".join(str(error) for errors in form.errors.values() for error in errors)
        return HttpResponse(markup or errors, "text/plain; charset=utf-8", status=status)
    context = {"viewer": viewer, "form": form, "markup": markup, "title": _("Add a picture")}
    return render(request, "world/upload.html", context, status=status)


@signed_in_get
def storage(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    context = {"viewer": viewer, "storage": storage_page(viewer, request.GET.get("page"))}
    return render(request, "world/storage.html", context)


@signed_in_form
def delete(request: Request, picture_key: str) -> HttpResponse:
    viewer, picture = fetch.picture(request.user, picture_key)
    return confirm_action(
        request,
        fetch.as_gm(viewer),
        pictures.delete_picture,
        picture,
        template="world/delete_picture.html",
        address=picture.get_absolute_url(),
        title=_("Delete the picture"),
        intro=_("Wherever it is shown, only its description stays. This cannot be undone."),
        submit=_("Delete"),
    )
