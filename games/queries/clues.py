from collections.abc import Iterable
from dataclasses import dataclass

from games.access.viewer import Viewer
from games.access.visibility import visible_clues, visible_scenes
from games.models import Campaign, Character, Clue, Investigation, Scene
from games.queries.snapshot import SceneSnapshot
from games.rules.names import distinct_names, find_name, name_key, same_name


def current_investigation(campaign: Campaign) -> Investigation:
    return Investigation.objects.filter(campaign=campaign).latest("pk")


def finds(clue: Clue, fields: Iterable[str]) -> bool:
    return bool({name_key(name) for name in clue.found_by} & {name_key(name) for name in fields})


def is_shut_away(clue: Clue, scene: Scene) -> bool:
    """It lies at a spot that is not open."""
    return bool(clue.spot) and find_name(clue.spot, scene.spots) is None


def unknown_to(character_id: int, scene: Scene) -> list[Clue]:
    return list(scene.clues.filter(shared=False).exclude(finders=character_id))


def within_reach(clues: Iterable[Clue], scene: Scene, spot: str, field: str) -> list[Clue]:
    """What a search finds. With no spot it takes in the whole scene, every open spot included."""
    return [
        clue
        for clue in clues
        if finds(clue, [field])
        and (same_name(clue.spot, spot) if spot else not is_shut_away(clue, scene))
    ]


def closed_spots(clues: Iterable[Clue], scene: Scene) -> list[str]:
    return sorted(distinct_names(clue.spot for clue in clues if is_shut_away(clue, scene)))


def unfound_key_clues(scene: Scene) -> list[Clue]:
    return list(Clue.objects.filter(scene=scene, is_key=True, found=None))


def out_of_reach(clues: Iterable[Clue], snapshot: SceneSnapshot) -> list[Clue]:
    """Unfound key clues that nobody in the scene has the knowledge for."""
    wanted = [clue for clue in clues if clue.is_key and not clue.found]
    if not wanted:
        return []
    heroes = snapshot.play.heroes
    known = [
        name
        for hero, names in snapshot.company.knowledge.items()
        if heroes[hero].able
        for name in names
    ]
    return [clue for clue in wanted if not finds(clue, known)]


@dataclass(frozen=True)
class Pinned:
    clue: Clue
    scene: Scene | None  # None if the viewer may not know of it.
    finders: list[Character]
    may_share: bool


def case_board(viewer: Viewer, investigation: Investigation) -> list[Pinned]:
    clues = visible_clues(viewer).filter(scene__investigation=investigation).exclude(found=None)
    scenes = visible_scenes(viewer).in_bulk()
    return [
        Pinned(
            clue,
            scenes.get(clue.scene_id),
            _known_finders(viewer, clue) if clue.scene_id in scenes else [],
            not clue.shared and viewer.is_insider,
        )
        for clue in clues.order_by("found").prefetch_related("finders")
    ]


def _known_finders(viewer: Viewer, clue: Clue) -> list[Character]:
    """That someone found a clue and kept it is their secret, even once another shares it."""
    return [
        finder
        for finder in clue.finders.all()
        if finder.pk == clue.shared_by_id or viewer.shares_secrets_of(finder.player_id)
    ]


@dataclass(frozen=True)
class GridRow:
    clue: Clue
    cells: list[bool]  # For each of the party, whether they have the knowledge.
    unreachable: bool  # Nobody in its scene has.

    @property
    def shut_away(self) -> bool:
        return self.clue.is_key and not self.clue.found and is_shut_away(self.clue, self.clue.scene)


def grid(viewer: Viewer, investigation: Investigation) -> tuple[list[Character], list[GridRow]]:
    """For the GM: every prepared clue, key ones first, against the party's knowledge."""
    playing = viewer.campaign.characters.filter(is_npc=False, status=Character.Status.APPROVED)
    party = list(playing.prefetch_related("knowledge", "presences"))
    rows = []
    clues = visible_clues(viewer).filter(scene__investigation=investigation).select_related("scene")
    for clue in clues.order_by("-is_key", "scene", "created"):
        cells = [finds(clue, (field.name for field in c.knowledge.all())) for c in party]
        there = [
            any(p.inside and p.scene_id == clue.scene_id for p in c.presences.all()) for c in party
        ]
        reachable = any(able and present for able, present in zip(cells, there, strict=True))
        rows.append(GridRow(clue, cells, clue.is_key and not clue.found and not reachable))
    return party, rows
