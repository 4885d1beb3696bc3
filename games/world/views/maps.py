from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.actions.pictures import add_picture
from games.models import Map, Pin
from games.presentation.backlinks import backlinks
from games.views.respond import Call, Request, action_page, confirm_deletion, posted, signed_in_form
from games.world.actions import maps
from games.world.forms import MapForm, PinForm
from games.world.presentation.maps import map_page


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Map, pk)
    shown = {"map": map_page(viewer, found), "backlinks": backlinks(viewer, found)}
    return render(request, "world/map.html", {"viewer": viewer, **shown})


def _map_form(request: Request, viewer: Viewer, found: Map) -> HttpResponse:
    fetch.as_gm(viewer)
    form = MapForm(posted(request), request.FILES or None, initial=vars(found))
    form.fields["upload"].required = found.pk is None

    def save() -> Call:
        fields = dict(form.cleaned_data)
        picture = add_picture(viewer, upload) if (upload := fields.pop("upload")) else None
        return maps.save_map, found, fields, picture

    return action_page(
        request,
        viewer,
        form,
        save,
        maps.map_facts(found),
        title=found.title or _("Add a map"),
        intro=_("A large picture stays sharp when it is zoomed, up to 6,000 pixels a side."),
    )


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    return _map_form(request, fetch.campaign(request.user, pk), Map())


@signed_in_form
def edit(request: Request, pk: int) -> HttpResponse:
    return _map_form(request, *fetch.content(request.user, Map, pk))


@signed_in_form
def delete(request: Request, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Map, pk)
    intro = _("Its pins go too. This cannot be undone.")
    return confirm_deletion(request, viewer, maps.delete_map, found, maps.map_facts(found), intro)


def _pin_form(request: Request, viewer: Viewer, world_map: Map, pin: Pin) -> HttpResponse:
    is_new = pin._state.adding
    initial = vars(pin) | {"target": pin.target_key}
    form = PinForm(posted(request), fetch.as_gm(viewer).campaign, initial=initial)
    return action_page(
        request,
        viewer,
        form,
        lambda: (maps.save_pin, world_map, pin, form.cleaned_data),
        maps.pin_facts(pin),
        "world/pin.html",
        map=map_page(viewer, world_map),
        pin_id=None if is_new else pin.pk,
        title=_("Add a pin") if is_new else str(pin),
        cancel=world_map.get_absolute_url(),
    )


@signed_in_form
def new_pin(request: Request, pk: int) -> HttpResponse:
    return _pin_form(request, *fetch.content(request.user, Map, pk), Pin(x=50, y=50))


@signed_in_form
def edit_pin(request: Request, pk: UUID) -> HttpResponse:
    viewer, pin = fetch.content(request.user, Pin, pk)
    return _pin_form(request, viewer, pin.map, pin)


@signed_in_form
def delete_pin(request: Request, pk: UUID) -> HttpResponse:
    viewer, pin = fetch.content(request.user, Pin, pk)
    intro = _("Only the pin goes, and not what it leads to.")
    return confirm_deletion(request, viewer, maps.delete_pin, pin, maps.pin_facts(pin), intro)
