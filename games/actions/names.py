"""Former names, which keep [[links]] working after their target is renamed."""

from typing import Any

from django.db.models import Model

from games import kinds
from games.markup.words import link_key
from games.models import Character, FormerName, Scene, WorldText


def keep_name(owner: Model, new_name: str | None) -> None:
    """Records an item's name before a rename, so that [[links]] to the old name keep working.

    Call it before editing the item: the old name is secret if the unedited item is.
    """
    kind = kinds.kind_of(owner)
    name = getattr(owner, kind.title)
    if owner._state.adding or not name or new_name in (None, name):
        return
    if not (isinstance(owner, Character) and owner.status == Character.Status.DRAFT):
        add_former_name(owner, name, for_gms=kind.is_secret(owner))


def add_former_name(owner: Any, name: str, for_gms: bool) -> None:
    of_owner: dict[str, Any] = {kinds.kind_of(owner).name: owner}
    if not isinstance(owner, Scene):
        text, _created = WorldText.objects.get_or_create(
            campaign_id=owner.campaign_id, is_secret_part=False, **of_owner
        )
        of_owner = {"text": text}
    FormerName.objects.get_or_create(
        name=name, for_gms=for_gms, defaults={"link_key": link_key(name)}, **of_owner
    )
