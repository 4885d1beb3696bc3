from dataclasses import dataclass

from games.access.viewer import Viewer
from games.access.visibility import visible_handouts, visible_maps
from games.models import Place
from games.presentation.backlinks import Source, backlinks
from games.presentation.links import Link, link_to
from games.queries.paging import Pager, page_of
from games.world.presentation.handouts import HandoutTile, handout_tile
from games.world.presentation.maps import MapPage, map_without_pins
from games.world.presentation.wiki import PAGES_SHOWN, maps_showing
from games.world.queries import page_tree, pages_at

HANDOUTS_SHOWN, DEEPEST_INDENT = 20, 4


@dataclass(frozen=True)
class PageRow:
    pk: int
    link: Link
    indent: int
    secret: bool


@dataclass(frozen=True)
class World:
    description: str
    maps: tuple[MapPage, ...]
    pages: tuple[PageRow, ...]
    pages_pager: Pager
    places: tuple[Link, ...]
    handouts: tuple[HandoutTile, ...]
    handouts_pager: Pager

    @property
    def is_empty(self) -> bool:
        return not (self.description or self.maps or self.pages or self.places or self.handouts)


@dataclass(frozen=True)
class PlacePage:
    pk: int
    name: str
    description: str
    maps: tuple[Link, ...]
    backlinks: tuple[Source, ...]


def world_page(viewer: Viewer, page: object, handouts_page: object) -> World:
    campaign = viewer.campaign
    branches, pages_pager = page_of(page_tree(viewer), page, PAGES_SHOWN)
    held = visible_handouts(viewer).defer("body").order_by("-created").prefetch_related("holders")
    handouts, handouts_pager = page_of(held, handouts_page, HANDOUTS_SHOWN)
    return World(
        campaign.description,
        tuple(map(map_without_pins, visible_maps(viewer).order_by("pk"))),
        tuple(
            PageRow(row.pk, link_to(row), min(branch.depth, DEEPEST_INDENT), row.secret)
            for row, branch in pages_at(viewer, branches)
        ),
        pages_pager,
        tuple(map(link_to, campaign.places.only("name", "campaign").order_by("name"))),
        tuple(handout_tile(viewer, handout) for handout in handouts),
        handouts_pager,
    )


def place_page(viewer: Viewer, place: Place) -> PlacePage:
    return PlacePage(
        place.pk,
        place.name,
        place.description,
        maps_showing(viewer, place=place),
        backlinks(viewer, place),
    )
