"""A campaign's world: its description, places and pinned pages."""

from dataclasses import dataclass

from games.access.viewer import Viewer
from games.models import Page, Place
from games.presentation.links import Link, link_to


@dataclass(frozen=True)
class World:
    description: str
    places: tuple[Link, ...]
    pages: tuple[Link, ...]


@dataclass(frozen=True)
class PlacePage:
    pk: int
    name: str
    description: str


@dataclass(frozen=True)
class PinnedPage:
    pk: int
    title: str
    body: str
    may_edit: bool


def world_page(viewer: Viewer) -> World:
    campaign = viewer.campaign
    pages = campaign.pages.only("title", "campaign").order_by("pk")
    return World(
        campaign.description,
        tuple(map(link_to, campaign.places.only("name", "campaign").order_by("name"))),
        tuple(Link(page.title, page.get_absolute_url()) for page in pages),
    )


def place_page(place: Place) -> PlacePage:
    return PlacePage(place.pk, place.name, place.description)


def pinned_page(viewer: Viewer, page: Page) -> PinnedPage:
    return PinnedPage(page.pk, page.title, page.body, may_edit=viewer.is_gm)
