from collections.abc import Iterator

from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from games.access import fetch
from games.forms.pickers import FIND
from games.transfer.exporting import adventures
from games.transfer.exporting.archives import archive_files
from games.transfer.exporting.zips import zipped
from games.transfer.forms.adventures import AdventureForm
from games.transfer.importing import jobs
from games.transfer.queries import archive
from games.transfer.views.downloads import download
from games.views.respond import Request, form_page, posted, signed_in_form, signed_in_get


@signed_in_get
def campaign_archive(request: Request, pk: int) -> HttpResponseBase:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    return download(request, viewer, archive.campaign_json(viewer), viewer.campaign.title, "json")


@signed_in_get
def campaign_zip(request: Request, pk: int) -> HttpResponseBase:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    return download(request, viewer, zipped(archive_files(viewer)), viewer.campaign.title, "zip")


@signed_in_form
def adventure(request: Request, pk: int) -> HttpResponseBase:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    form = AdventureForm(posted(request), viewer)

    def content() -> Iterator[bytes]:
        chosen = (form.cleaned_data[name] for name in ("title", "scenes", "whole_world"))
        return zipped(adventures.adventure_files(viewer, adventures.adventure(viewer, *chosen)))

    def copy() -> str:
        cleaned = form.cleaned_data
        return jobs.load_at_once(request.user, cleaned["into"], cleaned["title"], content())

    is_search = FIND in request.POST and hasattr(form, "finder")
    if not is_search and form.is_valid() and not form.cleaned_data["into"]:
        return download(request, viewer, content(), form.cleaned_data["title"], "zip")
    return form_page(
        request,
        form,
        copy,
        viewer=viewer,
        title=_("Save or copy an adventure"),
        intro=_(
            "Scenes with their opening posts and all that you prepared for them, to run for "
            "another group. The rules and ready-made heroes go too, and nothing that players wrote."
        ),
        cancel=reverse("more", args=[pk]),
    )


@signed_in_get
def menu(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    return render(request, "transfer/menu.html", {"viewer": viewer})
