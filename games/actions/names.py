"""A thing that is renamed still answers to the [[links]] that use its old name."""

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
    of_owner: dict[str, Scene | WorldText | None]
    if isinstance(owner, Scene):
        of_owner = {"scene": owner}
    else:
        texts = WorldText.objects.filter(**{str(owner._meta.model_name): owner})
        of_owner = {"text": texts.filter(is_secret_part=False).first()}
    if all(of_owner.values()):  # A draft sheet has no text, and no links.
        for_gms = not _is_known_to_players(owner)
        FormerName.objects.get_or_create(
            name=name, for_gms=for_gms, defaults={"link_key": link_key(name)}, **of_owner
        )
