"""Stakes: the gains and losses that depend on a scene's outcome."""

from collections.abc import Collection, Iterable

from django.utils.translation import gettext

from games.actions.awards import apply_award, vet_award
from games.actions.change import Change
from games.actions.scene import timeline
from games.actions.versions import Fact, Facts
from games.models import Character, Scene, Stake
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_STAKES = 40


def staked(stakes: Iterable[Stake]) -> list[object]:
    return [*sorted({stake.terms for stake in stakes})]


def stakes_facts(scene: Scene) -> Facts:
    stakes = list(scene.stakes.filter(settled=False).select_related("character"))
    said = [f"{stake.character}: {stake.worded(scene.campaign.sheet)}" for stake in stakes]
    return {"stakes": Fact(gettext("At stake"), staked(stakes), said)}


def set_stakes(change: Change, scene: Scene, stakes: list[Stake]) -> set[int]:
    stored = list(scene.stakes.filter(settled=False))
    before, after = ({stake.terms for stake in rows} for rows in (stored, stakes))
    cast = Character.objects.filter(presences__scene=scene, presences__inside=True).in_bulk()
    settled = {stake.terms for stake in scene.stakes.filter(settled=True)}
    for stake in (stake for stake in stakes if stake.terms not in before):
        if stake.terms in settled:
            message = _("This has gone on the sheet already, so take it off the list: %(stake)s")
            raise Refusal("settled", message, stake=stake.worded(change.campaign.sheet))
        if stake.character_id not in cast:
            raise Refusal("not_in_scene", _("Only a character of this scene can have a stake."))
        vet_award(change.campaign, cast[stake.character_id], stake)
    scene.stakes.filter(pk__in=[stake.pk for stake in stored if stake.terms not in after]).delete()
    for stake in {stake.terms: stake for stake in stakes if stake.terms not in before}.values():
        stake.scene = scene
        stake.save()
    if before != after and change.viewer.is_gm and (scene.is_open or scene.is_application):
        was, current = sorted(before - after), sorted(after - before)
        timeline.add_event(change, scene, "stakes_amended", was=was, now=current)
    return {character for character, *_rest in before ^ after}


def drop_stakes_of_absent(scene: Scene) -> None:
    """Until a scene opens, removing a character also drops their planned gains and losses in it."""
    if not (scene.is_open or scene.is_over):
        scene.stakes.exclude(character__in=scene.presences.values("character")).delete()


def settle_stakes(change: Change, scene: Scene, came_true: Collection[int]) -> None:
    for stake in scene.stakes.filter(pk__in=came_true, settled=False):
        apply_award(change, stake.character, stake)
        stake.settled = True
        stake.save(update_fields=["settled"])
