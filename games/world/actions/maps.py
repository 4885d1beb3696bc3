from typing import Any

from django.urls import reverse
from django.utils.translation import gettext

from games.actions import indexing
from games.actions.change import Change
from games.actions.versions import Fact, Facts, field_facts, rests_on_audience
from games.models import Map, Picture, Pin
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.world.actions.editing import save_edits

MOST_MAPS, MOST_PINS = 30, 200
_OPENS_TO_ALL = _("This is for the GMs only. Once you save, everyone will see it.")


def map_facts(world_map: Map) -> Facts:
    if not world_map.pk:
        return {}
    picture = Fact(gettext("Picture"), world_map.picture_id, gettext("changed"))
    return field_facts(world_map, "title secret") | {"picture": picture}


def pin_facts(pin: Pin) -> Facts:
    if pin._state.adding:
        return {}
    target = Fact(gettext("Leads to"), pin.target_key, pin.target)
    return field_facts(pin, "label secret x y") | {"target": target}


def save_map(
    change: Change, world_map: Map, fields: dict[str, Any], picture: Picture | None
) -> str:
    """If a map gets a new picture, its pins keep their positions, which are percentages."""
    change.require_gm()
    change.require_room(change.campaign.maps.exclude(pk=world_map.pk), MOST_MAPS)
    guarded = rests_on_audience(
        "secret", world_map.secret, bool(fields.get("secret")), "title", "picture"
    )
    guarded["picture"] |= bool(picture)
    edits = change.version.merge(map_facts(world_map), fields, **guarded)
    if world_map.secret and edits.get("secret") is False:
        change.version.confirm_wider_audience(_OPENS_TO_ALL)
    if picture:
        edits["picture"] = picture
    was_secret = world_map.secret or not world_map.pk
    save_edits(change, world_map, edits)
    change.update_world_for(gms_only=was_secret and world_map.secret)
    change.announce_edit(world_map)
    return world_map.get_absolute_url()


def delete_map(change: Change, world_map: Map) -> str:
    change.require_gm()
    change.version.require_unchanged(map_facts(world_map))
    change.announce_edit(world_map)
    change.update_world_for(gms_only=world_map.secret)
    world_map.delete()
    return reverse("world", args=[change.campaign.pk])


def save_pin(change: Change, world_map: Map, pin: Pin, fields: dict[str, Any]) -> str:
    change.require_gm()
    change.require_room(world_map.pins.exclude(pk=pin.pk), MOST_PINS)
    guarded = rests_on_audience("secret", pin.secret, bool(fields.get("secret")), "label", "target")
    edits = change.version.merge(pin_facts(pin), fields, **guarded)
    if pin.secret and edits.get("secret") is False:
        change.version.confirm_wider_audience(_OPENS_TO_ALL)
    was_secret = pin.secret or pin._state.adding
    if "target" in edits:
        edits |= _targets(change, edits.pop("target"))
    for name, value in {"map": world_map, **edits}.items():
        setattr(pin, name, value)
    if not (pin.label or pin.target):
        raise Refusal("empty", _("Give the pin a label, or something to lead to."))
    pin.save()
    indexing.index_text(change, pin)
    change.update_world_for(gms_only=world_map.secret or (was_secret and pin.secret))
    change.announce_edit(world_map)
    return world_map.get_absolute_url()


def _targets(change: Change, key: str) -> dict[str, Any]:
    kind, _dash, pk = key.partition("-")
    targets = dict.fromkeys(Pin.TARGETS)
    if key:
        targets[kind] = getattr(change.campaign, f"{kind}s").filter(pk=pk).first()
        if targets[kind] is None:
            raise Refusal("no_target", _("What the pin leads to has been deleted."))
    return targets


def delete_pin(change: Change, pin: Pin) -> str:
    change.require_gm()
    change.version.require_unchanged(pin_facts(pin))
    pin.delete()
    change.update_world_for(gms_only=pin.map.secret or pin.secret)
    change.announce_edit(pin.map)
    return pin.map.get_absolute_url()
