from dataclasses import dataclass

from games.access.viewer import Viewer
from games.access.visibility import visible_characters, visible_scenes
from games.queries.paging import shortlist


@dataclass(frozen=True)
class Selection:
    scene: int | None = None
    character: int | None = None
    before: int | None = None
    find: str = ""


@dataclass(frozen=True)
class Choice:
    pk: int | str
    label: str
    selected: bool


@dataclass(frozen=True)
class Filters:
    scenes: tuple[Choice, ...]
    characters: tuple[Choice, ...]
    searchable: bool
    find: str


def filters(viewer: Viewer, selection: Selection) -> Filters:
    latest = visible_scenes(viewer).only("title").order_by("-pk")
    scenes, more_scenes = shortlist(latest, "title", selection.find, [selection.scene or 0])
    characters, more_characters = shortlist(
        visible_characters(viewer).only("name"), "name", selection.find, [selection.character or 0]
    )
    return Filters(
        scenes=tuple(Choice(s.pk, str(s), s.pk == selection.scene) for s in scenes),
        characters=tuple(Choice(c.pk, c.name, c.pk == selection.character) for c in characters),
        searchable=more_scenes or more_characters,
        find=selection.find,
    )
