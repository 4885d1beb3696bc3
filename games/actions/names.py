"""A thing that is renamed still answers to the [[links]] that use its old name."""

from typing import Any

from games.access.visibility import is_known_to_all
from games.markup.words import link_key
from games.models import Character, FormerName, Handout, Map, Page, Scene, WorldText
from games.queries.links import Linkable


def _is_known_to_players(owner: Linkable) -> bool:
    match owner:
        case Page() | Map():
            return not owner.secret
        case Character():
            return is_known_to_all(owner)
        case Handout():
            return owner.given
        case Scene():
            return owner.status != Scene.Status.DRAFT
    return True


def keep_name(owner: Linkable, new_name: str | None) -> None:
    """Call this before any of an edit is applied, as it may also change who knows of `owner`."""
    name = owner.title if isinstance(owner, Scene) else str(owner)
    if owner._state.adding or not name or new_name in (None, name):
        return
    if not (isinstance(owner, Character) and owner.status == Character.Status.DRAFT):
        add_former_name(owner, name, for_gms=not _is_known_to_players(owner))


def add_former_name(owner: Linkable, name: str, for_gms: bool) -> None:
    of_owner: dict[str, Any] = {str(owner._meta.model_name): owner}
    if not isinstance(owner, Scene):
        # The text of something just imported is filled in when it is indexed.
        text, _created = WorldText.objects.get_or_create(
            campaign_id=owner.campaign_id, is_secret_part=False, **of_owner
        )
        of_owner = {"text": text}
    FormerName.objects.get_or_create(
        name=name, for_gms=for_gms, defaults={"link_key": link_key(name)}, **of_owner
    )
