"""Preparing, finding and sharing clues. Only the GMs know of a clue until it is found."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext

from games.actions import indexing, news, waits
from games.actions.change import Change
from games.actions.drafts import discard_draft
from games.actions.features import turn_on_clues
from games.actions.scene import play, spots, timeline
from games.actions.versions import Fact, Facts, field_facts
from games.models import Character, Clue, Entry, Inquiry, Scene
from games.models.moderation import LogAction
from games.queries.clues import seekers, unknown_to, within_reach
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.moves import BY_GM
from games.rules.names import find_name
from games.rules.refusal import Refusal
from games.rules.translatable import _


def clue_facts(clue: Clue) -> Facts:
    names = "scene text found_by spot is_key ask_first"
    return {} if clue._state.adding else field_facts(clue, names)


def search_facts(unknown: list[Clue]) -> Facts:
    return {f"clue-{clue.pk.hex[:8]}": Fact(gettext("Clue"), clue.text) for clue in unknown}


def revealing_facts(clue: Clue) -> Facts:
    return field_facts(clue, "text")


def _tell_gms(change: Change) -> str:
    change.update_pages(only=roster(change.campaign).gm_ids)
    return reverse("clues", args=[change.campaign.pk])


@contextmanager
def _updating_docks(change: Change, scenes: Collection[Scene]) -> Iterator[None]:
    """Refreshes the pages of only those players who gain or lose something to look for."""
    campaign = change.campaign

    def who_would_find(scene: Scene) -> frozenset[int]:
        return seekers(campaign, scene, scene_snapshot(campaign, scene))

    before = {scene: who_would_find(scene) for scene in scenes if scene.is_open}
    yield
    for scene, heroes in before.items():
        if changed := heroes ^ who_would_find(scene):
            players = (roster(campaign).characters[hero].player_id for hero in changed)
            change.update_pages(scene, filter(None, players))


def save_clue(change: Change, clue: Clue, fields: dict[str, Any]) -> str:
    change.require(change.viewer.is_gm and fields["scene"].campaign_id == change.campaign.pk)
    scenes = {fields["scene"], *([clue.scene] if clue.scene_id else [])}
    fields, old_text = change.version.merge(clue_facts(clue), fields), clue.text
    if clue.found and fields.get("scene", clue.scene) != clue.scene:
        raise Refusal("found", _("A clue that has been found stays where it was found."))
    with _updating_docks(change, scenes):
        for name, value in fields.items():
            setattr(clue, name, value)
        clue.save()
    turn_on_clues(change)
    indexing.index_text(change, clue)
    change.announce_edit(clue)
    if clue.found and clue.text != old_text:
        _retell(change, clue, old_text)
    change.log(LogAction.CLUE, clue)
    return _tell_gms(change)


def _retell(change: Change, clue: Clue, old_text: str) -> None:
    for entry in clue.scene.entries.filter(data__event__startswith="clue_", data__text=old_text):
        # Older events store no clue id, so they are matched to the edited clue by text alone.
        if entry.data.get("tells", str(clue.pk)) == str(clue.pk):
            timeline.touch(change, entry, data={**entry.data, "text": clue.text})
            timeline.reindex(change, entry)
    finders = clue.finders.values_list("player", flat=True)
    news.tell(change, finders, "clue_changed", clue.board_url, reason=clue.text)
    if clue.shared:
        change.update_pages()
    else:
        change.update_world(filter(None, finders))


def delete_clue(change: Change, clue: Clue) -> str:
    change.require_gm()
    if clue.found:
        raise Refusal("found", _("A clue that has been found cannot be lost."))
    change.version.require_unchanged(clue_facts(clue))
    change.log(LogAction.CLUE_DELETE, clue)
    change.announce_edit(clue)
    with _updating_docks(change, [clue.scene]):
        clue.delete()
    return _tell_gms(change)


def examine(
    change: Change, scene: Scene, character: Character, field: str, spot: str, text: str
) -> str:
    viewer = change.viewer
    change.require_sight(scene)
    standing_in = viewer.is_gm and change.campaign.in_person
    change.require(scene.is_open and (viewer.owns(character.player_id) or standing_in))
    knowledge = scene_snapshot(change.campaign, scene).company.knowledge
    known = find_name(field, knowledge.get(character.pk, ()))
    if not character.in_play or known is None:
        raise Refusal("no_knowledge", _("Choose a field that this character knows."))
    field, spot = known, spot and spots.open_named(scene, spot)
    readers = timeline.player_of(character)
    unknown = unknown_to(character.pk, scene)
    here = within_reach(unknown, scene, spot, field)
    at_once = [clue for clue in here if not clue.ask_first]
    # Word the reply to a hero's search for clues as if those that need the GM's approval did not
    # exist, so that the player cannot detect them.
    name = "examined" if at_once else "inquired"
    search = {"skill": field, "spot": spot, "text": text}
    if not viewer.owns(character.player_id):
        search["by"] = BY_GM
    timeline.add_event(change, scene, name, character, readers, **search)
    for clue in at_once:
        _find(change, clue, character)
    if not at_once or at_once != here:
        inquiry = scene.inquiries.create(
            character=character, field=field, spot=spot, text=text, promised=not at_once
        )
        waits.sync_requests(change)
        if inquiry.promised:
            play.amend(change, scene, engine.searched, character.pk, str(inquiry.pk))
    discard_draft(change, scene, f"examine-{character.pk}")
    return f"{scene.get_absolute_url()}#now"


def _find(change: Change, clue: Clue, character: Character) -> Entry:
    clue.found = clue.found or change.now
    clue.save()
    clue.finders.add(character)
    # Both keys hold the clue's id. "clue" is removed once the finder shares the clue, while "tells"
    # stays, so that later edits of the clue can still be copied into this event.
    data = {"text": clue.text, "clue": str(clue.pk), "tells": str(clue.pk)}
    player = timeline.player_of(character)
    change.update_world(roster(change.campaign).player_and_gms(character))
    return timeline.add_event(change, clue.scene, "clue_found", character, player, **data)


def answer_inquiry(
    change: Change, scene: Scene, inquiry: Inquiry, text: str, as_clue: bool, give: list[str]
) -> str:
    change.require_gm()
    character = inquiry.character
    change.version.require_unchanged(search_facts(unknown_to(character.pk, scene)))
    player = timeline.player_of(character)
    given = [clue for clue in scene.clues.exclude(finders=character) if str(clue.pk) in give]
    if text and as_clue:
        given.append(scene.clues.create(text=text, found_by=[inquiry.field], spot=inquiry.spot))
        indexing.index_text(change, given[-1])
    answers = [_find(change, clue, character) for clue in given]
    if text and not as_clue:
        answers.append(timeline.add_event(change, scene, "answered", character, player, text=text))
    if inquiry.promised and not answers:
        where = {"skill": inquiry.field, "spot": inquiry.spot}
        answers.append(
            timeline.add_event(change, scene, "nothing_found", character, player, **where)
        )
    for entry in answers:
        news.tell_of_entry(change, player, entry)
    discard_draft(change, scene, f"inquiry-{inquiry.pk}")
    play.amend(change, scene, engine.answered, character.pk, str(inquiry.pk))
    inquiry.delete()
    waits.sync_requests(change)
    _tell_gms(change)
    return f"{scene.get_absolute_url()}#now"


def give_clue(change: Change, clue: Clue, heroes: Collection[int]) -> None:
    change.require_gm()
    change.version.require_unchanged(revealing_facts(clue))
    if not clue.scene.is_open:
        raise Refusal("scene_over", _("That scene is not under way."))
    there = [c for c in scene_snapshot(change.campaign, clue.scene).cast if not c.is_npc]
    if not heroes or not set(heroes) <= {hero.pk for hero in there}:
        raise Refusal("nobody", _("Choose who gets it, from those who are in the scene."))
    knowing = set(clue.finders.values_list("pk", flat=True))
    for hero in there:
        if hero.pk in heroes and hero.pk not in knowing:
            news.tell_of_entry(change, timeline.player_of(hero), _find(change, clue, hero))
    _tell_gms(change)


def share_clue(change: Change, clue: Clue) -> str:
    viewer = change.viewer
    finder = clue.finders.filter(player=viewer.user_id).first() if viewer.member else None
    change.require(finder or viewer.is_gm)
    if not clue.shared:
        change.version.require_unchanged(revealing_facts(clue))
        clue.shared, clue.shared_by, clue.found = True, finder, clue.found or change.now
        clue.save()
        name = "clue_shared" if finder else "clue_revealed"
        timeline.add_event(change, clue.scene, name, finder, text=clue.text, tells=str(clue.pk))
        for found in clue.scene.entries.filter(kind="event", public=False, data__clue=str(clue.pk)):
            timeline.touch(change, found, data={k: v for k, v in found.data.items() if k != "clue"})
        change.update_pages()
        if not finder:
            change.log(LogAction.REVEAL, clue)
    return reverse("board", args=[change.campaign.pk])
