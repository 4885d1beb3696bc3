from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from games.access.viewer import Viewer
from games.access.visibility import visible_clocks
from games.actions import dice, news, waits
from games.actions.change import Change
from games.actions.scene import episodes, timeline
from games.models import Character, Condition, Entry, Presence, Scene, SheetChange
from games.queries.roster import roster
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import codec, engine
from games.rules.frame.steps import CONFLICT_OVER
from games.rules.moves import Event
from games.rules.plain import plain
from games.rules.state import PARTY, Clock, Hero, Play, SceneContext
from games.rules.tracks import Track, stored_with


def commit(
    change: Change,
    scene: Scene,
    before: SceneSnapshot,
    play: Play,
    events: list[Event],
    gone: Iterable[int] = (),
) -> None:
    """Makes any automatic moves that follow a move, then saves the state, sheets and events."""
    leavers = {hero: play.heroes[hero] for hero in gone if hero in play.heroes}
    staying = {seat: hero for seat, hero in play.heroes.items() if seat not in leavers}
    play = replace(play, context=replace(play.context, heroes=staying))
    if scene.is_open:
        play, more = engine.make_automatic_moves(play, dice.roll)
        events = events + more
    affected = _save_engagement(change, scene, before.play, play)
    recorded: list[SheetChange] = []
    for seat, hero in {**play.heroes, **leavers, **play.context.others}.items():
        if (was := before.play.sheet(seat)) is None or hero == was:
            continue
        change.mark_state_changed()
        if seat == PARTY:
            save_shared(change, (t for key, t in hero.tracks.items() if t != was.tracks[key]))
        else:
            recorded += _save_hero(scene, before.roster.characters[seat], was, hero)
            change.update_sheet_pages(seat, before.roster.gm_ids if hero.secret else None)
            affected.add(seat)
    _save_clocks(change, scene, set(play.context.clocks) - set(before.play.context.clocks))
    store(scene, play)
    latest = _add_events(change, scene, before, events)
    for row in recorded:
        row.entry = latest.get(row.character_id)
    SheetChange.objects.bulk_create(recorded)
    ended = set(engine.under_way(before.play)) - set(engine.under_way(play))
    for step_id in ended - {event.shown_under for event in events}:
        timeline.resend_step_block(change, scene, step_id)
    waits.sync_moves(change, scene, play, before.roster)
    if play.sheet(PARTY) != before.play.sheet(PARTY):
        catch_up_scenes(change, but=scene)
    elif affected:
        catch_up_scenes(change, affected, but=scene)


def save_shared(change: Change, moved: Iterable[Track]) -> None:
    campaign = change.campaign
    campaign.shared_tracks = stored_with(campaign.shared_tracks, moved)
    campaign.save(update_fields=["shared_tracks"])
    change.update_world()


def _save_clocks(change: Change, scene: Scene, moved: set[Clock]) -> None:
    filled = {clock.id: clock.filled for clock in moved}
    for row in visible_clocks(Viewer(change.campaign, is_gm=True), scene) if moved else ():
        if row.number in filled:
            change.mark_state_changed()
            row.filled = filled[row.number]
            row.save(update_fields=["filled"])
            only = roster(change.campaign).gm_ids if row.secret else None
            change.update_pages(scene if row.scene_id else None, only)


def store(scene: Scene, play: Play) -> None:
    if (stored := codec.dump(play)) != scene.play:
        scene.play = stored
        scene.save(update_fields=["play"])


def _add_events(
    change: Change, scene: Scene, before: SceneSnapshot, events: list[Event]
) -> dict[int, Entry]:
    characters, latest = before.roster.characters, {}
    for event in events:
        entry = timeline.add_rule_event(change, scene, event, characters.get(event.hero))
        if entry.public:
            latest[event.hero] = entry
        if event.kind in CONFLICT_OVER and before.play.conflict:
            episodes.note_conflict(entry, event, before.play.conflict)
        if event.concerns and not change.campaign.in_person:
            told = [characters[hero].player_id for hero in event.concerns if hero in characters]
            news.tell_of_entry(change, told, entry)
    return latest


