"""Heroes that a GM makes for players to pick.

A player gets a copy. The original stays as the GM wrote it, and so can go into an adventure.
"""

from typing import Any

from django.forms.models import model_to_dict

from games.actions import characters, indexing, news, waits
from games.actions.campaign_facts import rule_settings_facts
from games.actions.change import Change
from games.actions.traits import Traits
from games.models import Character
from games.queries.ready_heroes import may_pick
from games.queries.roster import PROSE_FIELDS
from games.rules.refusal import Refusal
from games.rules.translatable import _

_COPIED = (
    "name",
    "colour",
    "tracks",
    "texts",
    "named_rolls",
    "unfilled",
    "role",
    "picks",
    *PROSE_FIELDS,
)


def create(change: Change, sheet: characters.SheetEdit) -> str:
    change.require_gm()
    change.version.require_unchanged(rule_settings_facts(change.campaign))
    change.version.skip_further_checks()
    hero = characters.new_character(change.campaign, status=Character.Status.READY)
    hero.save()
    return characters.save_sheet(change, hero, sheet)


def pick(change: Change, ready: Character) -> str:
    change.require(change.viewer.may_play and ready.is_ready_made)
    change.require_voice()
    if ready.taken_as_id:
        raise Refusal("taken", _("Someone has taken %(name)s meanwhile."), name=ready.name)
    if not may_pick(change.viewer):
        raise Refusal("has_hero", _("You have a hero in play already."))
    hero = Character(campaign=change.campaign, player=change.viewer.user, status=ready.status)
    vars(hero).update(model_to_dict(ready, _COPIED))
    hero.portrait.name = ready.portrait.name
    hero.save()
    traits = Traits.of(ready)
    rows: list[Any] = [*traits.skills, *traits.knowledge, *traits.talents]
    for row in rows:
        row.pk, row.character = None, hero
        row.save(force_insert=True)
    ready.taken_as = hero
    ready.save(update_fields=["taken_as"])
    characters.arrive(change, hero)
    indexing.index_text(change, hero, as_stored=True)
    news.overtake(change, ["admitted"])
    waits.sync_requests(change)
    change.update_sheet_pages(hero.pk)
    return change.campaign.get_absolute_url()
