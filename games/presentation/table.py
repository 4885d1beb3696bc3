"""A scene as the shared screen shows it."""

from dataclasses import dataclass

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import scene_entries, visible_clues
from games.markup.rendered import plain, without_spoilers
from games.models import Entry, Scene
from games.presentation.entries import EntryView, Presenter
from games.presentation.situation import Awaited, Cast, Situation, cast, situation, waiting
from games.queries.snapshot import scene_snapshot
from games.templatetags.openphase import unmarked

ROLLS_KEPT, CLUES_SHOWN, PROSE_SHOWN = 12, 3, 1200


@dataclass(frozen=True)
class Passage:
    speaker: str
    colour: str
    text: str


@dataclass(frozen=True)
class Board:
    scene_id: int
    title: str
    place: str
    goal: str
    passage: Passage | None
    events: list[EntryView]
    rolls: list[EntryView]
    situation: Situation
    waiting: list[Awaited]
    clues: list[str]
    cast: Cast


def _passage(post: Entry) -> Passage:
    text = Truncator(plain(without_spoilers(post.html))).chars(PROSE_SHOWN)
    if post.character:
        return Passage(post.character.name, post.character.colour, text)
    return Passage(_("Narrator"), "", text)


def board(viewer: Viewer, scene: Scene, token: str) -> Board:
    campaign, present = viewer.campaign, Presenter(viewer).present
    now = scene_snapshot(campaign, scene)
    entries = scene_entries(viewer, scene).order_by("-seq")
    posts = entries.filter(kind=Entry.Kind.POST, hidden=False).exclude(body="")
    post = posts.select_related("character").first()
    # Looking back a fixed way keeps this quick in a long scene of prose.
    recent = list(entries.select_related("roll", "author").defer("body", "html")[:60])
    events = [entry for entry in recent[:8] if entry.kind == Entry.Kind.EVENT and not entry.struck]
    rolls = [entry for entry in recent if entry.kind == Entry.Kind.ROLL]
    clues = visible_clues(viewer).filter(scene__investigation=scene.investigation_id)
    return Board(
        scene.pk,
        str(scene),
        scene.setting,
        scene.goal,
        _passage(post) if post else None,
        present(events[:2][::-1]),
        present(rolls[:ROLLS_KEPT][::-1]),
        situation(campaign, scene, now),
        sorted(waiting(campaign, scene, now).waiting, key=lambda line: line.move),
        [unmarked(clue.text) for clue in clues.order_by("-found")[:CLUES_SHOWN]],
        cast(campaign, now, token),
    )
