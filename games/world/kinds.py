from html import escape

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games import models
from games.access import visibility
from games.kinds import Kind, register
from games.markup.addresses import picture_address
from games.markup.prose import unplaced

register(
    Kind(
        name="page",
        model=models.Page,
        label=_("Page"),
        visible=visibility.visible_pages,
        parts=(models.PageVersion,),
        title="title",
        texts=("body",),
        secret_text="gm_part",
        is_page=True,
        is_secret=lambda page: page.secret,
        gms_see_all=True,
        may_edit=lambda viewer, page: (
            visibility.may_edit_page(viewer, page) if page else viewer.is_gm
        ),
    ),
    Kind(
        name="handout",
        model=models.Handout,
        label=_("Handout"),
        visible=visibility.visible_handouts,
        title="title",
        texts=("body",),
        is_page=True,
        is_secret=lambda handout: not handout.given,
        gms_see_all=True,
        order="created",
    ),
    Kind(
        name="place",
        model=models.Place,
        label=_("Place"),
        visible=lambda viewer: viewer.campaign.places.all(),
        title="name",
        texts=("description",),
        gms_see_all=True,
    ),
    Kind(
        name="map",
        model=models.Map,
        label=_("Map"),
        visible=visibility.visible_maps,
        title="title",
        texts=("picture",),
        html=lambda world_map: unplaced(f"![]({picture_address(world_map.picture_id)})"),
        is_secret=lambda world_map: world_map.secret,
        gms_see_all=True,
    ),
    Kind(
        name="pin",
        model=models.Pin,
        label=_("On the map"),
        visible=visibility.visible_pins,
        to_campaign="map__campaign",
        texts=("label",),
        html=lambda pin: escape(pin.label),
        is_secret=lambda pin: pin.secret,
        gms_see_all=True,
    ),
    Kind(
        name="prep",
        model=models.Prep,
        label=_("Prep"),
        visible=visibility.visible_prep,
        to_campaign="scene__campaign",
        texts=("text",),
        is_page=True,
        is_secret=lambda prep: True,
        gms_see_all=True,
        prefetch="scene",
    ),
    Kind(
        name="note",
        model=models.Note,
        label=pgettext_lazy("on the case board", "Note"),
        visible=visibility.visible_notes,
        to_campaign="investigation__campaign",
        texts=("text",),
        may_edit=lambda viewer, note: viewer.may_play,
        has_name=False,
        prefetch="investigation",
    ),
)
