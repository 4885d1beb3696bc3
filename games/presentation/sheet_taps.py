from dataclasses import dataclass

from games.access.viewer import Viewer
from games.actions.drafts import card_id
from games.actions.scene.moves import may_make
from games.actions.tracks import current_scene
from games.models import Character
from games.presentation.links import Link, link_to
from games.queries.snapshot import scene_snapshot


@dataclass(frozen=True)
class Taps:
    scene: Link
    links: dict[str, str]  # By the key of the stat or the role's check that is tapped.
    others: tuple[Link, ...]


def sheet_taps(viewer: Viewer, character: Character) -> Taps | None:
    """Links that open a move's card in the character's most recently active scene."""
    campaign = viewer.campaign
    if not (campaign.rules.rulebook and viewer.shares_secrets_of(character.player_id)):
        return None
    if (scene := current_scene(viewer, character)) is None:
        return None
    snapshot, links, others = scene_snapshot(campaign, scene), {}, []
    open_to_hero = {option for option in snapshot.options if option.seat == character.pk}
    for tap in campaign.rules.sheet_taps(snapshot.play, character.pk):
        if tap.option in open_to_hero and may_make(viewer, snapshot, tap.option):
            card = card_id(tap.option.kind, tap.option.seat, tap.option.target_id)
            url = f"{scene.get_absolute_url()}?newest&open={card}#now"
            if tap.key:
                links[tap.key] = url
            else:
                others.append(Link(tap.label, url))
    return Taps(link_to(scene), links, tuple(others)) if links or others else None
