from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from games.access.viewer import Viewer
from games.access.visibility import visible_clues, visible_scenes
from games.models import (
    Advance,
    Award,
    Campaign,
    Character,
    Clue,
    Investigation,
    Knowledge,
    Note,
    Scene,
    Stake,
)
from games.queries import scene_list
from games.queries.memo import cached_state
from games.queries.paging import Pager, named, page_of
from games.queries.snapshot import SceneSnapshot
from games.rules.names import distinct_names, find_name, name_key, same_name

PAGE_SIZE, MOST_COLUMNS = 20, 10


def current_investigation(campaign: Campaign) -> Investigation:
    return Investigation.objects.filter(campaign=campaign).latest("pk")


def finds(clue: Clue, fields: Iterable[str]) -> bool:
    return bool({name_key(name) for name in clue.found_by} & {name_key(name) for name in fields})


def is_shut_away(clue: Clue, scene: Scene) -> bool:
    return bool(clue.spot) and find_name(clue.spot, scene.spots) is None


def unknown_to(character_id: int, scene: Scene) -> list[Clue]:
    return list(scene.clues.filter(shared=False).exclude(finders=character_id))


def holds_clues(campaign: Campaign) -> bool:
    """Whether a campaign has anything that turning its clues off would hide."""
    sheets = {"character__campaign": campaign}
    held = (
        Clue.objects.filter(scene__campaign=campaign),
        Note.objects.filter(investigation__campaign=campaign),
        Knowledge.objects.filter(**sheets),
        *(model.objects.filter(kind=Award.Kind.KNOWLEDGE, **sheets) for model in (Stake, Advance)),
    )
    # A game whose counters refill with each story arc shows its arcs either way.
    hides_arcs = not campaign.sheet.refills and campaign.investigations.count() > 1
    return hides_arcs or any(rows.exists() for rows in held)


def seekers(campaign: Campaign, scene: Scene, snapshot: SceneSnapshot) -> frozenset[int]:
    """The heroes who would find a clue by looking. Clues that ask the GM first must not show."""

    def load() -> frozenset[int]:
        lying = Clue.objects.filter(scene=scene, shared=False, ask_first=False)
        clues = [c for c in lying.prefetch_related("finders") if not is_shut_away(c, scene)]
        return frozenset(
            hero
            for hero, fields in snapshot.company.knowledge.items()
            for clue in clues
            if finds(clue, fields) and all(finder.pk != hero for finder in clue.finders.all())
        )

    return cached_state(campaign, ("seekers", scene.pk), load)


def within_reach(clues: Iterable[Clue], scene: Scene, spot: str, field: str) -> list[Clue]:
    """The clues that a hero finds by searching one spot or, if none is named, the whole scene."""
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
    wanted = [clue for clue in clues if clue.is_key and not clue.found]
    if not wanted:
        return []
    heroes, knowledge = snapshot.play.heroes, snapshot.company.knowledge
    known = [name for hero, names in knowledge.items() if heroes[hero].able for name in names]
    return [clue for clue in wanted if not finds(clue, known)]


@dataclass(frozen=True)
class Pinned:
    clue: Clue
    scene: Scene | None
    finders: list[Character]
    may_share: bool


def case_board(
    viewer: Viewer, investigation: Investigation, page: object
) -> tuple[list[Pinned], Pager]:
    found = visible_clues(viewer).filter(scene__investigation=investigation).exclude(found=None)
    clues, pager = page_of(found.order_by("found").prefetch_related("finders"), page, PAGE_SIZE)
    scenes = visible_scenes(viewer).only("title").in_bulk({clue.scene_id for clue in clues})
    return [
        Pinned(
            clue,
            scenes.get(clue.scene_id),
            _known_finders(viewer, clue) if clue.scene_id in scenes else [],
            not clue.shared and viewer.is_insider,
        )
        for clue in clues
    ], pager


def _known_finders(viewer: Viewer, clue: Clue) -> list[Character]:
    """A clue's finders stay secret from other players, except the finder who shared it."""
    return [
        finder
        for finder in clue.finders.all()
        if finder.pk == clue.shared_by_id or viewer.shares_secrets_of(finder.player_id)
    ]


@dataclass(frozen=True)
class GridRow:
    clue: Clue
    cells: list[bool]  # For each hero in the party, whether they can find the clue.
    finders: list[Character]

    @property
    def unreachable(self) -> bool:
        return self.clue.is_key and not self.clue.found and not self.finders

    @property
    def shut_away(self) -> bool:
        return self.clue.is_key and not self.clue.found and is_shut_away(self.clue, self.clue.scene)


def grid(
    viewer: Viewer, investigation: Investigation, page: object, words: str
) -> tuple[list[Character], list[GridRow], Pager]:
    """The GM's table of prepared clues (key clues first) against the heroes who can find them.

    If there are too many heroes for a column each, the list of heroes is returned empty.
    """
    prepared = visible_clues(viewer).filter(scene__investigation=investigation)
    ordered = named(prepared, "text", words).order_by("-is_key", "scene", "created")
    clues, pager = page_of(ordered.prefetch_related("scene"), page, PAGE_SIZE)
    playing = viewer.campaign.characters.filter(is_npc=False, status=Character.Status.APPROVED)
    party = list(playing.only("name", "campaign")[: MOST_COLUMNS + 1])
    party = party if len(party) <= MOST_COLUMNS else []
    casts = scene_list.casts(viewer, {clue.scene_id for clue in clues})
    heroes = {c.pk for cast in (party, *casts.values()) for c in cast}
    known: dict[int, list[str]] = defaultdict(list)
    knowledge = Knowledge.objects.filter(character__in=heroes)
    for hero, name in knowledge.values_list("character", "name"):
        known[hero].append(name)

    def row(clue: Clue) -> GridRow:
        there = (c for c in casts[clue.scene_id] if c.in_play and not c.is_npc)
        cells = [finds(clue, known[hero.pk]) for hero in party]
        return GridRow(clue, cells, [hero for hero in there if finds(clue, known[hero.pk])])

    return party, list(map(row, clues)), pager
