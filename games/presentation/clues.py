from dataclasses import dataclass
from uuid import UUID

from games.access.viewer import Viewer
from games.access.visibility import may_delete_note, visible_notes, visible_scenes
from games.actions.clues import revealing_facts
from games.actions.versions import version_of
from games.models import Investigation, Note, Scene
from games.presentation.links import Link, link_to
from games.queries import clues
from games.queries.paging import Pager, page_of


@dataclass(frozen=True)
class Arc:
    pk: int
    title: str
    shown: bool
    under_way: bool


@dataclass(frozen=True)
class Pin:
    clue_id: str
    text: str
    finders: tuple[str, ...]
    scene: Link | None
    spot: str
    may_share: bool
    version: str


@dataclass(frozen=True)
class NoteView:
    pk: UUID
    text: str
    author: str
    shared: bool
    may_delete: bool


@dataclass(frozen=True)
class Board:
    arc: str
    arcs: tuple[Arc, ...]
    pins: tuple[Pin, ...]
    pager: Pager
    arc_id: int
    notes: tuple[NoteView, ...]
    notes_pager: Pager


@dataclass(frozen=True)
class PreparedClue:
    clue_id: str
    version: str
    text: str
    scene: str
    in_draft_scene: bool
    spot: str
    found_by: tuple[str, ...]
    is_key: bool
    ask_first: bool
    found: bool
    shared: bool
    unreachable: bool
    shut_away: bool
    can_find: tuple[bool, ...]
    finders: tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    arc: str
    arcs: tuple[Arc, ...]
    party: tuple[str, ...]
    clues: tuple[PreparedClue, ...]
    pager: Pager
    words: str


def case_board(viewer: Viewer, arc_id: int | None, page: object, notes_page: object) -> Board:
    shown, arcs = _arcs(viewer, arc_id)
    pinned, pager = clues.case_board(viewer, shown, page)
    notes = visible_notes(viewer).filter(investigation=shown).order_by("-created")
    notes = notes.select_related("author").prefetch_related("editors")
    rows, notes_pager = page_of(notes, notes_page, clues.PAGE_SIZE)
    return Board(
        arc=shown.title,
        arcs=arcs,
        pins=tuple(map(_pin, pinned)),
        pager=pager,
        arc_id=shown.pk,
        notes=tuple(_note(viewer, note) for note in rows),
        notes_pager=notes_pager,
    )


def _note(viewer: Viewer, note: Note) -> NoteView:
    writers = ", ".join(str(user) for user in (note.author, *note.editors.all()) if user) or "—"
    return NoteView(note.pk, note.text, writers, note.shared, may_delete_note(viewer, note))


def clue_grid(viewer: Viewer, arc_id: int | None, page: object, words: str) -> Grid:
    """Builds the table of which heroes can find which clues. Callers must check for a GM."""
    shown, arcs = _arcs(viewer, arc_id)
    party, rows, pager = clues.grid(viewer, shown, page, words)
    names = tuple(character.name for character in party)
    prepared = tuple(map(_prepared_clue, rows))
    return Grid(shown.title, arcs, names, prepared, pager, words)


def _arcs(viewer: Viewer, arc_id: int | None) -> tuple[Investigation, tuple[Arc, ...]]:
    arcs = list(viewer.campaign.investigations.order_by("-pk"))
    shown = next((arc for arc in arcs if arc.pk == arc_id), arcs[0])
    open_scenes = visible_scenes(viewer).filter(status=Scene.Status.OPEN)
    under_way = set(open_scenes.values_list("investigation", flat=True).distinct())
    return shown, tuple(Arc(a.pk, a.title, a == shown, a.pk in under_way) for a in arcs)


def _pin(pinned: clues.Pinned) -> Pin:
    """Presents a found clue, omitting where it was found if the reader may not see that scene."""
    return Pin(
        clue_id=str(pinned.clue.pk),
        text=pinned.clue.text,
        finders=tuple(finder.name for finder in pinned.finders),
        scene=link_to(pinned.scene) if pinned.scene else None,
        spot=pinned.clue.spot if pinned.scene else "",
        may_share=pinned.may_share,
        version=version_of(revealing_facts(pinned.clue)),
    )


def _prepared_clue(row: clues.GridRow) -> PreparedClue:
    clue = row.clue
    return PreparedClue(
        clue_id=str(clue.pk),
        version=version_of(revealing_facts(clue)),
        text=clue.text,
        scene=str(clue.scene),
        in_draft_scene=clue.scene.status == Scene.Status.DRAFT,
        spot=clue.spot,
        found_by=tuple(clue.found_by),
        is_key=clue.is_key,
        ask_first=clue.ask_first,
        found=clue.found is not None,
        shared=clue.shared,
        unreachable=row.unreachable,
        shut_away=row.shut_away,
        can_find=tuple(row.cells),
        finders=tuple(hero.name for hero in row.finders),
    )
