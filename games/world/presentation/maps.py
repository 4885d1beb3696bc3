from dataclasses import dataclass, replace
from uuid import UUID

from games.access.viewer import Viewer
from games.access.visibility import is_open_to_members, visible_pins
from games.markup.addresses import picture_address, picture_size
from games.models import Map, Pin


@dataclass(frozen=True)
class PinView:
    pk: UUID
    label: str
    url: str
    x: str  # The pin's position, in percent of the map's width.
    y: str
    side: str  # A CSS class that keeps the label of a pin near the map's edge from overflowing.
    secret: bool


@dataclass(frozen=True)
class MapPage:
    pk: int
    title: str
    secret: bool
    picture_url: str
    width: int
    height: int
    pins: tuple[PinView, ...] = ()


def map_without_pins(world_map: Map) -> MapPage:
    key = world_map.picture_id
    shown = (world_map.pk, world_map.title, world_map.secret)
    return MapPage(*shown, picture_address(key), *picture_size(key))


def map_page(viewer: Viewer, world_map: Map) -> MapPage:
    pins = visible_pins(viewer, world_map).select_related(*Pin.TARGETS)
    pins = pins.defer("page__body", "page__gm_part", "scene__play", "place__description")
    in_order = sorted(map(_pin, pins), key=lambda pin: (pin.label.casefold(), pin.x, pin.y))
    return replace(map_without_pins(world_map), pins=tuple(in_order))


def _pin(pin: Pin) -> PinView:
    hidden = (pin.page and pin.page.secret) or (pin.scene and not is_open_to_members(pin.scene))
    side = "at-left" if pin.x < 10 else "at-right" if pin.x > 90 else ""
    url = pin.target.get_absolute_url() if pin.target else ""
    return PinView(
        pin.pk, str(pin), url, f"{pin.x:.2f}", f"{pin.y:.2f}", side, bool(pin.secret or hidden)
    )
