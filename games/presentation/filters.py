"""The choice of a scene and a character, which narrows a search or the dice log."""

from dataclasses import dataclass

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.queries.roster import roster


@dataclass(frozen=True)
class Selection:
    """What the reader asked for. `before` is where the previous page ended."""

    scene: int | None = None
    character: int | None = None
    before: int | None = None


@dataclass(frozen=True)
class Choice:
    pk: int
    label: str
    selected: bool


@dataclass(frozen=True)
class Filters:
    scenes: tuple[Choice, ...]
    characters: tuple[Choice, ...]


def filters(viewer: Viewer, selection: Selection) -> Filters:
    scenes = visible_scenes(viewer).only("title", "status").order_by("-pk")
    characters = roster(viewer.campaign).seen_by(viewer)
    return Filters(
        scenes=tuple(Choice(s.pk, str(s), s.pk == selection.scene) for s in scenes),
        characters=tuple(Choice(c.pk, c.name, c.pk == selection.character) for c in characters),
    )
