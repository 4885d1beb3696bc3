from dataclasses import dataclass

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions.drafts import card_id
from games.actions.scene.moves import may_make
from games.models import Character, Scene
from games.presentation.links import Link, link_to
from games.queries.snapshot import scene_snapshot


@dataclass(frozen=True)
class Taps:
    scene: Link
    stats: dict[str, str]
    others: tuple[Link, ...]


def sheet_taps(viewer: Viewer, character: Character) -> Taps | None:
    """Links that open a move's card in the character's most recently active scene."""
    campaign = viewer.campaign
    if not (campaign.rules.rulebook and viewer.shares_secrets_of(character.player_id)):
        return None
    there = character.presences.filter(inside=True).values("scene")
    scenes = visible_scenes(viewer).filter(pk__in=there, status=Scene.Status.OPEN)
    if (scene := scenes.order_by("-last_public").first()) is None:
        return None
    snapshot, stats, others = scene_snapshot(campaign, scene), {}, []
    for tap in campaign.rules.sheet_taps(snapshot.play, character.pk):
        if tap.option in snapshot.options and may_make(viewer, snapshot, tap.option):
            card = card_id(tap.option.kind, tap.option.seat, tap.option.target_id)
            url = f"{scene.get_absolute_url()}?newest&open={card}#now"
            if tap.stat:
                stats[tap.stat] = url
            else:
                others.append(Link(tap.label, url))
    return Taps(link_to(scene), stats, tuple(others)) if stats or others else None
