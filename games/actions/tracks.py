"""Changing a sheet's counters by hand. The scene in which that happens gets a line about it."""

from collections.abc import Mapping
from typing import Any

from django.urls import reverse

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions import news
from games.actions.change import Change
from games.actions.characters import set_track_in_play
from games.actions.scene import play, timeline
from games.actions.versions import Fact, Facts
from games.models import Campaign, Character, Scene
from games.models.labels import translated
from games.models.moderation import LogAction
from games.queries.heroes import party_of
from games.rules.tracks import Track, TrackSpec
from games.rules.translatable import _
from games.rules.turn import require_between


def tracks_facts(character: Character) -> Facts:
    return number_facts(character.campaign.sheet.numbers(character.tracks))


def number_facts(numbers: Mapping[str, Track]) -> Facts:
    return {key: Fact(translated(t.spec.label), t.value) for key, t in numbers.items()}


def save_and_show(change: Change, character: Character) -> str:
    character.save()
    change.update_sheet_pages(character.pk)
    play.catch_up_scenes(change, [character.pk])
    return character.get_absolute_url()


def current_scene(viewer: Viewer, character: Character | None) -> Scene | None:
    """The open scene last played in: among a character's or, for None, those open to all."""
    scenes = visible_scenes(viewer).filter(status=Scene.Status.OPEN).order_by("-last_public")
    if character is None:
        return scenes.filter(private=False).first()
    return scenes.filter(pk__in=character.presences.filter(inside=True).values("scene")).first()


def tracks_open_to(viewer: Viewer, character: Character) -> list[TrackSpec]:
    sheet = viewer.campaign.sheet
    in_use = character.status != Character.Status.RETIRED
    if not (in_use and viewer.shares_secrets_of(character.player_id)):
        return []
    return [s for s in sheet.tracks if s.players_set and (sheet.for_npcs or not character.is_npc)]


def set_tracks(
    change: Change, character: Character, values: Mapping[str, int], scene: Scene | None = None
) -> str:
    specs = {spec.key: spec for spec in tracks_open_to(change.viewer, character)}
    change.require(specs and values.keys() <= specs.keys())
    if change.reason:
        change.require_voice()
    edits = change.version.merge(tracks_facts(character), values)
    tracks = [character.track(specs[key]) for key in edits]
    changed = [track for track in tracks if track.value != edits[track.spec.key]]
    there = scene and scene.is_open and scene.presences.filter(character=character, inside=True)
    where = scene if there else current_scene(change.viewer, character)
    for track in changed:
        set_by_hand(change, character, track, edits[track.spec.key])
        if where and character.accepted:
            _note(change, where, character, track, edits[track.spec.key])
    if changed and not (change.viewer.owns(character.player_id) or character.is_npc):
        change.log(LogAction.CORRECT, character)
    return save_and_show(change, character)


def _require_within(track: Track, value: int) -> None:
    low, message = track.spec.values[0], _("Give a number from %(low)s to %(high)s.")
    require_between(value, low, track.size, message)


def set_by_hand(change: Change, character: Character, track: Track, value: int) -> None:
    _require_within(track, value)
    set_track_in_play(change, character, track.set_to(value))
    values = {"before": str(track.value), "after": str(value)}
    news.tell_of_track(change, character, track.spec, "set", **values)


def _note(
    change: Change, scene: Scene, character: Character | None, track: Track, value: int
) -> None:
    """Several taps in a row on one counter make one line."""
    what: dict[str, Any] = {"event": "track_set", "track": str(track.spec.label)}
    if character is None and (shared := change.campaign.sheet.shared):
        what |= {"event": "shared_set", "sheet": str(shared.title)}
    is_secret = bool(character and (character.hidden or character.has_secret_numbers))
    # What a player cannot see must not decide whether their line is a new one.
    entries = scene.entries.all() if is_secret else scene.entries.filter(public=True)
    last, same = entries.order_by("seq").last(), (character and character.pk, change.viewer.user_id)
    if (
        last
        and (last.character_id, last.author_id, last.public) == (*same, not is_secret)
        and last.data == last.data | what | {"after": track.value}
        and last.data["before"] != value
    ):
        timeline.touch(change, last, data=last.data | {"after": value})
    else:
        data = what | {"before": track.value, "after": value}
        name = str(data.pop("event"))
        timeline.add_event(change, scene, name, character, () if is_secret else None, **data)


def shared_numbers(campaign: Campaign) -> Mapping[str, Track]:
    return party.tracks if (party := party_of(campaign)) else {}


def shared_open_to(viewer: Viewer) -> list[Track]:
    """Everyone who plays keeps the shared sheet's counters, and only a GM its stats."""
    numbers = shared_numbers(viewer.campaign).values() if viewer.may_play else ()
    return [t for t in numbers if not t.spec.is_stat or (viewer.is_gm and not t.spec.formula)]


def set_shared(change: Change, values: Mapping[str, int], scene: Scene | None = None) -> str:
    tracks = {track.spec.key: track for track in shared_open_to(change.viewer)}
    change.require(tracks and values.keys() <= tracks.keys())
    edits = change.version.merge(number_facts(shared_numbers(change.campaign)), values)
    where = scene if scene and scene.is_open else current_scene(change.viewer, None)
    for track, value in ((tracks[key], n) for key, n in edits.items() if n != tracks[key].value):
        _require_within(track, value)
        play.save_shared(change, [track.set_to(value)])
        if where:
            _note(change, where, None, track, value)
    play.catch_up_scenes(change)
    return reverse("shared_sheet", args=[change.campaign.pk])


def tap_in_scene(
    change: Change, scene: Scene, character: Character | None, values: Mapping[str, int]
) -> str:
    change.require_sight(scene)
    if character:
        set_tracks(change, character, values, scene)
    else:
        set_shared(change, values, scene)
    return f"{scene.get_absolute_url()}#now"