def catch_up_scenes(
    change: Change,
    characters: Iterable[int] | None = None,
    but: Scene | None = None,
    turns_too: bool = False,
) -> None:
    """Makes the automatic moves that a change outside a scene has made due, and updates its waits.

    A scene that awaits only posts is left alone, unless `turns_too` is set, or players owe them
    and some of its `characters` have changed.
    """
    scenes = Scene.objects.filter(campaign=change.campaign, status=Scene.Status.OPEN)
    if characters is not None:
        there = Presence.objects.filter(character__in=list(characters), inside=True)
        scenes = scenes.filter(pk__in=there.values("scene"))
    scenes = scenes.exclude(pk=but.pk if but else 0).only("status", "private", "play")
    # Checking whether a scene is idle needs no heroes, so load its state without their sheets.
    empty = SceneContext(change.campaign.ruleset, 0, {})
    resting = []
    for scene in scenes:
        stored = codec.load(empty, scene.play)
        turns = stored.turns
        may_move = turns and (turns_too or (turns.owed and characters is not None))
        if engine.at_rest(stored) and not may_move:
            resting.append(scene)
        else:
            # Load each scene just before its update, as updating one can change the next.
            catch_up_scene(change, Scene.objects.get(pk=scene.pk))
    change.update_pages_of(resting)


def catch_up_scenes_of_players(change: Change, users: Iterable[int | None]) -> None:
    """Updates scenes and the GMs' waits after these users have gone away or come back."""
    users = list(users)
    if change.campaign.scenes.filter(gm__in=users).exists():
        waits.sync_gms(change)
        waits.sync_requests(change)
    characters = change.campaign.characters.filter(player__in=users)
    catch_up_scenes(change, characters.values_list("pk", flat=True))


def catch_up_scene(change: Change, scene: Scene) -> None:
    snapshot = scene_snapshot(change.campaign, scene)
    commit(change, scene, snapshot, snapshot.play, [])
    change.update_pages(scene)


def amend(change: Change, scene: Scene, rule: Callable[..., Play], *args: Any) -> None:
    snapshot = scene_snapshot(change.campaign, scene)
    if (amended := rule(snapshot.play, *args, dice.roll)) != snapshot.play:
        commit(change, scene, snapshot, amended, [])
        change.update_pages(scene)


def _engaged(play: Play) -> set[int]:
    """The heroes in a scene's conflict, who cannot join another. Empty if it is a round."""
    conflict = play.conflict
    return {part.hero for part in conflict.parts} if conflict and not conflict.round else set()


def _save_engagement(change: Change, scene: Scene, before: Play, after: Play) -> set[int]:
    was, current = _engaged(before), _engaged(after)
    for heroes, where in ((was - current, None), (current - was, scene)):
        if heroes:
            change.mark_state_changed()
            Character.objects.filter(pk__in=heroes).update(conflict_in=where)
    return was ^ current


def _status(hero: Hero) -> str:
    return (Character.Status.RETIRED if hero.retired else Character.Status.APPROVED).value


def _save_hero(scene: Scene, character: Character, old: Hero, new: Hero) -> list[SheetChange]:
    """Saves a hero's counters and conditions. Returns unsaved rows for the sheet's history."""
    moved = [track for key, track in new.tracks.items() if track != old.tracks[key]]
    Character.objects.filter(pk=new.id).update(
        tracks=character.tracks_with(*moved), bonuses=plain(new.bonuses), status=_status(new)
    )
    ended = {c.id for c in old.conditions} - {c.id for c in new.conditions}
    if ended:
        Condition.objects.filter(pk__in=ended).delete()
    for c in new.conditions:
        if c not in old.conditions:
            Condition(
                id=c.id,
                character_id=new.id,
                kind=c.spec.key,
                scene_id=c.scene,
                step=c.step,
                passing=c.passing,
            ).save()
    changes: dict[str, list[object]] = {
        track.spec.key: [old.tracks[track.spec.key].value, track.value] for track in moved
    }
    for spec in dict.fromkeys(c.spec for c in (*old.conditions, *new.conditions)):
        changes[spec.key] = [spec.amount(len(hero.having(spec))) for hero in (old, new)]
    changes["status"] = [_status(old), _status(new)]
    return [
        SheetChange(character_id=new.id, scene=scene, field=name, before=str(was), after=str(after))
        for name, (was, after) in changes.items()
        if was != after
    ]
