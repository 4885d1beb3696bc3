"""What a book has besides its entries: the title page, the contents, the cast and the world."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models.fields.files import FieldFile
from django.utils.safestring import mark_safe

from games.access.viewer import Viewer
from games.access.visibility import (
    scene_entries,
    sees_picture,
    visible_handouts,
    visible_maps,
    visible_pages,
)
from games.actions.notes import prep_of
from games.markup.prose import stored_page
from games.models import Entry, Picture, Scene
from games.presentation.maps import MapPage, map_page
from games.queries.archive import batches
from games.queries.roster import roster
from games.queries.timeline import STORY
from games.queries.world import page_tree


@dataclass(frozen=True)
class Chapter:
    pk: int
    title: str
    place: str


@dataclass(frozen=True)
class CastMember:
    name: str
    appearance: str
    portrait: str  # Its address within the book, or empty.


@dataclass(frozen=True)
class WorldEntry:
    """In the contents. Its text is read only when its turn comes."""

    kind: str
    pk: Any
    title: str

    @property
    def anchor(self) -> str:
        return f"{self.kind}-{self.pk}"


@dataclass(frozen=True)
class WorldPart:
    anchor: str
    title: str
    html: str = ""
    gm_part: str = ""
    map: MapPage | None = None
    secret: bool = False


@dataclass(frozen=True)
class FrontMatter:
    title: str
    chapters: tuple[Chapter, ...]
    subtitle: str = ""
    description: str = ""
    cast: tuple[CastMember, ...] = ()
    world: tuple[WorldEntry, ...] = ()


def _chapter(scene: Scene) -> Chapter:
    return Chapter(scene.pk, str(scene), scene.setting)


def _campaign_front(
    viewer: Viewer, scenes: Sequence[Scene], embed: Callable[[FieldFile], str]
) -> FrontMatter:
    campaign = viewer.campaign
    cast = [character for character in roster(campaign).seen_by(viewer) if character.accepted]
    handouts = visible_handouts(viewer).only("title").order_by("created")
    return FrontMatter(
        title=campaign.title,
        chapters=tuple(map(_chapter, scenes)),
        description=campaign.description,
        cast=tuple(CastMember(c.name, c.appearance, embed(c.portrait)) for c in cast),
        world=(
            *(WorldEntry("map", m.pk, m.title) for m in visible_maps(viewer).order_by("pk")),
            *(WorldEntry("page", b.page.pk, b.page.title) for b in page_tree(viewer)),
            *(WorldEntry("handout", h.pk, h.title) for h in handouts),
        ),
    )


@dataclass(frozen=True)
class Book:
    viewer: Viewer
    scenes: Sequence[Scene]
    is_whole: bool  # The campaign, and not one scene.
    story_only: bool

    @property
    def title(self) -> str:
        return self.viewer.campaign.title if self.is_whole else str(self.scenes[0])

    @property
    def reader(self) -> Viewer:
        """Of its world. The story alone is what a GM hands round, so that has no secrets."""
        viewer = self.viewer
        return Viewer(viewer.campaign) if self.story_only and viewer.is_gm else viewer

    def front(self, embed: Callable[[FieldFile], str]) -> FrontMatter:
        if self.is_whole:
            return _campaign_front(self.reader, self.scenes, embed)
        return FrontMatter(self.title, (_chapter(self.scenes[0]),), self.viewer.campaign.title)

    def entries(self, scene: Scene) -> Iterator[list[Entry]]:
        entries = scene_entries(self.viewer, scene).select_related("author", "roll")
        return batches(entries.filter(STORY, hidden=False) if self.story_only else entries)

    def picture(self, key: str) -> Picture | None:
        picture = Picture.objects.filter(key=key).first()
        return picture if picture and sees_picture(self.viewer, picture) else None


def world_part(viewer: Viewer, entry: WorldEntry) -> WorldPart:
    """Empty if it has been deleted or hidden since the contents were written."""
    part = WorldPart(entry.anchor, entry.title)

    def html(text: str, name: str = "") -> str:
        return mark_safe(stored_page(text, anchor=f"{entry.anchor}-{name}"))

    if entry.kind == "map" and (found := visible_maps(viewer).filter(pk=entry.pk).first()):
        return replace(part, map=map_page(viewer, found), secret=found.secret)
    if entry.kind == "page" and (page := visible_pages(viewer).filter(pk=entry.pk).first()):
        gm_part = page.gm_part if viewer.is_gm else ""
        return replace(part, html=html(page.body), gm_part=html(gm_part, "gm-"), secret=page.secret)
    if entry.kind == "handout" and (held := visible_handouts(viewer).filter(pk=entry.pk).first()):
        return replace(part, html=html(held.body), secret=not held.given)
    return part


def prep_notes(viewer: Viewer, scene: Scene) -> str:
    text = prep_of(scene).text if viewer.is_gm else ""
    return mark_safe(stored_page(text, anchor=f"prep-{scene.pk}-"))
