from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions import pictures
from games.forms.fields import wording
from games.forms.pictures import UploadForm
from games.presentation.backlinks import places_showing
from games.presentation.storage import storage_page
from games.rules.refusal import Refusal
from games.views.errors import explain
from games.views.respond import Request, confirm_action, posted, signed_in_form, signed_in_get


@signed_in_form
def upload(request: Request, pk: int) -> HttpResponse:
    """Stores a picture and returns its markup: as plain text for htmx, or else on a page."""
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
    return render(request, "pictures/upload.html", context, status=status)


@signed_in_get
def storage(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    context = {"viewer": viewer, "storage": storage_page(viewer, request.GET.get("page"))}
    return render(request, "pictures/storage.html", context)


@signed_in_form
def delete(request: Request, picture_key: str) -> HttpResponse:
    viewer, picture = fetch.picture(request.user, picture_key)
    return confirm_action(
        request,
        fetch.as_gm(viewer),
        pictures.delete_picture,
        picture,
        template="pictures/delete.html",
        shown_in=places_showing(viewer, picture.key),
        address=picture.get_absolute_url(),
        title=_("Delete the picture"),
        intro=_("Wherever it is shown, only its description stays. This cannot be undone."),
        submit=_("Delete"),
    )
