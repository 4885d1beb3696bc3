"""A scene's notes for the GMs, and the players' notes on the case board."""

from typing import Any

from django.http import Http404

from games.access.viewer import Viewer
from games.actions import facts, indexing, news
from games.actions.change import Change
from games.models import Note, Prep, Scene
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_NOTES = 200  # Of one author, on one board.


def prep_of(scene: Scene) -> Prep:
    return Prep.objects.filter(scene=scene).first() or Prep(scene=scene)


def save_prep(change: Change, scene: Scene, text: str) -> str:
    change.require(change.viewer.is_gm and not scene.is_talk)
    prep = prep_of(scene)
    prep.text = change.version.merge(facts.of_prep(prep), {"text": text}).get("text", prep.text)
    prep.save()
    indexing.index_text(change, prep)
    change.update_pages(scene, only=roster(change.campaign).gm_ids)
    return prep.get_absolute_url()


def may_delete_note(viewer: Viewer, note: Note) -> bool:
    return viewer.owns(note.author_id) or (viewer.is_gm and note.shared)


def _require_sight(change: Change, note: Note) -> None:
    """Its author may have taken it back since it was fetched."""
    if not (note.shared or change.viewer.owns(note.author_id)):
        raise Http404


def save_note(change: Change, note: Note, fields: dict[str, Any]) -> str:
    """Any player may edit one of the party's, but only its author can take it back."""
    viewer = change.viewer
    _require_sight(change, note)
    is_mine = viewer.owns(note.author_id)
    change.require(viewer.may_play and (is_mine or "shared" not in fields))
    others = note.investigation.notes.filter(author=note.author_id).exclude(pk=note.pk)
    if is_mine and others.count() >= MOST_NOTES:
        raise Refusal("too_many", _("This list takes %(most)s at most."), most=MOST_NOTES)
    before = note.text
    for name, value in change.version.merge(facts.of_note(note), fields).items():
        setattr(note, name, value)
    if note.shared:
        change.require_voice()
    note.save()
    indexing.index_text(change, note)
    if note.text != before:
        _tell_author(change, note, "note_edited", before)
    return note.get_absolute_url()


def delete_note(change: Change, note: Note) -> str:
    _require_sight(change, note)
    change.require(may_delete_note(change.viewer, note))
    change.version.require_unchanged(facts.of_note(note))
    _tell_author(change, note, "note_deleted", note.text)
    note.delete()
    return note.get_absolute_url()


def _tell_author(change: Change, note: Note, kind: str, old_text: str) -> None:
    """A note has no history, so its author is given their own words back."""
    if note.author_id in roster(change.campaign).usernames:
        news.tell(change, [note.author_id], kind, note.get_absolute_url(), reason=old_text)
