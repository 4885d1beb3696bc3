"""Adapting character sheets to changed rules, without losing any stored value."""

from games.actions import indexing, news
from games.actions.change import Change
from games.actions.characters import record, rename_in_rolls
from games.actions.scene import play
from games.models import Character
from games.rules.sheet import SheetSpec
from games.rules.tracks import Track, stored_with

Stored = dict[str, dict[str, int]]


def refit_sheets(change: Change, old: SheetSpec) -> None:
    sheet, labels = change.campaign.sheet, {spec.key: str(spec.label) for spec in old.tracks}
    new_names = {
        labels[spec.key]: str(spec.label)
        for spec in sheet.tracks
        if labels.get(spec.key, spec.label) != spec.label
    }
    come_or_gone = {text.key for text in old.texts} ^ {text.key for text in sheet.texts}
    for character in change.campaign.characters.all():
        if sheet.for_npcs or not character.is_npc:
            stored = (character.tracks, character.named_rolls)
            rename_in_rolls(old, character, new_names)
            if character.is_npc:
                character.tracks = _unless_usual(old, character.tracks)
            else:
                _fit_tracks(change, character, old)
            if (character.tracks, character.named_rolls) != stored:
                character.save(update_fields=["tracks", "named_rolls"])
        if not character.is_npc:
            change.update_sheet_pages(character.pk)
        if any(map(character.texts.get, come_or_gone)):
            indexing.index_text(change, character, as_stored=True)
    if old.shared:
        change.campaign.shared_tracks = _unless_usual(old.shared, change.campaign.shared_tracks)
        play.save_shared(change, ())


def _unless_usual(old: SheetSpec, stored: Stored) -> Stored:
    """An NPC's or the party's numbers. If nobody has set any, they follow the new usual values."""
    if not old.has_usual_numbers(stored):
        return stored_with(stored, _unstored(old, stored))
    return {key: each for key, each in stored.items() if all(key != t.key for t in old.tracks)}


def _unstored(sheet: SheetSpec, stored: Stored) -> list[Track]:
    """The numbers that a sheet has only by default. Once stored, a new default leaves them be."""
    return [t for key, t in sheet.numbers(stored).items() if "value" not in stored.get(key, {})]


def _fit_tracks(change: Change, character: Character, old: SheetSpec) -> None:
    """After a rules edit, logs and announces each number on a sheet that now reads otherwise.

    A number is clamped only when read, so it comes back if its range widens again.
    """
    sheet, before = change.campaign.sheet, old.numbers(character.tracks)
    for spec in (old, sheet):
        character.tracks = character.tracks_with(*_unstored(spec, character.tracks))
    for key, track in sheet.numbers(character.tracks).items():
        if key in before and (was := before[key].value) != track.value:
            record(change, character, key, was, track.value)
            values = {"before": str(was), "after": str(track.value)}
            news.tell_of_track(change, character, track.spec, "set", **values)
