"""Spots: the places in a scene that heroes can search for clues."""

from games.actions.change import Change
from games.actions.scene import timeline
from games.models import Scene
from games.rules.names import distinct_names, find_name, same_name
from games.rules.refusal import Refusal
from games.rules.translatable import _


def _save(scene: Scene, spots: list[str]) -> str:
    scene.open_spots = distinct_names(spots)
    scene.save(update_fields=["open_spots"])
    return f"{scene.get_absolute_url()}#now"


def open_named(scene: Scene, spot: str) -> str:
    if (known := find_name(spot, scene.spots)) is None:
        raise Refusal("no_spot", _("Choose one of the spots offered."))
    return known


def open_spot(change: Change, scene: Scene, spot: str) -> str:
    change.require(change.viewer.is_gm and scene.is_open)
    if find_name(spot, scene.spots) is None:
        timeline.add_event(change, scene, "spot_opened", spot=spot)
    return _save(scene, [*scene.spots, spot])


def close_spot(change: Change, scene: Scene, spot: str) -> str:
    change.require(change.viewer.is_gm and scene.is_open)
    spot = open_named(scene, spot)
    timeline.add_event(change, scene, "spot_closed", spot=spot)
    return _save(scene, [other for other in scene.spots if other != spot])


def rename_spot(change: Change, scene: Scene, spot: str, name: str) -> str:
    change.require(change.viewer.is_gm and scene.is_open)
    spot = open_named(scene, spot)
    if not same_name(name, spot) and find_name(name, scene.clues.values_list("spot", flat=True)):
        raise Refusal("spot_taken", _("Clues lie at another spot of that name. Choose a new one."))
    for rows in (scene.clues, scene.inquiries):
        there = [pk for pk, at in rows.values_list("pk", "spot") if same_name(at, spot)]
        rows.filter(pk__in=there).update(spot=name)
    timeline.add_event(change, scene, "spot_renamed", spot=spot, new_name=name)
    return _save(scene, [name if other == spot else other for other in scene.spots])
