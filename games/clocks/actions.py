"""Progress clocks. Each change is recorded as an event in the scene where it is made."""

from typing import Any

from games.actions.change import Change
from games.actions.scene import timeline
from games.actions.versions import Facts, field_facts
from games.models import ProgressClock, Scene
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _


def clock_facts(clock: ProgressClock) -> Facts:
    return field_facts(clock, "name size filled secret")


def keeps_clocks(scene: Scene) -> bool:
    return scene.status in (Scene.Status.OPEN, Scene.Status.DRAFT)


def _require_keeper(change: Change, scene: Scene, clock: ProgressClock) -> None:
    change.require_gm()
    if not (scene.is_open or (keeps_clocks(scene) and clock.scene_id)):
        raise Refusal("scene_not_open", _("Clocks move only in a scene that is under way."))


def _record(change: Change, scene: Scene, clock: ProgressClock, event: str) -> None:
    if scene.is_open:
        shown = {"clock": clock.name, "filled": clock.filled, "size": clock.size}
        timeline.add_event(change, scene, event, None, () if clock.secret else None, **shown)
    only = roster(change.campaign).gm_ids if clock.secret else None
    change.update_pages(scene if clock.scene_id else None, only)


def _address(scene: Scene) -> str:
    return f"{scene.get_absolute_url()}#clocks"


def _require_within(clock: ProgressClock) -> None:
    if not 0 <= clock.filled <= clock.size:
        message = _("“%(name)s” has only %(most)s segments to fill or clear.")
        raise Refusal("out_of_range", message, name=clock.name, most=clock.size)


def start_clock(change: Change, scene: Scene, fields: dict[str, Any], everywhere: bool) -> str:
    clock = ProgressClock(campaign=change.campaign, scene=None if everywhere else scene, **fields)
    _require_keeper(change, scene, clock)
    beside = change.campaign.progress_clocks.filter(scene=clock.scene)
    change.require_room(beside, ProgressClock.MOST)
    _require_within(clock)
    clock.save()
    _record(change, scene, clock, "clock_started")
    return _address(scene)


def tick_clock(change: Change, scene: Scene, clock: ProgressClock, forward: bool) -> str:
    _require_keeper(change, scene, clock)
    change.version.require_unchanged(clock_facts(clock))
    clock.filled += 1 if forward else -1
    _require_within(clock)
    clock.save()
    event = "clock_filled" if clock.filled == clock.size else "clock_ticked"
    _record(change, scene, clock, event if forward else "clock_turned_back")
    return _address(scene)


def edit_clock(change: Change, scene: Scene, clock: ProgressClock, fields: dict[str, Any]) -> str:
    _require_keeper(change, scene, clock)
    # Revealing a clock is refused if another GM has renamed it since the form was shown.
    revealing = clock.secret and not fields["secret"]
    merged = change.version.merge(clock_facts(clock), fields, name=revealing)
    edits = {name: value for name, value in merged.items() if value != getattr(clock, name)}
    if edits.get("secret") is False:
        change.version.confirm_wider_audience(
            _("This is for the GMs only. Once you save, everyone will see it.")
        )
    if edits.get("secret"):
        _record(change, scene, clock, "clock_removed")
    for name, value in edits.items():
        setattr(clock, name, value)
    _require_within(clock)
    clock.save()
    if edits.get("secret") is False:
        _record(change, scene, clock, "clock_started")
    elif edits:
        fills = "filled" in edits and clock.filled == clock.size
        _record(change, scene, clock, "clock_filled" if fills else "clock_changed")
    return _address(scene)


def remove_clock(change: Change, scene: Scene, clock: ProgressClock) -> str:
    _require_keeper(change, scene, clock)
    change.version.require_unchanged(clock_facts(clock))
    _record(change, scene, clock, "clock_removed")
    clock.delete()
    return _address(scene)
