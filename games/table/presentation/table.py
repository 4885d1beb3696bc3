from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.access.visibility import scene_entries, visible_clues, visible_scenes
from games.clocks.presentation import Dial, open_clocks
from games.markup.rendered import for_a_screen
from games.models import Entry, Scene
from games.presentation.people import Person, person, speaker_name
from games.presentation.scene.entries import EntryView, Presenter
from games.presentation.scene.situation import Awaited, Cast, Situation, cast, situation, waiting
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules.frame.steps import STARTS, STEP_ENDS
from games.table.presentation.beats import Beat, beats, worth_playing
from games.templatetags.openphase import unmarked

CLUES_SHOWN, EVENTS_SHOWN = 3, 2
RECENT_ENTRIES = 100  # Reading only this many entries keeps the shared screen fast in a long scene.


@dataclass(frozen=True)
class Passage:
    seq: int
    speaker: str
    character: Person | None
    html: SafeString


@dataclass(frozen=True)
class Board:
    scene_id: int
    title: str
    place: str
    goal: str
    picture_url: str
    passage: Passage | None
    events: list[EntryView]
    counted_rolls: list[EntryView]
    other_roll: EntryView | None
    cursor: int
    beats: list[Beat]
    situation: Situation
    waiting: list[Awaited]
    clues: list[str]
    cast: Cast
    clocks: tuple[Dial, ...]


def scene_on_table(viewer: Viewer) -> Scene | None:
    scenes = visible_scenes(viewer).select_related("campaign", "location")
    pinned = scenes.filter(pk=viewer.campaign.pinned_scene_id or 0).first()
    return pinned or scenes.order_by("-status", "-last_public").first()


def _passage(post: Entry, token: str) -> Passage:
    return Passage(
        post.seq,
        speaker_name(post, post.character),
        person(post.character, table_token=token) if post.character else None,
        mark_safe(for_a_screen(post.html, reverse("table", args=[token]))),
    )


def _resets_count(entry: Entry) -> bool:
    """Whether earlier rolls stop counting here: a conflict began, or a step ended or failed."""
    event = entry.data.get("event")
    return event in (*STEP_ENDS, *STARTS) or {"got", "need"} <= entry.data.keys()


def _rolls(
    viewer: Viewer, snapshot: SceneSnapshot, recent: Sequence[Entry]
) -> tuple[list[Entry], list[Entry]]:
    """Splits a scene's latest rolls into those that count towards the current step and the rest."""
    conflict, momentous = snapshot.play.conflict, viewer.campaign.rules.momentous_rolls
    current = takewhile(lambda entry: not (conflict and _resets_count(entry)), recent)
    rolls = [entry for entry in current if entry.kind == Entry.Kind.ROLL and not entry.struck]
    counted = [
        entry
        for entry in rolls
        if conflict and entry.step_id == conflict.step and entry.roll.occasion not in momentous
    ]
    return counted[::-1], [entry for entry in rolls if entry not in counted]


def board(viewer: Viewer, scene: Scene, token: str, since: int | None = None) -> Board:
    campaign, rules = viewer.campaign, viewer.campaign.rules
    snapshot = scene_snapshot(campaign, scene)
    # Skip entries newer than the loaded scene, or the screen would show them beside stale state.
    entries = scene_entries(viewer, scene).filter(seq__lte=scene.last_public).order_by("-seq")
    posts = entries.filter(kind=Entry.Kind.POST, hidden=False).exclude(body="")
    post = posts.select_related("character", "author").first()
    recent = list(entries.select_related("roll", "author").defer("body", "html")[:RECENT_ENTRIES])
    post_seq = post.seq if post else 0
    lately = [entry for entry in recent if not entry.struck and entry.seq > post_seq]
    events = [entry for entry in lately[:8] if entry.kind == Entry.Kind.EVENT][:EVENTS_SHOWN]
    counted, others = _rolls(viewer, snapshot, recent)
    other = [entry for entry in others if entry in lately][:1]
    unseen = worth_playing(rules, [e for e in recent[::-1] if since is not None and e.seq > since])
    shown = list(dict.fromkeys([*events, *counted, *other, *unseen]))
    views = {view.seq: view for view in Presenter(viewer).present(shown)}
    seated = cast(campaign, snapshot, token)
    clues = visible_clues(viewer).filter(scene__investigation=scene.investigation_id)
    picture = reverse("table_backdrop", args=[token, scene.pk])
    people = {seat.character.pk: seat.character for seat in seated.seats}
    return Board(
        scene_id=scene.pk,
        title=str(scene),
        place=scene.setting,
        goal=scene.goal,
        picture_url=f"{picture}?{scene.picture_url.partition('?')[2]}" if scene.picture else "",
        passage=_passage(post, token) if post else None,
        events=[views[entry.seq] for entry in reversed(events)],
        counted_rolls=[views[entry.seq] for entry in counted],
        other_roll=views[other[0].seq] if other else None,
        cursor=scene.last_public,
        beats=beats(rules, unseen, views, people),
        situation=situation(campaign, scene, snapshot),
        waiting=sorted(waiting(campaign, scene, snapshot).waiting, key=lambda line: line.move),
        clues=[unmarked(clue.text) for clue in clues.order_by("-found")[:CLUES_SHOWN]],
        cast=seated,
        clocks=open_clocks(campaign, scene),
    )
