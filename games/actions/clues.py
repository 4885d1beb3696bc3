"""Preparing, finding and sharing clues (C2, C3). Until one is found, only the GMs are nudged."""

from typing import Any

from django.urls import reverse

from games.actions import play, timeline, waits
from games.actions.change import Change, note_return
from games.actions.personal import discard_draft
from games.models import Character, Clue, Inquiry, Scene
from games.models.moderation import Deed
from games.queries.clues import lying_at
from games.queries.roster import roster
from games.queries.standing import standing
from games.rules.marks import _
from games.rules.refusal import Refusal


def _tell_gms(change: Change) -> str:
    change.nudge(only=roster(change.campaign).gm_ids)
    return reverse("clues", args=[change.campaign.pk])


def save_clue(change: Change, clue: Clue, fields: dict[str, Any]) -> str:
    change.require(change.viewer.is_gm and fields["scene"].campaign_id == change.campaign.pk)
    if clue.found and fields["scene"].pk != clue.scene_id:
        raise Refusal("found", _("A clue that has been found stays where it was found."))
    for name, value in fields.items():
        setattr(clue, name, value)
    clue.save()
    change.log(Deed.CLUE, clue)
    return _tell_gms(change)


def delete_clue(change: Change, clue: Clue) -> str:
    change.require_gm()
    if clue.found:
        raise Refusal("found", _("A clue that has been found cannot be lost."))
    change.log(Deed.CLUE_DELETE, clue)
    clue.delete()
    return _tell_gms(change)


def open_spot(change: Change, scene: Scene, spot: str) -> str:
    change.require(change.viewer.is_gm and scene.is_open)
    if spot not in scene.open_spots:
        scene.open_spots = [*scene.open_spots, spot]
        scene.save(update_fields=["open_spots"])
        timeline.add_event(change, scene, "spot_opened", spot=spot)
    return f"{scene.get_absolute_url()}#now"


def examine(
    change: Change, scene: Scene, character: Character, field: str, spot: str, text: str
) -> str:
    viewer = change.viewer
    change.require_sight(scene)
    change.require(
        scene.is_open
        and (viewer.owns(character.player_id) or (viewer.is_gm and change.campaign.in_person))
    )
    if note_return(change):
        play.resettle(change)
        scene.refresh_from_db()
    if not character.in_play or field not in standing(change.campaign, scene).knowledge.get(
        character.pk, ()
    ):
        raise Refusal("no_knowledge", _("Choose a field that this character knows."))
    if spot and spot not in scene.open_spots:
        raise Refusal("no_spot", _("Choose one of the spots offered."))
    readers = timeline.player_of(character)
    here = lying_at(scene.clues.filter(shared=False).exclude(finders=character), spot, field)
    at_once = [clue for clue in here if not clue.ask_first]
    # What the player is told depends on `at_once` alone, so "ask me first" cannot show.
    name = "examined" if at_once else "inquired"
    timeline.add_event(change, scene, name, character, readers, skill=field, spot=spot, text=text)
    for clue in at_once:
        _find(change, clue, character)
    if not at_once or at_once != here:
        Inquiry.objects.create(scene=scene, character=character, field=field, spot=spot, text=text)
        waits.sync_requests(change)
    discard_draft(viewer, scene, f"examine-{character.pk}")
    return f"{scene.get_absolute_url()}#now"


def _find(change: Change, clue: Clue, character: Character) -> None:
    clue.found = clue.found or change.now
    clue.save()
    clue.finders.add(character)
    timeline.add_event(
        change,
        clue.scene,
        "clue_found",
        character,
        timeline.player_of(character),
        text=clue.text,
        clue=str(clue.pk),
    )


def answer_inquiry(
    change: Change, inquiry: Inquiry, text: str, as_clue: bool, give: list[str]
) -> str:
    """With no text and nothing to give, the question is dropped without a word."""
    change.require_gm()
    scene, character = inquiry.scene, inquiry.character
    for clue in scene.clues.exclude(finders=character):
        if str(clue.pk) in give:
            _find(change, clue, character)
    if text and as_clue:
        _find(
            change,
            Clue(scene=scene, text=text, found_by=[inquiry.field], spot=inquiry.spot),
            character,
        )
    elif text:
        timeline.add_event(
            change, scene, "answered", character, timeline.player_of(character), text=text
        )
    discard_draft(change.viewer, scene, f"inquiry-{inquiry.pk}")
    inquiry.delete()
    waits.sync_requests(change)
    _tell_gms(change)
    return f"{scene.get_absolute_url()}#now"


def share_clue(change: Change, clue: Clue) -> str:
    """Its finder shares it, or a GM reveals it."""
    viewer = change.viewer
    finder = clue.finders.filter(player=viewer.user_id).first() if viewer.member else None
    change.require(finder or viewer.is_gm)
    if not clue.shared:
        clue.shared, clue.found = True, clue.found or change.now
        clue.save()
        timeline.add_event(
            change, clue.scene, "clue_shared" if finder else "clue_revealed", finder, text=clue.text
        )
        for found in clue.scene.entries.filter(kind="event", public=False, data__clue=str(clue.pk)):
            timeline.touch(change, found, data={k: v for k, v in found.data.items() if k != "clue"})
        change.nudge()
        if not finder:
            change.log(Deed.REVEAL, clue)
    return reverse("board", args=[change.campaign.pk])
