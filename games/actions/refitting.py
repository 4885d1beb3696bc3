"""Adapting character sheets to changed rules, without losing any stored value."""

from games.actions import indexing, news
from games.actions.change import Change
from games.actions.characters import record, rename_in_rolls
from games.models import Character
from games.rules.sheet import SheetSpec


def refit_sheets(change: Change, old: SheetSpec) -> None:
    sheet, labels = change.campaign.sheet, {spec.key: str(spec.label) for spec in old.tracks}
    new_names = {
        labels[spec.key]: str(spec.label)
        for spec in sheet.tracks
        if labels.get(spec.key, spec.label) != spec.label
    }
    come_or_gone = {text.key for text in old.texts} ^ {text.key for text in sheet.texts}
    for character in change.campaign.characters.all():
        if not character.is_npc:
            stored = (character.tracks, character.named_rolls)
            rename_in_rolls(old, character, new_names)
            _fit_tracks(change, character, old)
            if (character.tracks, character.named_rolls) != stored:
                character.save(update_fields=["tracks", "named_rolls"])
            change.update_sheet_pages(character.pk)
        if any(map(character.texts.get, come_or_gone)):
            indexing.index_text(change, character, as_stored=True)


def _fit_tracks(change: Change, character: Character, old: SheetSpec) -> None:
    """After a rules edit, logs and announces each number on a sheet that its new range cuts off.

    The number is clamped only when read, so it comes back if the range widens again.
    """
    before = {spec.key: spec for spec in old.tracks}
    for spec in change.campaign.sheet.tracks:
        track = character.track(spec)
        if spec.key not in character.tracks:
            character.tracks = character.tracks_with(track)
        elif (was := character.track(before.get(spec.key, spec)).value) != track.value:
            record(change, character, spec.key, was, track.value)
            values = {"before": str(was), "after": str(track.value)}
            news.tell_of_track(change, character, spec, "set", **values)
