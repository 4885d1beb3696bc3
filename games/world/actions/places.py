from django.urls import reverse

from games.actions.change import Change
from games.actions.versions import Facts, field_facts
from games.models import Place
from games.rules.names import same_name
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.world.actions.editing import save_edits

MOST_PLACES = 60


def place_facts(place: Place) -> Facts:
    return field_facts(place, "name description") if place.pk else {}


def save_place(change: Change, place: Place, name: str, description: str) -> str:
    change.require_gm()
    others = change.campaign.places.exclude(pk=place.pk).values_list("name", flat=True)
    change.require_room(others, MOST_PLACES)
    edits = change.version.merge(place_facts(place), {"name": name, "description": description})
    if "name" in edits and any(same_name(name, other) for other in others):
        raise Refusal("twice", _("“%(name)s” is in the list twice."), name=name)
    save_edits(change, place, edits)
    change.update_pages()
    return place.get_absolute_url()


def delete_place(change: Change, place: Place) -> str:
    """Deletes a place. Its name is copied to each of its scenes that has no setting of its own."""
    change.require_gm()
    change.version.require_unchanged(place_facts(place))
    place.scenes.filter(place="").update(place=place.name)
    place.delete()
    change.update_pages()
    return reverse("world", args=[change.campaign.pk])
