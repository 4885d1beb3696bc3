from collections.abc import Iterable

from games.models import Character, Entry, Episode
from games.rules.moves import Event
from games.rules.state import Conflict

Kind = Episode.Kind


def note_scene(entry: Entry, characters: Iterable[Character]) -> None:
    there = Episode.objects.filter(scene=entry.scene_id, kind=Kind.SCENE)
    noted = set(there.values_list("character", flat=True))
    Episode.objects.bulk_create(
        Episode(character=character, scene_id=entry.scene_id, entry=entry, kind=Kind.SCENE)
        for character in characters
        if not (character.is_npc or character.pk in noted)
    )


def note_conflict(entry: Entry, end: Event, conflict: Conflict) -> None:
    def result(hero: int) -> str:
        if end.kind == "called_off":
            return Kind.CALLED_OFF
        return Kind.WON if hero in end.data["heroes"] else Kind.LOST

    Episode.objects.bulk_create(
        Episode(
            character_id=part.hero,
            scene_id=entry.scene_id,
            entry=entry,
            kind=result(part.hero),
            about=conflict.about,
        )
        for part in conflict.parts
        if part.consented
    )
