from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models.fields.files import FieldFile
from django.utils.safestring import mark_safe
from django.utils.translation import gettext

from games import kinds
from games.access.viewer import Viewer
from games.access.visibility import (
    is_open_to_members,
    scene_entries,
    sees_character,
    sees_picture,
    visible_maps,
)
from games.markup.prose import stored_page
from games.models import Entry, Picture, Reference, Scene
from games.queries.story import only_story
from games.transfer.queries.archive import batches
from games.world.actions.notes import prep_of
from games.world.presentation.maps import MapPage, map_page
from games.world.queries import page_tree, pages_at


@dataclass(frozen=True)
class Chapter:
    pk: int
    title: str
    place: str


@dataclass(frozen=True)
class CastMember:
    name: str
    appearance: str
    portrait: str


@dataclass(frozen=True)
class WorldEntry:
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
    warning: str = ""
    description: str = ""
    cast: tuple[CastMember, ...] = ()
    world: tuple[WorldEntry, ...] = ()


def _chapter(scene: Scene) -> Chapter:
    return Chapter(scene.pk, str(scene), scene.setting)


def _campaign_front(
    viewer: Viewer, scenes: Sequence[Scene], embed: Callable[[FieldFile], str]
) -> FrontMatter:
    campaign = viewer.campaign
    cast = [c for c in campaign.characters.all() if c.accepted and sees_character(viewer, c)]
    other_pages = [kind for kind in kinds.searched() if kind.keeps_html and kind.name != "page"]
    return FrontMatter(
        title=campaign.title,
        chapters=tuple(map(_chapter, scenes)),
        description=campaign.description,
        cast=tuple(CastMember(c.name, c.appearance, embed(c.portrait)) for c in cast),
        world=(
            *(WorldEntry("map", m.pk, m.title) for m in visible_maps(viewer).order_by("pk")),
            *(
                WorldEntry("page", p.pk, p.title)
                for p, _branch in pages_at(viewer, page_tree(viewer))
            ),
            *(
                WorldEntry(kind.name, pk, title)
                for kind in other_pages
                for pk, title in kind.visible(viewer)
                .order_by(kind.order)
                .values_list("pk", kind.title)
            ),
        ),
    )


@dataclass(frozen=True)
class Book:
    maker: Viewer
    scenes: Sequence[Scene]
    is_whole: bool
    story_only: bool
    with_secrets: bool

    @property
    def title(self) -> str:
        return self.maker.campaign.title if self.is_whole else str(self.scenes[0])

    @property
    def file_name(self) -> str:
        return f"{self.title} {gettext('with secrets')}" if self.with_secrets else self.title

    @property
    def reader(self) -> Viewer:
        """A book shows its maker's view if they asked for secrets, or else a stranger's."""
        return self.maker if self.with_secrets else Viewer(self.maker.campaign)

    def front(self, embed: Callable[[FieldFile], str]) -> FrontMatter:
        if self.is_whole:
            front = _campaign_front(self.reader, self.scenes, embed)
        else:
            front = FrontMatter(self.title, (_chapter(self.scenes[0]),), self.maker.campaign.title)
        return replace(front, warning=self._warning())

    def _warning(self) -> str:
        if self.with_secrets:
            said = gettext(
                "This book has secrets: all that %(name)s may see. Do not hand it round."
            )
            return said % {"name": self.maker.user}
        if not all(map(is_open_to_members, self.scenes)):
            return gettext("This scene is private. Give its book only to those who may read it.")
        return ""

    def entries(self, scene: Scene) -> Iterator[list[Entry]]:
        entries = scene_entries(self.reader, scene).select_related("author", "roll")
        return batches(only_story(entries.filter(hidden=False)) if self.story_only else entries)

    def picture(self, key: str) -> Picture | None:
        campaign = self.maker.campaign
        picture = campaign.pictures.filter(key=key).first()
        # An exported story includes its public posts' pictures, even in a private campaign.
        in_story = Reference.objects.filter(
            campaign=campaign,
            kind=Reference.Kind.PICTURE,
            target=key,
            in_note=False,
            entry__scene__in=self.scenes,
            entry__public=True,
            entry__hidden=False,
        )
        is_shown = picture and (in_story.exists() or sees_picture(self.reader, picture))
        return picture if is_shown else None


def world_part(viewer: Viewer, entry: WorldEntry) -> WorldPart:
    """Renders a map or wiki page for an e-book, empty if it was deleted or hidden meanwhile."""
    part = WorldPart(entry.anchor, entry.title)

    def html(text: str, name: str = "") -> str:
        return mark_safe(stored_page(text, anchor=f"{entry.anchor}-{name}"))

    kind = kinds.KINDS[entry.kind]
    if not (row := kind.visible(viewer).filter(pk=entry.pk).first()):
        return part
    part = replace(part, secret=kind.is_secret(row))
    if entry.kind == "map":
        return replace(part, map=map_page(viewer, row))
    gm_part = getattr(row, kind.secret_text) if kind.secret_text and viewer.is_gm else ""
    text = "\n\n".join(getattr(row, name) for name in kind.texts)
    return replace(part, html=html(text), gm_part=html(gm_part, "gm-"))


def prep_notes(viewer: Viewer, scene: Scene) -> str:
    text = prep_of(scene).text if viewer.is_gm else ""
    return mark_safe(stored_page(text, anchor=f"prep-{scene.pk}-"))
