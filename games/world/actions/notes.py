from typing import Any

from games.access.visibility import may_delete_note
from games.actions import indexing, news
from games.actions.change import Change
from games.actions.features import turn_on_clues
from games.actions.versions import Facts, field_facts, rests_on_audience
from games.models import Note, Prep, Scene
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.world.actions.editing import check_merged

MOST_NOTES = 200  # The most notes that one author may put on one investigation's board.


def prep_facts(prep: Prep) -> Facts:
    return field_facts(prep, "text")


def note_facts(note: Note) -> Facts:
    return {} if note._state.adding else field_facts(note, "text shared")


def prep_of(scene: Scene) -> Prep:
    return Prep.objects.filter(scene=scene).first() or Prep(scene=scene)


def save_prep(change: Change, scene: Scene, text: str) -> str:
    change.require(change.viewer.is_gm and not scene.is_talk)
    prep = prep_of(scene)
    history = {"text": prep.earlier_texts}
    edits = change.version.merge_by_lines(prep_facts(prep), {"text": text}, history)
    check_merged(change, prep, edits, text=text)
    prep.remember(prep.text)
    prep.text = edits.get("text", prep.text)
    prep.save()
    indexing.index_text(change, prep)
    change.update_pages(scene, only=roster(change.campaign).gm_ids)
    return prep.get_absolute_url()


def save_note(change: Change, note: Note, fields: dict[str, Any]) -> str:
    """Once a note is shared, any player may edit it, and it cannot be made private again."""
    viewer, before = change.viewer, note.text
    change.require(viewer.may_play and (note.shared or viewer.owns(note.author_id)))
    if note._state.adding:
        if not (change.campaign.has_clues or viewer.is_gm):
            raise Refusal(
                "no_board", _("This game has no case board. Ask the GM to turn clues on.")
            )
        change.require_room(note.investigation.notes.filter(author=viewer.user), MOST_NOTES)
    guarded = rests_on_audience("shared", not note.shared, not fields.get("shared"), "text")
    history = {"text": note.earlier_texts}
    edits = change.version.merge_by_lines(note_facts(note), fields, history, **guarded)
    if edits.get("shared") and not (note.shared or note._state.adding):
        change.version.confirm_wider_audience(
            _("Only you read this note. Once you save, the whole party will, for good.")
        )
    note.remember(before)
    note.text, note.shared = edits.get("text", before), note.shared or edits.get("shared", False)
    if note.shared:
        change.require_voice()
    note.save()
    turn_on_clues(change)
    indexing.index_text(change, note)
    _update_boards(change, note)
    if not set(before.splitlines()) <= set(note.text.splitlines()):
        _tell_writers(change, note, "note_edited", before)
    if note.text != before and viewer.user and not viewer.owns(note.author_id):
        note.editors.add(viewer.user)
    return note.get_absolute_url()


def delete_note(change: Change, note: Note) -> str:
    change.require(may_delete_note(change.viewer, note))
    change.version.require_unchanged(note_facts(note))
    _tell_writers(change, note, "note_deleted", note.text)
    _update_boards(change, note)
    note.delete()
    return note.get_absolute_url()


def _update_boards(change: Change, note: Note) -> None:
    change.update_world(None if note.shared else [note.author_id or 0])


def _tell_writers(change: Change, note: Note, kind: str, old_text: str) -> None:
    """Sends a changed or deleted note's old text to its writers, as notes keep no history."""
    writers = {note.author_id, *note.editors.values_list("pk", flat=True)}
    members = writers & roster(change.campaign).usernames.keys()
    news.tell(change, members, kind, note.get_absolute_url(), reason=old_text)
