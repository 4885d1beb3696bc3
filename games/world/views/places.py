from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.forms.campaigns import PlaceForm
from games.models import Place
from games.views.respond import Request, confirm_deletion, posted, signed_in_form
from games.views.sections import shelf_of
from games.views.writing import draft_name, drafted_page
from games.world.actions import places
from games.world.presentation.overview import place_page, world_page


@require_safe
def world(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, query = fetch.campaign(request.user, pk), request.GET
    shown = world_page(viewer, query.get("page"), query.get("handouts_page"))
    context = {"viewer": viewer, "world": shown, "arranging": viewer.is_gm and "arrange" in query}
    return render(request, "world/index.html", context)


@require_safe
def place(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Place, pk)
    shelf = shelf_of(request, viewer, location=found)
    context = {"viewer": viewer, "place": place_page(viewer, found), "shelf": shelf}
    return render(request, "world/place.html", context)


def _place_form(request: Request, viewer: Viewer, found: Place) -> HttpResponse:
    form = PlaceForm(posted(request), initial=vars(found))
    return drafted_page(
        request,
        fetch.as_gm(viewer),
        form,
        draft_name(request, "place", found),
        lambda: (
            places.save_place,
            found,
            form.cleaned_data["name"],
            form.cleaned_data["description"],
        ),
        places.place_facts(found),
        "form.html",
        title=found.name or _("Add a place"),
        intro=_(
            "Scenes that are set in it are listed together. All the campaign's readers see it."
        ),
    )


@signed_in_form
def new_place(request: Request, pk: int) -> HttpResponse:
    return _place_form(request, fetch.campaign(request.user, pk), Place())


@signed_in_form
def edit_place(request: Request, pk: int) -> HttpResponse:
    return _place_form(request, *fetch.content(request.user, Place, pk))


@signed_in_form
def delete_place(request: Request, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Place, pk)
    intro = _("Its scenes stay.")
    return confirm_deletion(
        request, viewer, places.delete_place, found, places.place_facts(found), intro
    )
