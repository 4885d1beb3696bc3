"""What a book has besides its entries: the title page, the contents, the cast and pinned pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db.models.fields.files import FieldFile

from games.access.viewer import Viewer
from games.models import Scene
from games.queries.roster import roster


@dataclass(frozen=True)
class Chapter:
    pk: int
    title: str
    place: str


@dataclass(frozen=True)
class CastMember:
    name: str
    appearance: str
    portrait: str  # A data URL, or empty.


@dataclass(frozen=True)
class BookPage:
    title: str
    body: str


@dataclass(frozen=True)
class FrontMatter:
    title: str
    chapters: tuple[Chapter, ...]
    subtitle: str = ""
    description: str = ""
    cast: tuple[CastMember, ...] = ()
    pages: tuple[BookPage, ...] = ()


def _chapter(scene: Scene) -> Chapter:
    return Chapter(scene.pk, str(scene), scene.setting)


def scene_front(viewer: Viewer, scene: Scene) -> FrontMatter:
    return FrontMatter(str(scene), (_chapter(scene),), subtitle=viewer.campaign.title)


def campaign_front(
    viewer: Viewer, scenes: Sequence[Scene], embed: Callable[[FieldFile], str]
) -> FrontMatter:
    campaign = viewer.campaign
    cast = [character for character in roster(campaign).seen_by(viewer) if character.accepted]
    return FrontMatter(
        title=campaign.title,
        chapters=tuple(map(_chapter, scenes)),
        description=campaign.description,
        cast=tuple(CastMember(c.name, c.appearance, embed(c.portrait)) for c in cast),
        pages=tuple(BookPage(page.title, page.body) for page in campaign.pages.order_by("pk")),
    )
